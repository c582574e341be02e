/* Every product here is an explicit fma(), so a compiler has nothing left to contract, and the
 * bits are the same on every host. */
#include "src/math/wide.h"

#include <math.h>

static wide exact_sum(double a, double b)
{
    double sum = a + b;
    double b_part = sum - a;
    return (wide){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* For |large| >= |small|. */
static wide normalize(double large, double small)
{
    double sum = large + small;
    return (wide){sum, small - (sum - large)};
}

wide wide_of_count(uint64_t n)
{
    uint64_t low = n & UINT32_MAX;
    return exact_sum((double)(n - low), (double)low);
}

wide wide_add(wide a, wide b)
{
    wide high = exact_sum(a.hi, b.hi);
    wide low = exact_sum(a.lo, b.lo);
    wide sum = normalize(high.hi, high.lo + low.hi);
    return normalize(sum.hi, sum.lo + low.lo);
}

wide wide_mul(wide a, wide b)
{
    double product = fma(a.hi, b.hi, 0);
    double rest = fma(a.hi, b.hi, -product);
    return normalize(product, fma(a.lo, b.hi, fma(a.hi, b.lo, rest)));
}

/* Long division, a double at a time. */
wide wide_div(wide a, wide b)
{
    wide quotient = wide_of(0);
    for (int i = 0; i < 3; i++) {
        wide digit = wide_of(a.hi / b.hi);
        quotient = wide_add(quotient, digit);
        a = wide_add(a, wide_neg(wide_mul(b, digit)));
    }
    return quotient;
}

/* Newton's method. The second step corrects the last few bits. */
wide wide_sqrt(wide a)
{
    wide root = wide_of(sqrt(a.hi));
    for (int i = 0; i < 2 && root.hi > 0; i++) {
        wide residual = wide_add(a, wide_neg(wide_mul(root, root)));
        root = wide_add(root, wide_of(residual.hi / (root.hi + root.hi)));
    }
    return root;
}

wide_complex wide_complex_mul(wide_complex a, wide_complex b)
{
    return (wide_complex){wide_add(wide_mul(a.re, b.re), wide_neg(wide_mul(a.im, b.im))),
                          wide_add(wide_mul(a.re, b.im), wide_mul(a.im, b.re))};
}
