/* Stockham's autosort FFT: stages of butterflies in registers, with an exchange between each two.
 *
 * Let n = r_1 r_2 ... r_m, and w(k, n) = exp(-2 pi i k / n). A stage of radix r has a span s, the
 * product of the radices before it. Going in, each block of s elements is the DFT of s inputs that
 * lie n / s apart. Butterfly j, of n / r, joins position p = j mod s of r such blocks:
 *
 *     y[(j div s) s r + p + k s] = sum over l < r of  x[j + l n / r] w(l p, s r) w(l k, r)
 *
 * for k < r. Each l is a leg, and w(l p, s r) is its twiddle. The last stage leaves one block, the
 * whole DFT, in natural order. So there is no bit reversal, and neighbouring butterflies read
 * neighbouring elements in the first stage and write neighbouring ones in the last, as memory
 * wants.
 *
 * rocFFT has the same index map, in library/src/device/generator/stockham_gen_base.h. */
#include "src/planner/lower/stockham.h"

#include "base/util.h"
#include "codegen/butterfly.h"
#include "src/planner/flow/ops.h"

#include <math.h>

/* One stage of butterflies. With a radix of 1 it only copies. */
typedef struct stage {
    const step *step;
    const dim_list *order; /* in which threads take the tile's dims */
    bool across;           /* neighbouring threads take neighbouring lines */
    bool flat;             /* threads run on from one line into the next */
    int64_t radix, span;
    uint32_t shrink;              /* its share of the step's */
    exchange *from, *to;          /* NULL for the step's own chains */
    int64_t from_block, to_block; /* the exchanges may pad between blocks of this length */
} stage;

void spread_index(point *at, expr index, const dim_list *dims, const int64_t *extents)
{
    for (uint32_t i = 0; i + 1 < dims->count; i++) {
        dim d = dims->dims[i];
        at->at[d] = ix_mod(index, extents[d]);
        index = ix_div(index, extents[d]);
    }
    if (dims->count > 0)
        at->at[dims->dims[dims->count - 1]] = index;
}

/* ---- Which butterflies a thread does ---- */

static int64_t line_butterflies(const tile_builder *b, const stage *s)
{
    return shape_size(&s->step->shape, ~b->tile->lines) / s->radix;
}

static int64_t thread_butterflies(const tile_builder *b, const stage *s)
{
    return (int64_t)divide_up((uint64_t)line_butterflies(b, s), b->schedule->line_threads);
}

/* A butterfly's line, and its index within that. A thread past the last one repeats it. */
typedef struct share {
    expr line, index, is_own;
} share;

static share share_of_lines(const tile_builder *b, const stage *s, int64_t which)
{
    int64_t lines = b->schedule->lines, width = b->schedule->line_threads;
    int64_t count = line_butterflies(b, s);
    expr column = s->across ? ix_div(b->thread, lines) : ix_mod(b->thread, width);
    expr index = ix_plus(column, which * width);
    share made = {.is_own = ix_less(index, ix(count))};
    made.index = ix_min(index, ix(count - 1));
    made.line = s->across ? ix_mod(b->thread, lines) : ix_div(b->thread, width);
    return made;
}

static share flat_share(const tile_builder *b, const stage *s, int64_t which)
{
    int64_t lines = b->schedule->lines, count = line_butterflies(b, s);
    expr index = ix_plus(b->thread, which * lines * b->schedule->line_threads);
    share made = {.is_own = ix_less(index, ix(lines * count))};
    index = ix_min(index, ix(lines * count - 1));
    made.line = ix_div(index, count);
    made.index = ix_mod(index, count);
    return made;
}

/* The thread's butterfly number `which`. Its j is in the point, along the step's dim. */
static point butterfly_point(const tile_builder *b, const stage *s, int64_t which)
{
    share own = s->flat ? flat_share(b, s, which) : share_of_lines(b, s, which);
    point at = b->line_point(b, own.line, !s->flat);
    at.owner = ix_and(at.owner, own.is_own);

    shape extents = s->step->shape;
    extents.extents[s->step->dim] /= s->radix;
    spread_index(&at, own.index, s->order, extents.extents);
    return at;
}

