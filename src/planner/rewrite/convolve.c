/* Convolution: x * h = IDFT(DFT(x) DFT(h)), on a length at which wrapping around spoils nothing
 * that is kept. The last axis to go forward is never put in order, so its two transforms and the
 * product can share a tile. The filter is DFT(h). */
#include "base/util.h"
#include "codegen/shader.h"
#include "src/planner/rewrite/blocks.h"
#include "src/planner/rewrite/rewrites.h"

static bool is_in_blocks(const problem *task, dim axis)
{
    return blocks_along(task, axis).length > 0;
}

static bool is_last_real_axis(const problem *task, dim axis)
{
    for (dim later = axis + 1; later < task->rank; later++)
        if (task->axes[later] == SPIRFFT_AXIS_FOURIER)
            return false;
    return task->real && task->axes[axis] == SPIRFFT_AXIS_FOURIER;
}

/* Real taps keep the two parts of a complex signal apart. So real blocks go two at a time, as one
 * complex block, and only a whole axis takes a real DFT. */
static bool is_paired(const problem *task, dim axis)
{
    return is_last_real_axis(task, axis) && is_in_blocks(task, axis);
}

static bool is_halved(const problem *task, dim axis)
{
    return is_last_real_axis(task, axis) && !is_in_blocks(task, axis);
}

static int64_t cyclic_length(const problem *task, dim axis)
{
    if (is_in_blocks(task, axis))
        return blocks_along(task, axis).length;
    return whole_length(task, axis, is_halved(task, axis) ? 2 : 1);
}

static uint64_t spectrum_length(const problem *task, dim axis)
{
    if (task->axes[axis] != SPIRFFT_AXIS_FOURIER)
        return task->filter_shape[axis];
    uint64_t n = (uint64_t)cyclic_length(task, axis);
    return is_halved(task, axis) ? n / 2 + 1 : n;
}

/* Packs the array with its axes in the order of the convolution's output. */
static void pack_like_output(user_array *array, const problem *task)
{
    array->distance = 1;
    for (dim axis = 0; axis < task->rank; axis++) {
        array->strides[axis] = 1;
        for (dim other = 0; other < task->rank; other++) {
            uint64_t own = task->output.strides[axis], theirs = task->output.strides[other];
            if (theirs < own || (theirs == own && other > axis))
                array->strides[axis] = saturating_mul(array->strides[axis], array->lengths[other]);
        }
        array->distance = saturating_mul(array->distance, array->lengths[axis]);
    }
}

problem filter_problem(const problem *convolution)
{
    problem task = *convolution;
    task.batch = task.filter_count;
    task.flags &= SPIRFFT_REPRODUCIBLE | SPIRFFT_CORRELATE;
    task.input = (user_array){.format = task.input.format,
                              .distance = 1,
                              .packing = task.real ? PACKING_REAL : PACKING_COMPLEX};
    task.output = (user_array){.format = number_of(task.execution)->exact};
    for (dim axis = task.rank; axis-- > 0;) {
        task.input.lengths[axis] = task.filter_shape[axis];
        task.input.strides[axis] = task.input.distance;
        task.input.distance = saturating_mul(task.input.distance, task.filter_shape[axis]);
        task.output.lengths[axis] = spectrum_length(&task, axis);
    }
    pack_like_output(&task.output, convolution);
    return task;
}

static void pad_to_cyclic(flow *f, dim axis)
{
    const problem *task = f->planner->task;
    int64_t n = f->shape.extents[axis], missing = cyclic_length(task, axis) - n;
    if (task->direction == SPIRFFT_PREPARE_FILTER)
        read_with_gap(f, axis, n, missing);
    else if (task->convolution == SPIRFFT_CONVOLUTION_CIRCULAR)
        pad_axis(f, axis);
    else
        read_with_padding(f, axis, n, missing, reach_past_end(task, axis));
}

static void transform_axis(flow *f, dim axis)
{
    if (is_halved(f->planner->task, axis)) {
        rewrite_r2c(f, axis);
        return;
    }
    if (f->real)
        flow_begin_reading(f);
    f->real = false;
    rewrite_dft(f, axis);
}

/* The middle pass does the most work, so it gets the axis most likely to be contiguous. */
static dim scrambled_axis(const problem *task)
{
    for (dim axis = task->rank; axis-- > 0;)
        if (task->axes[axis] == SPIRFFT_AXIS_FOURIER && !is_halved(task, axis))
            return axis;
    return DIM_NONE;
}

