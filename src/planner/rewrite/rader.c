/* A DFT of prime length p as a cyclic convolution of length p - 1. The powers of a primitive root g
 * run through every index but 0, and multiplying two indices adds their exponents. So, with
 * w = exp(-2 pi i / p),
 *
 *     X[0]    = the sum of all x[j]
 *     X[g^-q] = x[0] + the sum over r of x[g^r] w^(g^(r - q))
 *
 * The convolution is a DFT, a product with a table, and a second forward DFT. That one reverses the
 * order, so inputs and outputs follow the same powers of g.
 *
 * Where p - 1 has coprime factors, its DFT is one of several dimensions with no twiddles at all:
 * Good and Thomas's algorithm. Elsewhere that costs two permutations, but here the table of powers
 * and that of the filter take them in for nothing.
 *
 * C. M. Rader, Proc. IEEE 56 (1968), 1107; I. J. Good, J. R. Stat. Soc. B 20 (1958), 361. */
#include "base/util.h"
#include "src/planner/rewrite/rewrites.h"

#include <math.h>

static point move_by_powers(emitter *e, const op *self, point at)
{
    return point_at(at, self->dim, emit_lookup(e, self->table, digit_sum_at(&self->digits, &at)));
}

/* r -> g^r */
static const op_class OP_POWERS = {
    .name = "Rader order",
    .move = move_by_powers,
    .moves = true,
    .lookups = 1.5F,
};

static value times_power_of_two(kernel *k, value v, int32_t exponent)
{
    return value_scaled(k, v, dd_of(ldexp(1, exponent)));
}

/* Element 0 stands outside the convolution, and both its tasks fall to frequency 0 of the first
 * DFT. That is the sum of the other inputs, so X[0] leaves here. And what is added to it is added
 * to every output, so x[0] joins here. */
static void write_rader_filter(emitter *e, const op *self, point at, value v)
{
    const rader_arguments *rader = &self->rader;
    kernel *k = e->k;
    expr position = digit_sum_at(&self->digits, &at);
    int32_t late_bits = (int32_t)rader->late_bits, early_bits = rader->spectrum.gain - late_bits;

    point origin = point_if(point_at(at, self->dim, ix(0)), ix_equal(position, ix(0)));
    value first =
        times_power_of_two(k, chain_read(e, rader->input, origin), -(int32_t)rader->kept_bits);
    chain_write(e, rader->output, origin,
                value_add(k, first, times_power_of_two(k, v, early_bits)));

    value filtered = value_mul(k, v, emit_entry(e, rader->spectrum, position));
    chain_write(e, self->next, at, value_add(k, filtered, times_power_of_two(k, first, late_bits)));
}

static const op_class OP_RADER_FILTER = {
    .name = "Rader filter",
    .write = write_rader_filter,
    .multiplies = 1,
    .lookups = 1,
};

/* The dims that the convolution runs along, in the place of `along`. */
static digits open_factors(flow *f, dim along, factorization coprime)
{
    digits parts = {.parent = along, .factors = coprime, .dims = {along}};
    flow_begin_reading(f);
    for (uint32_t i = 0; coprime.count > 1 && i < coprime.count; i++)
        parts.dims[i] = flow_new_digit(f, along, coprime.digits[i]);
    shape_replace(&f->shape, along, parts.dims, coprime.count);
    f->shape.extents[parts.dims[0]] = coprime.digits[0];
    return parts;
}

/* A step along each factor, all in one tile, which shrink by `bits` between them. */
static void transform_factors(flow *f, const digits *parts, digit_order order, uint32_t bits)
{
    uint32_t count = parts->factors.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t which = order == FIRST_SLOWEST ? i : count - 1 - i;
        uint32_t own = i + 1 < count ? MIN(bits, ceil_log2(parts->factors.digits[which])) : bits;
        flow_step(f, parts->dims[which], own)->fused = true;
        bits -= own;
    }
}

/* The filter follows the step along the last factor. If that is one butterfly, neighbouring threads
 * differ in the first, which should then be the fastest in the table. */
static digit_order spectrum_layout(const flow *f, factorization coprime)
{
    bool is_one_butterfly = coprime.digits[coprime.count - 1] <= f->planner->model->max_radix;
    return is_one_butterfly ? FIRST_FASTEST : FIRST_SLOWEST;
}

static factorization slowest_first(factorization factors, digit_order order)
{
    factorization sorted = factors;
    for (uint32_t i = 0; order == FIRST_FASTEST && i < factors.count; i++)
        sorted.digits[i] = factors.digits[factors.count - 1 - i];
    return sorted;
}

void rewrite_rader(flow *f, dim along, factorization coprime)
{
    int64_t p = f->shape.extents[along];
    flow_note(f, along, p, coprime.count > 1 ? "Rader, around Good-Thomas" : "Rader");
    headroom bits = take_headroom(f, p);
    digit_order order = spectrum_layout(f, coprime);
    rader_arguments rader = {
        .spectrum = {TABLE_RADER_SPECTRUM, .gain = filter_gain(bits), .n = p, .count = p - 1,
                     .order = slowest_first(coprime, order)},
        .kept_bits = bits.kept,
        .late_bits = bits.late,
    };
    /* Memory is best read and written in order, so the shuffle goes through shared memory. */
    bool scatters = flow_is_fastest(f, along);
    if (scatters)
        flow_step(f, DIM_NONE, 0);

    digits parts = open_factors(f, along, coprime);
    op powers = {&OP_POWERS, .dim = along, .digits = join_digits(&parts, FIRST_SLOWEST),
                 .table = {TABLE_POWERS, .n = p, .count = p - 1, .order = coprime}};
    rader.input = flow_read(f, powers)->next;
    uint32_t first_step = f->step_count;
    transform_factors(f, &parts, FIRST_SLOWEST, bits.kept + bits.early);
    f->steps[first_step].fused = scatters;

    /* The way back starts with the factor that is still in registers. */
    op *filter = flow_write(f, (op){&OP_RADER_FILTER, .dim = along,
                                    .digits = join_digits(&parts, order), .rader = rader});
    transform_factors(f, &parts, FIRST_FASTEST, bits.late);
    filter->rader.output = flow_write(f, powers)->next;
    release_digits(f, &parts, p);

    if (scatters)
        flow_step(f, DIM_NONE, 0)->fused = true;
}
