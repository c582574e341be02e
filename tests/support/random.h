/* Seeded random numbers, the same on every machine. */
#ifndef SPIRFFT_TESTS_RANDOM_H
#define SPIRFFT_TESTS_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Start one as (rng){seed}. Nearby seeds give unrelated streams. */
typedef struct rng {
    uint64_t state;
} rng;

/* SplitMix64. */
static inline uint64_t random_bits(rng *source)
{
    uint64_t bits = source->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* Both ends included. */
static inline uint64_t random_between(rng *source, uint64_t least, uint64_t most)
{
    return least + random_bits(source) % (most - least + 1);
}

static inline bool one_in(rng *source, uint64_t odds)
{
    return random_bits(source) % odds == 0;
}

/* In [-0.5, 0.5). */
static inline double random_centred(rng *source)
{
    return (double)(random_bits(source) >> 11) * 0x1p-53 - 0.5;
}

#endif