/* Sums the channels along `dim`, each times its filter. */
static value read_filtered(emitter *e, const op *self, point at)
{
    const array *filter = &e->flow->filter;
    point tap = point_at(at, self->filter.scrambled, digit_sum_at(&self->digits, &at));
    tap.at[DIM_BATCH] = at.at[self->dim];
    at.ignores_imag = ix(0);
    /* A guard may be about to discard an element from beyond the filter's end. */
    for (dim axis = 0; axis < e->planner->task->rank; axis++)
        if (axis != self->dim)
            tap.at[axis] = ix_min(tap.at[axis], ix(filter->shape.extents[axis] - 1));
    value sum = value_zero(e->k);
    for (int64_t channel = 0; channel < self->filter.channels; channel++) {
        at.at[self->dim] = tap.at[self->dim] = ix(channel);
        value weight =
            value_from_table(e->k, SLOT_FILTER, filter->format, array_address(filter, &tap));
        sum = value_add(e->k, sum, value_mul(e->k, chain_read(e, self->next, at), weight));
    }
    return sum;
}

static const op_class OP_FILTER = {"filter", .read = read_filtered, .reads_long_table = true,
                                   .multiplies = 1, .lookups = 2};
static const op_class OP_MIX = {
    .name = "mix",
    .read = read_filtered,
    .moves = true,
    .adds = 2,
    .multiplies = 3,
    .lookups = 6,
    .accesses = 3,
};

static value read_through_hook(emitter *e, const op *self, point at)
{
    point frequency = point_at(at, self->filter.scrambled, digit_sum_at(&self->digits, &at));
    hook_call call = {HOOK_SPECTRUM, .item = ix_add(e->first_item, at.at[DIM_BATCH]),
                      .guard = ix_and(at.guard, at.readable)};
    for (dim axis = 0; axis < e->planner->task->rank; axis++)
        call.coordinates[axis] = frequency.at[axis];
    at.ignores_imag = ix(0);
    return value_from_hook(e->k, &call, chain_read(e, self->next, at));
}

static const op_class OP_SPECTRUM_HOOK = {"hook", .read = read_through_hook, .calls_hook = true,
                                          .multiplies = 1, .lookups = 2};

/* The hook takes the filter's place, and sees the frequencies by their natural indices. */
static void apply_spectrum_hook(flow *f, const digits *parts)
{
    flow_read(f,
              (op){&OP_SPECTRUM_HOOK, .dim = DIM_NONE, .digits = join_digits(parts, FIRST_FASTEST),
                   .filter = {.scrambled = parts->parent}});
}

/* Along the fastest axis the filter is stored scrambled too, so that threads read it in order.
 * Along any other that would gain nothing, and it keeps the natural order. */
static void multiply_by_filter(flow *f, const digits *parts, bool is_scrambled)
{
    const problem *task = f->planner->task;
    user_array stored = filter_problem(task).output;
    int64_t bytes = format_of(stored.format)->bytes;
    f->filter =
        (array){.format = stored.format, .strides[DIM_BATCH] = (int64_t)stored.distance * bytes};
    f->filter_order = is_scrambled ? parts->factors : (factorization){0};

    op link = {&OP_FILTER, .dim = DIM_NONE,
               .digits = join_digits(parts, is_scrambled ? FIRST_SLOWEST : FIRST_FASTEST),
               .filter = {.scrambled = parts->parent, .channels = 1}};
    for (dim axis = 0; axis < task->rank; axis++) {
        f->filter.strides[axis] =
            stored.lengths[axis] > 1 ? (int64_t)stored.strides[axis] * bytes : 0;
        f->filter.shape.extents[axis] = (int64_t)stored.lengths[axis];
        if (task->axes[axis] == SPIRFFT_AXIS_MIX) {
            link.class = &OP_MIX;
            link.dim = axis;
            link.filter.channels = (int64_t)task->shape[axis];
        }
    }
    flow_read(f, link);
    if (link.dim != DIM_NONE)
        f->shape.extents[link.dim] = (int64_t)task->filter_count;
}

static void crop_to_result(flow *f, dim axis)
{
    const problem *task = f->planner->task;
    if (is_in_blocks(task, axis))
        return;
    uint64_t kept = task->output.lengths[axis] - task->output.gaps[axis].length;
    int64_t first = first_kept(task, axis), end = first + (int64_t)kept;
    write_with_gap(f, axis, end, f->shape.extents[axis] - end);
    write_with_gap(f, axis, 0, first);
}

/* Whether the first digit of the scrambled axis can share the tiles of the real rows on either
 * side. Its digits must then stay open around them, which leaves no place to pad or crop it. */
static bool lends_to_rows(const flow *f, const dim_list *axes, dim scrambled)
{
    const problem *task = f->planner->task;
    return axes->count == 2 && is_halved(task, axes->dims[0]) &&
           task->input.gaps[scrambled].length == 0 && task->output.gaps[scrambled].length == 0 &&
           (task->convolution == SPIRFFT_CONVOLUTION_CIRCULAR || is_in_blocks(task, scrambled));
}

