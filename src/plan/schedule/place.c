/* Finds a home for each array between passes: in the caller's memory where it fits and may be, and
 * otherwise in the scratch. Working back from the output, each tries to lie where the next does. */
#include "src/base/util.h"
#include "src/plan/rewrite/ops.h"
#include "src/plan/schedule/route.h"

#include <math.h>

enum { SCRATCH_ALIGNMENT = 256, BINDING_SLACK = 256 };
static const uint64_t MOST_LINES = UINT64_C(1) << 31;
static const uint64_t SMALL_SCRATCH = UINT64_C(1) << 20, LARGE_SCRATCH = UINT64_C(1) << 30;

/* Until sizes are known, an array's offset is the number of its region of the scratch. */
typedef enum region { REGION_A, REGION_B, REGION_RINGS } region;

static bool share_memory(const problem *task, const array *a, const array *b)
{
    if (a->home == SLOT_SCRATCH || b->home == SLOT_SCRATCH)
        return a->home == b->home && a->offset == b->offset;
    return a->home == b->home || task->flags & SPIRFFT_IN_PLACE;
}

/* Whether steps [first, end) write each index along `dims` only over its own input. */
static bool works_in_place(const flow *f, uint32_t first, uint32_t end, dim_set dims)
{
    const step *s = &f->steps[first];
    for (uint32_t i = 0; i < s->shape.order.count; i++) {
        dim d = s->shape.order.dims[i];
        if (!(dims & dim_bit(d)) || (d == DIM_BATCH && f->plan->task->batch == 1))
            continue;
        chain_stride from = chain_follow(f, s->read, d),
                     to = chain_follow(f, f->steps[end - 1].write, d);
        if (!from.linear || !to.linear || from.reflected != to.reflected ||
            (from.bytes != to.bytes && s->shape.extents[d] > 1))
            return false;
    }
    return true;
}

static bool pass_in_place(const flow *f, const pass *p)
{
    return works_in_place(f, p->tile->first, p->tile->end, p->tile->lines);
}

static uint32_t leg_first(const leg *l)
{
    return l->passes[0].tile->first;
}

static uint32_t leg_last(const leg *l)
{
    return l->passes[l->pass_count - 1].tile->end;
}

static bool leg_in_place(const flow *f, const leg *l)
{
    return works_in_place(f, leg_first(l), leg_last(l),
                          independent_dims(f, leg_first(l), leg_last(l)));
}

/* Complex values can lie in a real array as pairs along an axis of stride 1. */
static dim pairing_axis(const problem *task, const side *host)
{
    dim found = DIM_NONE;
    bool even = task->batch == 1 || host->distance % 2 == 0;
    for (dim axis = 0; axis < task->rank; axis++) {
        if (host->lengths[axis] > 1 && host->strides[axis] == 1)
            found = axis;
        else if (host->lengths[axis] > 1)
            even &= host->strides[axis] % 2 == 0;
    }
    return even ? found : DIM_NONE;
}

static bool lay_out_in(array *a, const problem *task, const side *host, slot home)
{
    bool in_pairs = !a->real && host->packing == PACKING_REAL;
    dim paired = in_pairs ? pairing_axis(task, host) : DIM_NONE;
    int64_t element = side_element_bytes(host), room[DIM_BATCH + 1], strides[DIM_BATCH + 1];
    if (host->replaced || host->packing == PACKING_SPLIT || (in_pairs && paired == DIM_NONE) ||
        array_element_bytes(a) != element << in_pairs || a->shape.extents[DIM_PART])
        return false;
    for (dim axis = 0; axis < task->rank; axis++) {
        const spirfft_gap *gap = &host->gaps[axis];
        room[axis] = (int64_t)(gap->in_memory ? gap->start : side_stored_length(host, axis)) >>
                     (axis == paired);
        strides[axis] = (int64_t)host->strides[axis] * element << (axis == paired);
    }
    room[DIM_BATCH] = INT64_MAX;
    strides[DIM_BATCH] = (int64_t)host->distance * element;

    a->home = home;
    a->offset = 0;
    for (uint32_t i = a->shape.order.count; i-- > 0;) {
        dim d = a->shape.order.dims[i], axis = a->shape.axes[d];
        a->strides[d] = strides[axis];
        room[axis] /= a->shape.extents[d];
        if (room[axis] == 0)
            return false;
        strides[axis] *= d == DIM_BATCH ? 1 : a->shape.extents[d];
    }
    return true;
}

/* Homes are numbered: the output, the input, and the two regions of the scratch. */
static bool move_to(flow *f, uint32_t which, uint32_t home)
{
    const problem *task = f->plan->task;
    array *a = &f->arrays[which];
    if (home == 0)
        return lay_out_in(a, task, &task->output, SLOT_OUTPUT);
    if (home == 1)
        return task->flags & (SPIRFFT_IN_PLACE | SPIRFFT_DESTROY_INPUT) &&
               lay_out_in(a, task, &task->input, SLOT_INPUT);
    a->home = SLOT_SCRATCH;
    a->offset = home - 2;
    array_pack(a, 0);
    return true;
}

