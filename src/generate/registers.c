/* The caller's two arrays are exchanges, as those between a tile's steps are. An exchange in which
 * every value stays in its thread is dropped, and Stockham's first and last stages want just the
 * caller's order. So they cost nothing if the threads divide the butterflies of those stages, and
 * with one thread no exchange at all is left. */
#include "src/generate/registers.h"

#include "base/util.h"
#include "codegen/routine.h"
#include "src/planner/lower/stockham.h"

int64_t item_points(const shape *s)
{
    return shape_size(s, ~dim_bit(DIM_BATCH));
}

static point line_point(const tile_builder *b, expr line, bool clamp)
{
    (void)b, (void)clamp;
    return (point){
        .guard = ix(1), .line = line, .owner = ix(1), .in_data = ix(1), .readable = ix(1)};
}

static uint32_t values_held(const tile_builder *b, const array *a)
{
    return (uint32_t)divide_up((uint64_t)item_points(&a->shape), b->schedule->line_threads);
}

/* Where the thread's value number `which` belongs. It owns the point if that is not past the end.
 */
static point caller_point(const tile_builder *b, const array *a, uint32_t which)
{
    int64_t threads = b->schedule->line_threads, points = item_points(&a->shape);
    point at = line_point(b, ix_div(b->thread, threads), true);
    expr element = ix_plus(ix_mod(b->thread, threads), which * threads);
    at.owner = ix_less(element, ix(points));

    dim_list fastest_first = {.count = 0};
    for (dim axis = b->e.planner->task->rank; axis-- > 0;)
        if (a->shape.extents[axis] > 1)
            fastest_first.dims[fastest_first.count++] = (uint8_t)axis;
    spread_index(&at, ix_min(element, ix(points - 1)), &fastest_first, a->shape.extents);
    return at;
}

static exchange *open_callers_array(tile_builder *b, uint32_t which)
{
    const array *a = &b->e.flow->arrays[which];
    const number *type = b->e.planner->type;
    exchange *made = tile_exchange(&b->e, &a->shape, b->schedule->lines, DIM_NONE, 0);
    made->first_half_only = a->real && format_of(type->exact)->separable;
    b->e.exchanges[which] = made;
    return made;
}

/* Real data have no imaginary part, and nor have the two ends of a real line's spectrum. */
static expr ignores_imag(const tile_builder *b, const point *at)
{
    const problem *task = b->e.planner->task;
    if (b->e.flow->arrays[0].real || !task->real || task->rank > 1)
        return ix(b->e.flow->arrays[0].real ? 1 : 0);
    expr twice = ix_times(at->at[0], 2);
    return ix_or(ix_equal(twice, ix(0)), ix_equal(twice, ix((int64_t)task->shape[0])));
}

static void take_arguments(tile_builder *b)
{
    kernel *k = b->e.k;
    bool separable = format_of(b->e.planner->type->exact)->separable;
    for (uint32_t i = 0; i < values_held(b, &b->e.flow->arrays[0]); i++) {
        point at = caller_point(b, &b->e.flow->arrays[0], i);
        value given = value_from_argument(k, i, false);
        /* Where both parts share an exponent, an ignored one would still cost the other its digits.
         */
        if (!separable)
            given = value_select(k, ignores_imag(b, &at), value_from_argument(k, i, true), given);
        array_write(&b->e, 0, &at, given);
    }
}

static void give_results(tile_builder *b)
{
    uint32_t last = b->e.flow->step_count;
    const array *output = &b->e.flow->arrays[last];
    for (uint32_t i = 0; i < values_held(b, output); i++) {
        point at = caller_point(b, output, i);
        kernel_store_to_argument(b->e.k, i, at.owner, array_read(&b->e, last, &at));
    }
}

register_kernel lower_in_registers(const flow *f, const pass *whole)
{
    arena *memory = f->planner->memory;
    const schedule *s = &whole->schedule;
    kernel *k = kernel_create(memory);
    k->thread = ix_variable(&k->indices, ROUTINE_THREAD, 0, s->lines * s->line_threads - 1);
    tile_builder b = {
        .e = {.planner = f->planner,
              .flow = f,
              .k = k,
              .lines = dim_bit(DIM_BATCH),
              .exchanges = ARENA_NEW(memory, exchange *, f->array_count)},
        .tile = whole->tile,
        .schedule = s,
        .thread = k->thread,
        .bank_cells = (uint32_t)f->planner->profile->shared_banks,
        .line_point = line_point,
    };
    ENSURE(memory, whole->tile->line_count == (int64_t)f->planner->batch);

    exchange *in = open_callers_array(&b, 0), *out = open_callers_array(&b, f->step_count);
    take_arguments(&b);
    kernel_exchange(k, in);
    emit_tile(&b);
    kernel_exchange(k, out);
    give_results(&b);
    return (register_kernel){k, .gathers = exchange_is_live(in), .scatters = exchange_is_live(out)};
}
