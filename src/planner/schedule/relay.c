/* A relay is several passes in one dispatch, so that the data cross memory once.
 *
 * The data are cut into slabs that no pass mixes with each other, such as the items of a batch or
 * the planes of a volume. Each pass follows the one before by a *lag*: far enough behind that its
 * slab is complete and it seldom waits, and near enough that the slab is still in the last-level
 * cache. Where the passes cannot work in the output, the slabs in flight lie in a *ring*.
 *
 *     slabs     0   1   2   3   4   5   6   7
 *     pass 0  done done done done [running]
 *     pass 1  done [running]<- lag ->
 *
 * This file chooses and prices relays. shaders/kernel/relay.glsl does the waiting. */
#include "base/util.h"
#include "src/planner/schedule/scratch.h"

#include <math.h>

dim_set dispatch_shared_dims(const dispatch_plan *plan)
{
    dim_set dims = 0;
    for (uint32_t i = 0; i < plan->shared.count; i++)
        dims |= dim_bit(plan->shared.dims[i]);
    return dims;
}

int64_t dispatch_own_lines(const flow *f, const dispatch_plan *plan, uint32_t which)
{
    const tile *t = plan->passes[which].tile;
    return shape_size(&f->steps[t->first].shape, t->lines & ~dispatch_shared_dims(plan));
}

int64_t dispatch_slab_tiles(const flow *f, const dispatch_plan *plan, uint32_t which)
{
    return (int64_t)divide_up((uint64_t)(plan->slab_lines * dispatch_own_lines(f, plan, which)),
                              plan->passes[which].schedule.lines);
}

double dispatch_lag_slabs(const planner *planner, const dispatch_plan *plan)
{
    return 1 +
           planner->profile->relay_margin_bytes / (plan->pass_count - 1) / (double)plan->slab_bytes;
}

/* A place in the ring is reused only after the last pass has begun on every tile that reads it. */
uint32_t dispatch_ring_slabs(const planner *planner, const dispatch_plan *plan)
{
    double lag = dispatch_lag_slabs(planner, plan) * (plan->pass_count - 1);
    return (uint32_t)ceil(MAX(lag + 1, lag * planner->profile->relay_ring_lags));
}

line_total dispatch_line_total(const route *r, const dispatch_plan *plan)
{
    const shape *s = &r->flow->steps[plan->passes[0].tile->first].shape;
    int64_t inner = shape_size(s, dispatch_shared_dims(plan) & ~dim_bit(DIM_BATCH));
    if (r->flow->planner->task->batch > 1 && plan->shared.dims[plan->shared.count - 1] == DIM_BATCH)
        return (line_total){.per_item = inner};
    return (line_total){.fixed = inner * (int64_t)r->chunk_items};
}

/* Where a pass takes columns along a shared dim, a slab is a strip at least as wide as its tiles.
 * Returns the strip's width in bytes, or 0. */
static int64_t size_slabs(const flow *f, dispatch_plan *plan)
{
    const profile *device = f->planner->profile;
    dim_set shared = dispatch_shared_dims(plan);
    int64_t line_bytes = 0, strip_pitch = 0;
    plan->slab_lines = 1;
    for (uint32_t i = 0; i < plan->pass_count; i++) {
        const tile *t = plan->passes[i].tile;
        const array *a = &f->arrays[t->first];
        if (i > 0)
            line_bytes = MAX(line_bytes, shape_size(&a->shape, ~shared) * array_element_bytes(a));
        if (shared & dim_bit(t->line_order.dims[0])) {
            plan->slab_lines = MAX(plan->slab_lines, plan->passes[i].schedule.lines);
            strip_pitch = MAX(strip_pitch, t->load.across ? t->load.element_bytes : 0);
        }
    }
    while ((double)(plan->slab_lines * line_bytes) < device->relay_slab_bytes ||
           (strip_pitch && (double)(plan->slab_lines * strip_pitch) < device->cache_line_bytes))
        plan->slab_lines *= 2;
    plan->slab_bytes = plan->slab_lines * line_bytes;
    return plan->slab_lines * strip_pitch;
}

static double tiles_of(const tile *t, const schedule *s)
{
    return ceil((double)t->line_count / s->lines);
}

/* One dispatch has one workgroup size, register count and size of shared memory. */
static workload widened(workload work, const workload *envelope)
{
    work.threads = MAX(work.threads, envelope->threads);
    work.held_words = MAX(work.held_words, envelope->held_words);
    work.shared_bytes = MAX(work.shared_bytes, envelope->shared_bytes);
    return work;
}

/* The share of the bytes that go to memory. Between its write and its read, a value is pushed out
 * of the cache by the lag, and by a ring, which is a third stream. */
static double memory_share(const flow *f, const dispatch_plan *plan, bool has_ring)
{
    const profile *device = f->planner->profile;
    double later = plan->pass_count - 1;
    double lag = dispatch_lag_slabs(f->planner, plan) * (double)plan->slab_bytes * later;
    double distance = lag * (has_ring ? 2 : 1);
    return (1 + MIN(1, distance / device->relay_reach_bytes) * later) / plan->pass_count;
}

/* A relay is bound by the cache, which works in whole lines. */
static double relay_pass_cycles(const profile *device, const workload *work, const setting *given)
{
    double unused =
        MAX(0, 1 - MIN(work->load.tile_run, work->store.tile_run) / device->cache_line_bytes);
    return pass_cycles(device, work, given) * (1 + device->relay_short_run_cost * unused);
}