static bool leg_is_safe(const flow *f, const leg *l)
{
    return !share_memory(f->plan->task, &f->arrays[leg_first(l)], &f->arrays[leg_last(l)]) ||
           leg_in_place(f, l);
}

static void place_between_legs(route *r)
{
    for (uint32_t i = r->leg_count; i-- > 1;)
        for (uint32_t home = 0;; home++)
            if (move_to(r->flow, leg_first(&r->legs[i]), home) &&
                leg_is_safe(r->flow, &r->legs[i]) && (i > 1 || leg_is_safe(r->flow, &r->legs[0])))
                break;
}

static bool relay_in_target(flow *f, const leg *l)
{
    const array *source = &f->arrays[leg_first(l)], *target = &f->arrays[leg_last(l)];
    uint32_t home =
        target->home == SLOT_SCRATCH ? 2 + (uint32_t)target->offset : target->home == SLOT_INPUT;
    for (uint32_t i = l->pass_count; i-- > 1;)
        if (!move_to(f, l->passes[i].tile->first, home) || !pass_in_place(f, &l->passes[i]))
            return false;
    return !share_memory(f->plan->task, source, target) || pass_in_place(f, &l->passes[0]);
}

/* A ring holds only the slabs in flight. Where they are strips, their lines stay the fastest. */
static int64_t make_ring(array *a, const leg *l)
{
    dim_set shared = leg_shared_dims(l);
    array ring = *a;
    dim_list *order = &ring.shape.order;
    bool is_strip = shared & dim_bit(order->dims[order->count - 1]);
    shape_replace(&ring.shape, DIM_BATCH, (dim[]){DIM_RING_SLAB, DIM_RING_LINE}, is_strip ? 1 : 2);
    if (is_strip)
        order->dims[order->count++] = DIM_RING_LINE;
    ring.shape.extents[DIM_RING_SLAB] = l->ring_slabs;
    ring.shape.extents[DIM_RING_LINE] = l->slab_lines;
    int64_t bytes = array_pack(&ring, shared);
    ring.shape = a->shape;
    ring.home = SLOT_SCRATCH;
    *a = ring;
    return bytes;
}

/* Returns the bytes of the leg's rings, whose offsets follow REGION_RINGS. */
static uint64_t place_within_leg(flow *f, leg *l)
{
    if (l->pass_count == 1 || relay_in_target(f, l))
        return 0;
    /* A slot is reused only after the last pass has begun on every tile of the slab before. */
    double lag = leg_lag_slabs(f->plan, l) * (l->pass_count - 1);
    l->ring_slabs = (uint32_t)ceil(MAX(lag + 1, lag * f->plan->machine->relay_ring_lags));
    uint64_t total = 0;
    for (uint32_t i = 1; i < l->pass_count; i++) {
        array *a = &f->arrays[l->passes[i].tile->first];
        uint64_t bytes = round_up((uint64_t)make_ring(a, l), SCRATCH_ALIGNMENT);
        a->offset = REGION_RINGS;
        if (i > 1 && pass_in_place(f, &l->passes[i - 1]) &&
            a->strides[DIM_RING_SLAB] ==
                f->arrays[l->passes[i - 1].tile->first].strides[DIM_RING_SLAB] &&
            a->strides[DIM_RING_LINE] ==
                f->arrays[l->passes[i - 1].tile->first].strides[DIM_RING_LINE])
            continue;
        a->offset += (int64_t)total;
        total += bytes;
    }
    return total;
}

static uint64_t items_within(footprint side, uint64_t bytes)
{
    if (side.item_span > bytes)
        return 0;
    return side.item_span && side.distance ? 1 + (bytes - side.item_span) / side.distance
                                           : UINT64_MAX;
}

static uint64_t items_by_groups(const route *r, const leg *l)
{
    uint64_t groups = r->flow->plan->device->max_groups, most = UINT64_MAX;
    for (uint32_t i = 0; i < l->pass_count; i++) {
        const tile *t = l->passes[i].tile;
        uint64_t lines =
            MIN(MOST_LINES, saturating_mul(groups * groups, l->passes[i].schedule.lines));
        if (l->pass_count > 1) /* its passes share one dispatch */
            lines /= 8;
        most = MIN(most, lines / (uint64_t)shape_size(&r->flow->steps[t->first].shape,
                                                      t->lines & ~dim_bit(DIM_BATCH)));
    }
    return most;
}

