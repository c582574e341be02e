/* Host arithmetic on pairs of doubles, about 106 bits: enough for every precision's constants. */
#ifndef SPIRFFT_MATH_WIDE_H
#define SPIRFFT_MATH_WIDE_H

#include <stdint.h>

/* hi + lo, with hi the nearest double to that sum. */
typedef struct wide {
    double hi, lo;
} wide;

typedef struct wide_complex {
    wide re, im;
} wide_complex;

static inline wide wide_of(double x)
{
    return (wide){x, 0};
}

static inline wide wide_neg(wide a)
{
    return (wide){-a.hi, -a.lo};
}

wide wide_of_count(uint64_t n);
wide wide_add(wide a, wide b);
wide wide_mul(wide a, wide b);
wide wide_div(wide a, wide b);
wide wide_sqrt(wide a);
wide_complex wide_complex_mul(wide_complex a, wide_complex b);

#endif