static double relay_cycles(const flow *f, dispatch_plan *plan, bool has_ring)
{
    const profile *device = f->planner->profile;
    setting given = {.strip_bytes = (double)size_slabs(f, plan),
                     .extra_latency = device->relay_latency};
    double bytes_between = (double)plan->slab_bytes * (plan->pass_count - 1);
    if (device->relay_slabs_in_reach * bytes_between > device->relay_reach_bytes)
        return HUGE_VAL;
    if (has_ring && dispatch_ring_slabs(f->planner, plan) * bytes_between >= USUAL_SCRATCH)
        return HUGE_VAL;
    given.memory_share = memory_share(f, plan, has_ring);
    workload envelope = {0};
    for (uint32_t i = 0; i < plan->pass_count; i++) {
        envelope = widened(plan->passes[i].schedule.work, &envelope);
        given.code_instructions += plan->passes[i].schedule.work.instructions;
    }
    /* One more launch clears the counters. */
    double cycles = 2 * device->launch_cycles + device->relay_start_cycles;
    for (uint32_t i = 0; i < plan->pass_count; i++) {
        workload work = widened(plan->passes[i].schedule.work, &envelope);
        given.tiles = tiles_of(plan->passes[i].tile, &plan->passes[i].schedule);
        cycles += relay_pass_cycles(device, &work, &given);
    }
    if (has_ring)
        cycles *= 1 + device->relay_ring_cost;
    return cycles;
}

/* A lower limit leaves no room for the workgroups that fill and drain a relay. */
enum { LEAST_RELAY_GROUPS = 1024 };

static bool may_relay(const flow *f, const tile *t)
{
    const planner *planner = f->planner;
    uint32_t needed = SPIRFFT_FEATURE_WAITING | SPIRFFT_FEATURE_ADDRESSES;
    double bytes = (double)MAX(t->load.line_bytes, t->store.line_bytes) * (double)t->line_count;
    return (planner->limits.features & needed) == needed &&
           planner->profile->relay_reach_bytes > 0 &&
           planner->limits.max_groups >= LEAST_RELAY_GROUPS &&
           t->line_order.dims[t->line_order.count - 1] == DIM_BATCH &&
           bytes > planner->profile->cache_bytes && t->end - t->first < f->step_count;
}

void rate_for_relays(const flow *f, const tile *t, candidates *options)
{
    if (!may_relay(f, t))
        return;
    const profile *device = f->planner->profile;
    options->relay_cycles = ARENA_NEW(f->planner->memory, double, options->count);
    for (uint32_t i = 0; i < options->count; i++) {
        const schedule *s = &options->schedules[i];
        setting given = {tiles_of(t, s), .memory_share = device->relay_memory_share,
                         .extra_latency = device->relay_latency};
        options->relay_cycles[i] = relay_pass_cycles(device, &s->work, &given);
    }
}

/* Passes that share a dispatch share its threads and registers, so they are matched by class. The
 * classes of threads go up in powers of two. */
enum { LEAST_THREADS = 64, THREAD_CLASSES = 5, REGISTER_CLASSES = 3 };
typedef const schedule *class_leaders[THREAD_CLASSES][REGISTER_CLASSES];

/* The best schedule for each size of workgroup, within each bound on the words a thread holds. */
static void find_leaders(const profile *device, const candidates *options, class_leaders leaders)
{
    const double most_words[REGISTER_CLASSES] = {device->relay_light_words,
                                                 device->relay_medium_words, HUGE_VAL};
    for (uint32_t i = 0; i < options->count; i++) {
        const schedule *s = &options->schedules[i];
        if (s->work.threads <= LEAST_THREADS / 2.0)
            continue;
        uint32_t size = ceil_log2((int64_t)s->work.threads) - ceil_log2(LEAST_THREADS);
        for (uint32_t bound = 0; size < THREAD_CLASSES && bound < REGISTER_CLASSES; bound++) {
            const schedule **leader = &leaders[size][bound];
            if (s->work.held_words <= most_words[bound] &&
                (!*leader ||
                 options->relay_cycles[i] < options->relay_cycles[*leader - options->schedules]))
                *leader = s;
        }
    }
}

dispatch_plan relay_create(const flow *f, const tile *const *tiles,
                           const candidates *const *options, uint32_t count)
{
    dispatch_plan best = {.cycles = HUGE_VAL}, tried = {.pass_count = count};
    class_leaders leaders[MAX_RELAY] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!options[i]->relay_cycles)
            return best;
        find_leaders(f->planner->profile, options[i], leaders[i]);
    }
    dim_set shared = independent_dims(f, tiles[0]->first, tiles[count - 1]->end);
    for (uint32_t i = 0; i < tiles[0]->line_order.count; i++)
        if (shared & dim_bit(tiles[0]->line_order.dims[i]))
            tried.shared.dims[tried.shared.count++] = tiles[0]->line_order.dims[i];

    for (uint32_t i = 0; i < count; i++)
        tried.passes[i].tile = tiles[i];
    bool has_ring = relay_needs_ring(f, &tried);
    double cut = cut_cycles(f, tiles[0]->first);

    for (uint32_t size = 0; size < THREAD_CLASSES; size++) {
        for (uint32_t bound = 0; bound < REGISTER_CLASSES; bound++) {
            uint32_t found = 0;
            for (; found < count && leaders[found][size][bound]; found++)
                tried.passes[found] = (pass){tiles[found], *leaders[found][size][bound]};
            tried.cycles = found < count ? HUGE_VAL : relay_cycles(f, &tried, has_ring) + cut;
            if (tried.cycles < best.cycles)
                best = tried;
        }
    }
    return best;
}
