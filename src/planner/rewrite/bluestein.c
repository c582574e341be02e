/* A DFT of any length n as a convolution. Since j k = (j^2 + k^2 - (k - j)^2) / 2,
 *
 *     X[k] = c[k] * the sum over j of (x[j] c[j]) conj(c[k - j]),    c[j] = exp(-pi i j^2 / n)
 *
 * The sum is a linear convolution with the conjugate of the chirp c. Padded with zeros it becomes a
 * cyclic one of any length from 2 n - 2, which is chosen to have small factors.
 *
 * L. I. Bluestein, IEEE Trans. Audio Electroacoust. 18 (1970), 451. */
#include "src/planner/rewrite/rewrites.h"

static value multiply_by_entry(emitter *e, const op *self, const point *at, value v)
{
    return value_mul(e->k, v, emit_entry(e, self->table, digit_sum_at(&self->digits, at)));
}

static const op_class OP_CHIRP = {"chirp", .multiply = multiply_by_entry, .reads_long_table = true,
                                  .multiplies = 1, .lookups = 1};
static const op_class OP_CHIRP_FILTER = {"chirp filter", .multiply = multiply_by_entry,
                                         .reads_long_table = true, .multiplies = 1, .lookups = 1};

void rewrite_bluestein(flow *f, dim along, int64_t padded)
{
    int64_t n = f->shape.extents[along];
    flow_note(f, along, n,
              arena_printf(f->planner->memory, "Bluestein, padded to %lld", (long long)padded));
    f->has_bluestein = true;
    headroom bits = take_headroom(f, n);
    op chirp = {&OP_CHIRP, .digits = one_digit(along, 1),
                .table = {TABLE_CHIRP, .n = n, .count = n}};
    flow_read(f, chirp);
    read_with_gap(f, along, n, padded - n);

    /* The steps inside take their shrinking from a scale of their own, and use it up. */
    dd scale = f->scale;
    f->scale = scale_for_shrinking(bits.kept + bits.early);
    digits parts = open_scrambled(f, along, NO_NEIGHBOURS);
    transform_digits(f, &parts);
    table spectrum = {TABLE_CHIRP_SPECTRUM, .gain = filter_gain(bits), .n = n, .count = padded,
                      .order = parts.factors};
    flow_read(f, (op){&OP_CHIRP_FILTER, .dim = along, .digits = join_digits(&parts, FIRST_SLOWEST),
                      .table = spectrum});
    f->scale = scale_for_shrinking(bits.late);
    untransform_digits(f, &parts);
    close_digits(f, &parts, FIRST_SLOWEST);
    f->scale = scale;

    write_with_gap(f, along, n, padded - n);
    flow_write(f, chirp);
}