static void convolve_cyclically(flow *f, dim_list axes)
{
    const problem *task = f->planner->task;
    digits parts = {.parent = scrambled_axis(task)};
    f->scale = dd_of(task->scale);
    for (uint32_t i = 0; i < axes.count; i++)
        f->scale = dd_div(f->scale, dd_of_count((uint64_t)cyclic_length(task, axes.dims[i])));

    bool has_middle = parts.parent != DIM_NONE, opens_early = lends_to_rows(f, &axes, parts.parent);
    bool is_fastest = has_middle && flow_is_fastest(f, parts.parent);
    if (opens_early)
        parts = open_scrambled(
            f, parts.parent, (neighbours){.before = (int64_t)spectrum_length(task, axes.dims[0])});
    for (uint32_t i = 0; i < axes.count; i++) {
        if (axes.dims[i] != parts.parent) {
            pad_to_cyclic(f, axes.dims[i]);
            transform_axis(f, axes.dims[i]);
        }
    }
    if (has_middle && !opens_early) {
        pad_to_cyclic(f, parts.parent);
        parts = open_scrambled(f, parts.parent, NO_NEIGHBOURS);
    }
    transform_digits(f, &parts);
    if (task->spectrum_hook)
        apply_spectrum_hook(f, &parts);
    else
        multiply_by_filter(f, &parts, is_fastest);
    if (has_middle)
        untransform_digits(f, &parts);
    if (has_middle && !opens_early) {
        close_digits(f, &parts, FIRST_SLOWEST);
        crop_to_result(f, parts.parent);
    }
    for (uint32_t i = axes.count; i-- > 0;) {
        dim axis = axes.dims[i];
        if (axis == parts.parent)
            continue;
        if (is_halved(task, axis))
            rewrite_c2r(f, axis, cyclic_length(task, axis));
        else
            rewrite_inverse_dft(f, axis);
        crop_to_result(f, axis);
    }
    if (opens_early)
        close_digits(f, &parts, FIRST_SLOWEST);
}

void rewrite_convolution(flow *f)
{
    const problem *task = f->planner->task;
    dim_list axes = fourier_axes(f);
    dim blocks[SPIRFFT_MAX_RANK] = {0}, paired = DIM_NONE;
    for (uint32_t i = 0; i < axes.count; i++) {
        dim axis = axes.dims[i];
        if (is_in_blocks(task, axis))
            blocks[axis] = open_blocks(f, axis);
        if (is_paired(task, axis))
            paired = blocks[axis];
    }
    if (paired != DIM_NONE) {
        flow_read(f, pairs_op(paired));
        f->shape.extents[paired] = (f->shape.extents[paired] + 1) / 2;
        f->real = false;
    }
    convolve_cyclically(f, axes);
    if (paired != DIM_NONE) {
        flow_write(f, pairs_op(paired));
        f->shape.extents[paired] *= 2;
        f->real = true;
    }
    for (uint32_t i = 0; i < axes.count; i++)
        if (is_in_blocks(task, axes.dims[i]))
            close_blocks(f, axes.dims[i], blocks[axes.dims[i]]);
}

/* i -> -i, modulo the length */
static point move_negate(emitter *e, const op *self, point at)
{
    (void)e;
    return point_at(at, self->dim,
                    ix_mod(ix_sub(ix(self->length), at.at[self->dim]), self->length));
}

static const op_class OP_NEGATE = {"negate", .move = move_negate, .moves = true};

static point move_scramble(emitter *e, const op *self, point at)
{
    (void)e;
    const factorization *order = &self->order;
    expr rest = at.at[self->dim], position = ix(0);
    for (uint32_t i = 0; i < order->count; rest = ix_div(rest, order->digits[i++]))
        position = ix_add(ix_times(position, order->digits[i]), ix_mod(rest, order->digits[i]));
    return point_at(at, self->dim, position);
}

static const op_class OP_SCRAMBLE = {"scramble", .move = move_scramble, .moves = true};

void rewrite_filter(flow *f)
{
    const problem *task = f->planner->task;
    bool correlate = task->flags & SPIRFFT_CORRELATE;
    bool circular = task->convolution == SPIRFFT_CONVOLUTION_CIRCULAR;
    if (correlate)
        flow_read(f, (op){.class = &OP_CONJUGATE});
    dim_list axes = fourier_axes(f);
    for (uint32_t i = 0; i < axes.count; i++) {
        dim axis = axes.dims[i];
        if (correlate && !circular)
            flow_read(f, (op){&OP_REVERSE, .dim = axis, .length = f->shape.extents[axis]});
        if (is_in_blocks(task, axis))
            place_taps_in_block(f, axis);
        else
            pad_to_cyclic(f, axis);
        if (correlate && circular)
            flow_read(f, (op){&OP_NEGATE, .dim = axis, .length = f->shape.extents[axis]});
        transform_axis(f, axis);
    }
    if (f->planner->filter_order.count > 1)
        flow_write(
            f, (op){&OP_SCRAMBLE, .dim = scrambled_axis(task), .order = f->planner->filter_order});
}
