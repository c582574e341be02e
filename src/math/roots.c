/* An angle is folded into the first eighth of a turn with integers, so symmetry is exact. Within
 * that octant a root is held as (cos, sin) of pi / 4 * steps / n. */
#include "src/math/roots.h"

enum { SERIES_TERMS = 14 }; /* the first one left out is below 2^-117 */

static const wide quarter_pi = {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55};

struct root_source {
    uint64_t n;
    uint32_t fine_bits;
    wide_complex *fine, *coarse;
};

typedef struct folded_angle {
    uint64_t octant, steps;
} folded_angle;

static folded_angle fold(uint64_t k, uint64_t n)
{
    uint64_t octant = 8 * k / n;
    uint64_t steps = 8 * k % n;
    return (folded_angle){octant, octant % 2 == 0 ? steps : n - steps};
}

/* Unlike wide_neg, never gives -0. */
static wide negate_if(bool condition, wide a)
{
    return condition ? (wide){0 - a.hi, 0 - a.lo} : a;
}

static wide_complex unfold(wide_complex root, folded_angle angle, uint64_t n)
{
    if (angle.steps == n)
        root.im = root.re;
    if ((angle.octant + 1) % 4 >= 2)
        root = (wide_complex){root.im, root.re};
    return (wide_complex){negate_if(angle.octant >= 2 && angle.octant < 6, root.re),
                          negate_if(angle.octant < 4, root.im)};
}

/* The Taylor series of cos x and sin x / x, times 29! so that every coefficient is an exact
 * integer. */
static wide_complex octant_root(uint64_t steps, uint64_t n)
{
    wide x = wide_mul(quarter_pi, wide_div(wide_of_count(steps), wide_of_count(n)));
    wide minus_square = wide_neg(wide_mul(x, x));
    wide coefficient = wide_of(1);
    wide sine = wide_of(0);
    wide cosine = wide_of(0);
    for (int power = 2 * SERIES_TERMS + 1; power > 0; power--) {
        wide *series = power % 2 != 0 ? &sine : &cosine;
        *series = wide_add(wide_mul(*series, minus_square), coefficient);
        coefficient = wide_mul(coefficient, wide_of(power));
    }
    cosine = wide_div(wide_mul(cosine, minus_square), coefficient);
    return (wide_complex){wide_add(wide_of(1), cosine), wide_mul(x, wide_div(sine, coefficient))};
}

wide_complex unit_root(uint64_t k, uint64_t n)
{
    folded_angle angle = fold(k % n, n);
    return unfold(octant_root(angle.steps, n), angle, n);
}

static wide_complex *octant_table(arena *memory, uint64_t count, uint32_t shift, uint64_t n)
{
    wide_complex *table = ARENA_NEW(memory, wide_complex, count);
    for (uint64_t i = 0; i < count; i++)
        table[i] = octant_root(i << shift, n);
    return table;
}

root_source *root_source_create(arena *memory, uint64_t n)
{
    uint32_t bits = 0;
    while (n >> (2 * bits) > 1)
        bits++;
    root_source *source = ARENA_NEW(memory, root_source, 1);
    source->n = n;
    source->fine_bits = bits;
    source->fine = octant_table(memory, UINT64_C(1) << bits, 0, n);
    source->coarse = octant_table(memory, (n >> bits) + 1, bits, n);
    return source;
}

wide_complex root_source_get(const root_source *source, uint64_t k)
{
    folded_angle angle = fold(k, source->n);
    uint64_t coarse = angle.steps >> source->fine_bits;
    uint64_t fine = angle.steps - (coarse << source->fine_bits);
    return unfold(wide_complex_mul(source->coarse[coarse], source->fine[fine]), angle, source->n);
}