/* ---- One butterfly ---- */

static value read_leg(tile_builder *b, const stage *s, point at)
{
    if (!s->from)
        return chain_read(&b->e, s->step->read, at);
    expr digits[MAX_DIGITS];
    tile_digits(&b->e, &s->step->shape, &at, s->step->dim, s->from_block, digits);
    return exchange_receive(b->e.k, s->from, digits, ix(1), at.owner);
}

static void write_leg(tile_builder *b, const stage *s, point at, value v)
{
    if (!s->to) {
        chain_write(&b->e, s->step->write, at, v);
        return;
    }
    expr digits[MAX_DIGITS];
    tile_digits(&b->e, &s->step->shape, &at, s->step->dim, s->to_block, digits);
    transfer sent = {.moved = v, .digits = digits, .guard = at.owner, .reusable = true};
    exchange_send(b->e.k, s->to, sent);
}

/* w(leg * position, span * radix), from a table for that leg, which threads read side by side. */
static value stage_root(tile_builder *b, const stage *s, int64_t leg, expr position)
{
    if (leg == 0)
        return NULL;
    return emit_entry(&b->e, roots_table(s->span * s->radix, 0, leg, s->span), position);
}

/* With a leg written as high + low, about 2 sqrt(radix) tables give all the legs' twiddles. */
static value stage_twiddle(tile_builder *b, const stage *s, int64_t leg, expr position)
{
    int64_t low = 0;
    if (uses_twiddle_products(b->e.planner, s->radix, s->span))
        low = leg % (int64_t)sqrt((double)s->radix + 1);
    value high_root = stage_root(b, s, leg - low, position);
    return root_mul(b->e.k, high_root, stage_root(b, s, low, position));
}

static void emit_butterfly(tile_builder *b, const stage *s, point at)
{
    dim along = s->step->dim;
    int64_t stride = step_length(s->step) / s->radix;
    expr index = at.at[along], position = ix_mod(index, s->span);
    expr first_out = ix_add(ix_times(ix_div(index, s->span), s->span * s->radix), position);
    value values[MAX_RADIX];
    for (int64_t leg = 0; leg < s->radix; leg++) {
        value v = read_leg(b, s, point_at(at, along, ix_plus(index, leg * stride)));
        v = value_scaled(b->e.k, v, dd_of(ldexp(1, -(int)s->shrink)));
        values[leg] = value_mul(b->e.k, v, stage_twiddle(b, s, leg, position));
    }
    kernel_butterfly(b->e.k, values, (uint32_t)s->radix);
    for (int64_t leg = 0; leg < s->radix; leg++)
        write_leg(b, s, point_at(at, along, ix_plus(first_out, leg * s->span)), values[leg]);
}

/* ---- Steps and their stages ---- */

/* The step's radices, with a 1 for the staging at either end of the tile. */
static radices stages_of(const tile_builder *b, uint32_t which)
{
    const radices *own = &b->schedule->stages[which - b->tile->first];
    ENSURE(b->e.k->memory, own->count + 2 <= COUNT_OF(own->of));
    radices all = {.count = 0};
    if (which == b->tile->first && b->schedule->staged_load)
        all.of[all.count++] = 1;
    for (uint32_t i = 0; i < own->count; i++)
        all.of[all.count++] = own->of[i];
    if (which + 1 == b->tile->end && b->schedule->staged_store)
        all.of[all.count++] = 1;
    return all;
}

/* Threads follow the order of the input until the last stage, and there that of the output. A
 * stage that both loads and stores keeps to the input's. */
static void choose_walk(const tile_builder *b, stage *s, uint32_t which, bool is_first,
                        bool is_last)
{
    const tile *t = b->tile;
    bool loads = is_first && which == t->first;
    bool stores = is_last && which + 1 == t->end && !loads;
    bool follows_output = stores || (is_last && !is_first);
    s->order =
        follows_output ? &t->write_order[which - t->first] : &t->read_order[which - t->first];
    s->across = stores ? t->store.across : t->load.across;
    s->flat = s->radix == 1 && !s->across && (loads || stores);
}

