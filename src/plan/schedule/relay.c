/* Passes that share a dispatch, so that the data cross memory once. See codegen/shader.h. */
#include "src/base/util.h"
#include "src/plan/schedule/route.h"

#include <math.h>

enum { LEAST_SLAB_BYTES = 256 << 10 };

dim_set leg_shared_dims(const leg *l)
{
    dim_set dims = 0;
    for (uint32_t i = 0; i < l->shared.count; i++)
        dims |= dim_bit(l->shared.dims[i]);
    return dims;
}

int64_t leg_own_lines(const flow *f, const leg *l, uint32_t which)
{
    const tile *t = l->passes[which].tile;
    return shape_size(&f->steps[t->first].shape, t->lines & ~leg_shared_dims(l));
}

int64_t leg_slab_tiles(const flow *f, const leg *l, uint32_t which)
{
    return (int64_t)divide_up((uint64_t)(l->slab_lines * leg_own_lines(f, l, which)),
                              l->passes[which].schedule.lines);
}

double leg_lag_slabs(const planner *plan, const leg *l)
{
    return 1 + plan->machine->relay_margin_bytes / (l->pass_count - 1) / (double)l->slab_bytes;
}

line_total leg_line_total(const route *r, const leg *l)
{
    const shape *s = &r->flow->steps[l->passes[0].tile->first].shape;
    int64_t inner = shape_size(s, leg_shared_dims(l) & ~dim_bit(DIM_BATCH));
    if (r->flow->plan->task->batch > 1 && l->shared.dims[l->shared.count - 1] == DIM_BATCH)
        return (line_total){.per_item = inner};
    return (line_total){.fixed = inner * (int64_t)r->round_items};
}

/* Where a pass takes columns along a shared dim, a slab is a strip as wide as its tiles. */
static void size_slabs(const flow *f, leg *l)
{
    dim_set shared = leg_shared_dims(l);
    int64_t line_bytes = 0;
    l->slab_lines = 1;
    for (uint32_t i = 0; i < l->pass_count; i++) {
        const tile *t = l->passes[i].tile;
        const array *a = &f->arrays[t->first];
        if (i > 0)
            line_bytes = MAX(line_bytes, shape_size(&a->shape, ~shared) * array_element_bytes(a));
        if (shared & dim_bit(t->line_order.dims[0]))
            l->slab_lines = MAX(l->slab_lines, l->passes[i].schedule.lines);
    }
    while (l->slab_lines * line_bytes < LEAST_SLAB_BYTES)
        l->slab_lines *= 2;
    l->slab_bytes = l->slab_lines * line_bytes;
}

static double tiles_of(const pass *p)
{
    return ceil((double)p->tile->line_count / p->schedule.lines);
}

/* One dispatch has one workgroup size, register count and window. */
static workload widened(workload work, const workload *envelope)
{
    work.threads = MAX(work.threads, envelope->threads);
    work.registers = MAX(work.registers, envelope->registers);
    work.window_bytes = MAX(work.window_bytes, envelope->window_bytes);
    return work;
}

static double relay_cycles(const flow *f, leg *l)
{
    const machine *m = f->plan->machine;
    size_slabs(f, l);
    double distance = leg_lag_slabs(f->plan, l) * (double)l->slab_bytes * (l->pass_count - 1);
    double missed = (distance - m->relay_near_bytes) / (m->relay_far_bytes - m->relay_near_bytes);
    if (missed >= 1)
        return HUGE_VAL;
    workload envelope = {0};
    for (uint32_t i = 0; i < l->pass_count; i++)
        envelope = widened(l->passes[i].schedule.work, &envelope);
    double share = (1 + MAX(0, missed) * (l->pass_count - 1)) / l->pass_count, cycles = 0;
    for (uint32_t i = 0; i < l->pass_count; i++) {
        workload work = widened(l->passes[i].schedule.work, &envelope);
        cycles += pass_cycles(f->plan, &work, tiles_of(&l->passes[i]), share, m->relay_latency);
    }
    return cycles + 3 * m->launch_cycles;
}

static bool pick_within(const flow *f, pass *p, const candidates *options, const workload *envelope,
                        double share)
{
    double best = HUGE_VAL;
    for (uint32_t i = 0; i < options->count; i++) {
        pass tried = {p->tile, options->schedules[i]};
        const workload *work = &tried.schedule.work;
        if (work->threads > envelope->threads || 2 * work->threads <= envelope->threads ||
            work->registers > envelope->registers)
            continue;
        workload wide_work = widened(*work, &(workload){.threads = envelope->threads});
        double cycles =
            variant_noise(f->plan, i) * pass_cycles(f->plan, &wide_work, tiles_of(&tried), share,
                                                    f->plan->machine->relay_latency);
        if (cycles < best) {
            best = cycles;
            *p = tried;
        }
    }
    return best < HUGE_VAL;
}

static bool may_relay(const flow *f, const tile *const *tiles, uint32_t count)
{
    const planner *plan = f->plan;
    uint32_t needed = SPIRFFT_FEATURE_WAITING | SPIRFFT_FEATURE_ADDRESSES;
    bool batch_is_slowest = true;
    for (uint32_t i = 0; i < count; i++)
        batch_is_slowest &= tiles[i]->line_order.dims[tiles[i]->line_order.count - 1] == DIM_BATCH;
    double bytes = (double)tiles[0]->store.line_bytes * (double)tiles[0]->line_count;
    return (plan->limits.features & needed) == needed && plan->machine->relay_far_bytes > 0 &&
           batch_is_slowest && bytes > plan->machine->relay_far_bytes;
}

leg relay_create(const flow *f, const tile *const *tiles, const candidates *const *options,
                 uint32_t count)
{
    leg best = {.cycles = HUGE_VAL}, tried = {.pass_count = count};
    if (!may_relay(f, tiles, count))
        return best;
    dim_set shared = independent_dims(f, tiles[0]->first, tiles[count - 1]->end);
    for (uint32_t i = 0; i < tiles[0]->line_order.count; i++)
        if (shared & dim_bit(tiles[0]->line_order.dims[i]))
            tried.shared.dims[tried.shared.count++] = tiles[0]->line_order.dims[i];

    static const double register_limits[] = {48, 64, 96, 128, 168};
    for (uint32_t threads = 64; threads <= f->plan->limits.max_threads; threads *= 2) {
        for (size_t i = 0; i < COUNT_OF(register_limits); i++) {
            workload envelope = {.threads = threads, .registers = register_limits[i]};
            bool complete = true;
            for (uint32_t j = 0; j < count && complete; j++) {
                tried.passes[j].tile = tiles[j];
                complete = pick_within(f, &tried.passes[j], options[j], &envelope, 1.0 / count);
            }
            tried.cycles =
                complete ? relay_cycles(f, &tried) * variant_noise(f->plan, threads + i) : HUGE_VAL;
            if (tried.cycles < best.cycles)
                best = tried;
        }
    }
    return best;
}
