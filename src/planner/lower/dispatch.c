/* Puts a dispatch's passes together as one shader. */
#include "base/util.h"
#include "src/planner/flow/ops.h"
#include "src/planner/lower/lower.h"
#include "src/planner/schedule/scratch.h"

#include <math.h>

static uint32_t tickets_with(const shader *s, uint32_t beats)
{
    uint32_t tickets = 0;
    for (uint32_t i = 0; i < s->kernel_count; i++)
        tickets += (uint32_t)round_up(s->kernels[i].tiles, beats);
    return tickets;
}

/* Short beats mix the passes well, but round each pass's tiles up to a whole number a beat. */
static void set_rhythm(shader *s, double lag_slabs)
{
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < s->kernel_count; i++)
        fewest = MIN(fewest, s->kernels[i].tiles);
    s->beats_per_slab = fewest;
    for (uint32_t beats = fewest; beats > fewest / 16; beats--)
        if (tickets_with(s, beats) < tickets_with(s, s->beats_per_slab))
            s->beats_per_slab = beats;
    for (uint32_t i = 0; i < s->kernel_count; i++)
        s->kernels[i].share = (uint32_t)divide_up(s->kernels[i].tiles, s->beats_per_slab);
    s->lag_beats = (uint32_t)(lag_slabs * s->beats_per_slab);
}

static dispatch count_groups(const shader *s)
{
    uint64_t slab_groups = 1, extra = 0;
    if (s->kernel_count > 1) {
        slab_groups = tickets_with(s, s->beats_per_slab);
        extra = slab_groups +
                (uint64_t)s->lag_beats * (s->kernel_count - 1) * (slab_groups / s->beats_per_slab);
    }
    return (dispatch){
        .units_per_item = s->lines_per_item * slab_groups,
        .units_per_group = s->lines_per_slab,
        .extra_groups = extra + divide_up(s->fixed_lines, s->lines_per_slab) * slab_groups,
    };
}

static bool calls_hook(const op_class *class)
{
    return class->calls_hook;
}

/* All of a shader but its kernels. */
static shader describe_shader(const route *r, const dispatch_plan *plan)
{
    const planner *planner = r->flow->planner;
    const problem *task = planner->task;
    line_total lines = dispatch_line_total(r, plan);
    bool loads = dispatch_first(plan) == 0, stores = dispatch_end(plan) == r->flow->step_count;
    shader s = {
        .type = {.precision = task->execution,
                 .features = planner->device->features,
                 .reproducible = task->flags & SPIRFFT_REPRODUCIBLE,
                 .wide_multiply =
                     planner->device->profile && planner->device->profile->wide_multiply},
        .two_way = planner->two_way && (loads || stores),
        .late_loads = planner->type->words >= 4, /* early twiddles would crowd such values out */
        .kernel_count = plan->pass_count,
        .lines_per_item = (uint64_t)lines.per_item,
        .fixed_lines = (uint64_t)lines.fixed,
        .lines_per_slab = (uint64_t)plan->slab_lines,
        .order = dispatch_tile_order(r, plan),
        .ring_slabs = plan->ring_slabs,
        .ring_is_detour = r->detour_ring_items > 0,
        .rank = task->rank,
        .hook_buffers = task->hook_buffers,
    };
    if (steps_have(r->flow, dispatch_first(plan), dispatch_end(plan), calls_hook)) {
        s.hooks = task->hooks;
        s.spectrum_hook = task->spectrum_hook;
        s.hooks_field = task->direction == SPIRFFT_INVERSE ? "inverse_hooks" : "forward_hooks";
        s.hook_constants = task->hook_constants;
    }
    for (uint32_t i = 0; i < plan->pass_count; i++) {
        const schedule *own = &plan->passes[i].schedule;
        s.threads = MAX(s.threads, own->lines * own->line_threads);
    }
    return s;
}

static void build_kernels(shader *s, const route *r, const dispatch_plan *plan)
{
    const planner *planner = r->flow->planner;
    ENSURE(planner->memory, plan->pass_count <= MAX_RELAY);
    shared_room room = {.banks = (uint32_t)planner->profile->shared_banks,
                        .threads = s->threads,
                        .value_words = planner->type->words,
                        .most_cell_words = 4};
    for (uint32_t i = 0; i < plan->pass_count; i++)
        room.bytes = MAX(room.bytes, plan->passes[i].schedule.shared_bytes);
    room.has_short_offsets = room.bytes > planner->profile->shared_offset_bytes;
    kernel *bodies[MAX_RELAY];
    for (uint32_t i = 0; i < plan->pass_count; i++) {
        bodies[i] = lower_pass(r, plan, i, &room);
        s->kernels[i] = (struct shader_kernel){
            .body = bodies[i],
            .comment = describe_pass(r->flow, &plan->passes[i]),
            .tiles = (uint32_t)dispatch_slab_tiles(r->flow, plan, i),
        };
    }
    s->shared = arrange_shared_memory(bodies, plan->pass_count, &room);
    s->tables = list_tables(planner);
}

dispatch lower_dispatch(const route *r, const dispatch_plan *plan)
{
    const planner *planner = r->flow->planner;
    shader s = describe_shader(r, plan);
    ENSURE(planner->memory, s.threads <= planner->device->max_threads);
    build_kernels(&s, r, plan);
    if (plan->pass_count > 1)
        set_rhythm(&s, dispatch_lag_slabs(planner, plan));

    dispatch made = count_groups(&s);
    s.is_one_row = dispatch_groups(&made, r->chunk_items) <= planner->device->max_groups;
    printed_shader printed = print_shader(planner->memory, &s);
    made.glsl = printed.glsl;
    made.slots = printed.slots;
    made.declared = printed.declared;
    made.counter_bytes = dispatch_counter_bytes(r, plan);
    return made;
}