/* An exchange can pad only between blocks. Padding after each of the stage's own blocks keeps the
 * senders apart. But if those are shorter than the banks, the receivers' run of neighbouring
 * elements then overlaps itself. So as many as fill the banks make one block. */
static int64_t block_to_pad(const tile_builder *b, const stage *s, int64_t next_radix)
{
    int64_t length = step_length(s->step), block = s->span * s->radix;
    if (s->radix == 1)
        return length;
    int64_t banks = MAX(b->bank_cells, 1);
    int64_t joined = block * banks / (int64_t)gcd((uint64_t)block, (uint64_t)banks);
    bool runs_along_dim = !s->across && s->order->dims[0] == s->step->dim;
    bool fills_banks = MIN(b->schedule->line_threads, length / s->radix) >= banks;
    return runs_along_dim && fills_banks && length / next_radix % joined == 0 ? joined : block;
}

static void label_stage(const tile_builder *b, const stage *s)
{
    arena *memory = b->e.k->memory;
    long long length = step_length(s->step), butterflies = thread_butterflies(b, s);
    text label = {.memory = memory};
    if (s->radix == 1)
        text_printf(&label, "Copy: %lld a thread.", butterflies);
    else
        text_printf(
            &label, "Stage of radix %lld, span %lld, in the DFT of %lld on axis %u: %lld %s.",
            (long long)s->radix, (long long)s->span, length, s->step->shape.axes[s->step->dim],
            butterflies, butterflies == 1 ? "butterfly a thread" : "butterflies a thread");
    const char *before = s->from ? "" : describe_chain(memory, s->step->read, true);
    const char *after = s->to ? "" : describe_chain(memory, s->step->write, false);
    if (*before)
        text_printf(&label, " Before it: %s.", before);
    if (*after)
        text_printf(&label, " After it: %s.", after);
    kernel_label(b->e.k, label.chars);
}

static void emit_stage(tile_builder *b, const stage *s)
{
    ENSURE(b->e.k->memory, s->radix <= MAX_RADIX);
    label_stage(b, s);
    for (int64_t i = 0; i < thread_butterflies(b, s); i++)
        emit_butterfly(b, s, butterfly_point(b, s, i));
    if (s->to)
        kernel_exchange(b->e.k, s->to);
}

static void emit_step(tile_builder *b, uint32_t which)
{
    const step *own = &b->e.flow->steps[which];
    radices all = stages_of(b, which);
    stage s = {.step = own, .span = 1};
    uint32_t shrink_left = own->shrink;
    for (uint32_t i = 0; i < all.count; i++) {
        bool is_last = i + 1 == all.count;
        s.radix = all.of[i];
        bool completes = s.span * s.radix == step_length(own);
        s.shrink = completes ? shrink_left : MIN(shrink_left, ceil_log2(s.radix));
        choose_walk(b, &s, which, i == 0, is_last);
        s.to = NULL;
        if (!is_last) {
            s.to_block = block_to_pad(b, &s, all.of[i + 1]);
            s.to = tile_exchange(&b->e, &own->shape, b->schedule->lines, own->dim, s.to_block);
        }
        emit_stage(b, &s);

        shrink_left -= s.shrink;
        s.span *= s.radix;
        s.from = s.to;
        s.from_block = s.to_block;
    }
    ENSURE(b->e.k->memory, s.span == step_length(own));
}

void emit_tile(tile_builder *b)
{
    const tile *t = b->tile;
    for (uint32_t i = t->first + 1; i < t->end; i++)
        b->e.exchanges[i] =
            tile_exchange(&b->e, &b->e.flow->arrays[i].shape, b->schedule->lines, DIM_NONE, 0);
    for (uint32_t i = t->first; i < t->end; i++) {
        if (i > t->first)
            kernel_exchange(b->e.k, b->e.exchanges[i]);
        emit_step(b, i);
    }
}