/* The scratch is kept below the data's size by taking the batch in rounds. */
static uint64_t choose_round(const route *r, uint64_t item_scratch, uint64_t fixed_scratch)
{
    const planner *plan = r->flow->plan;
    const problem *task = plan->task;
    footprint in = side_footprint(&task->input, task->rank, task->batch);
    footprint out = side_footprint(&task->output, task->rank, task->batch);
    uint64_t reach = plan->device->max_buffer_bytes, items = task->batch;
    if (saturating_add(item_scratch, fixed_scratch) > reach ||
        MAX(in.item_span, out.item_span) > reach)
        arena_fail(
            plan->memory, SPIRFFT_ERROR_TOO_LARGE,
            "shape needs a buffer of %llu bytes for one transform, and the device can reach %llu",
            (unsigned long long)MAX(item_scratch, MAX(in.item_span, out.item_span)),
            (unsigned long long)reach);
    if (!(plan->device->features & SPIRFFT_FEATURE_ADDRESSES))
        items = MIN(items, MAX(1, MIN(items_within(in, reach - BINDING_SLACK),
                                      items_within(out, reach - BINDING_SLACK))));
    if (item_scratch) {
        uint64_t data = saturating_mul(task->batch, MAX(in.item_span, out.item_span));
        uint64_t allowed = MIN(MIN(MAX(data, SMALL_SCRATCH), LARGE_SCRATCH), reach);
        items = MIN(items, MAX(1, (allowed - MIN(allowed, fixed_scratch)) / item_scratch));
    }
    for (uint32_t i = 0; i < r->leg_count; i++)
        items = MIN(items, items_by_groups(r, &r->legs[i]));
    if (items == 0)
        arena_fail(plan->memory, SPIRFFT_ERROR_TOO_LARGE,
                   "shape needs more workgroups for one transform than a dispatch can hold");
    return divide_up(task->batch, divide_up(task->batch, items));
}

uint64_t leg_counter_bytes(const route *r, const leg *l)
{
    if (l->pass_count == 1)
        return 0;
    line_total lines = leg_line_total(r, l);
    uint64_t slabs = divide_up((uint64_t)lines.per_item * r->round_items + (uint64_t)lines.fixed,
                               (uint64_t)l->slab_lines);
    return round_up(4 * (RELAY_FIRST_COUNTER + slabs * l->pass_count), SCRATCH_ALIGNMENT);
}

/* The counters take a power of two, so that most batch counts share their kernels. */
static uint64_t counter_room(const route *r)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < r->leg_count; i++)
        bytes = MAX(bytes, leg_counter_bytes(r, &r->legs[i]));
    return bytes ? UINT64_C(1) << MAX(16, ceil_log2((int64_t)bytes)) : 0;
}

static bool in_scratch_between_passes(const route *r, uint32_t which)
{
    for (uint32_t i = 0; i < r->leg_count; i++)
        for (uint32_t j = 0; j < r->legs[i].pass_count; j++)
            if (r->legs[i].passes[j].tile->first == which)
                return r->flow->arrays[which].home == SLOT_SCRATCH;
    return false;
}

/* The scratch holds counters, rings, and the two regions, in that order. */
static void lay_out_scratch(route *r, uint64_t ring_bytes)
{
    flow *f = r->flow;
    uint64_t item_bytes[2] = {0, 0};
    for (uint32_t i = 1; i < f->step_count; i++)
        if (in_scratch_between_passes(r, i) && f->arrays[i].offset < REGION_RINGS)
            item_bytes[f->arrays[i].offset] =
                MAX(item_bytes[f->arrays[i].offset], (uint64_t)f->arrays[i].strides[DIM_BATCH]);
    r->round_items = choose_round(r, item_bytes[0] + item_bytes[1], 0);
    uint64_t counters = counter_room(r), fixed = counters + ring_bytes;
    if (fixed)
        r->round_items = choose_round(r, item_bytes[0] + item_bytes[1], fixed);

    uint64_t first_bytes = item_bytes[0] * r->round_items;
    uint64_t starts[] = {fixed, fixed + (item_bytes[1] ? round_up(first_bytes, 32) : first_bytes)};
    r->scratch_bytes = round_up(starts[1] + item_bytes[1] * r->round_items, 4);
    for (uint32_t i = 1; i < f->step_count; i++) {
        int64_t *offset = &f->arrays[i].offset;
        if (in_scratch_between_passes(r, i))
            *offset = *offset < REGION_RINGS ? (int64_t)starts[*offset]
                                             : *offset - REGION_RINGS + (int64_t)counters;
    }
}

/* Whether a plan made for two arrays also works on one. */
static bool happens_to_run_in_place(const route *r)
{
    const flow *f = r->flow;
    const leg *first = &r->legs[0];
    for (uint32_t i = 1; i < f->step_count; i++)
        if (f->arrays[i].home == SLOT_INPUT)
            return false;
    if (f->arrays[leg_last(first)].home == SLOT_SCRATCH)
        return true;
    return first->ring_slabs ? leg_in_place(f, first) : pass_in_place(f, &first->passes[0]);
}

void route_place(route *r)
{
    place_between_legs(r);
    uint64_t ring_bytes = 0;
    for (uint32_t i = 0; i < r->leg_count; i++) {
        uint64_t own = place_within_leg(r->flow, &r->legs[i]);
        ring_bytes = MAX(ring_bytes, own);
    }
    r->runs_in_place = r->flow->plan->task->flags & SPIRFFT_IN_PLACE
                           ? leg_is_safe(r->flow, &r->legs[0])
                           : happens_to_run_in_place(r);
    lay_out_scratch(r, ring_bytes);
}
