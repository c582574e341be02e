/* The bits of doubles that are hard to compute with. */
#ifndef SPIRFFT_TESTS_BINARY64_H
#define SPIRFFT_TESTS_BINARY64_H

#include "tests/support/random.h"

#include <string.h>

#define SIGN_BIT (UINT64_C(1) << 63)
#define QUIET_BIT (UINT64_C(1) << 51)
#define DEFAULT_NAN UINT64_C(0x7ff8000000000000)

static inline double as_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t as_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The ends of every range, ties, and NaNs of both kinds, each with both signs. */
size_t edge_count(void);
uint64_t edge_value(size_t index);

/* Any exponent, and often long runs of equal bits, which is where carries and ties are. */
uint64_t random_double(rng *source);

/* The same, with about this biased exponent. */
uint64_t random_double_near(rng *source, int exponent);

/* `bits` with a few low bits, or its sign, changed. */
uint64_t random_neighbour(rng *source, uint64_t bits);

#endif
