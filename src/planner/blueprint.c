#include "src/planner/blueprint.h"

#include "base/util.h"
#include "src/planner/basis.h"
#include "src/planner/lower/lower.h"
#include "src/planner/schedule/search.h"

#include <string.h>

/* ---- Routes that can run ---- */

static void check_size(const planner *planner)
{
    const problem *task = planner->task;
    uint64_t bytes = MAX(user_array_footprint(&task->input, task->rank, 1).item_span,
                         user_array_footprint(&task->output, task->rank, 1).item_span);
    if (bytes > planner->device->memory_bytes)
        arena_fail(planner->memory, SPIRFFT_ERROR_TOO_LARGE,
                   "shape needs %llu bytes for one transform, and the device has %llu",
                   (unsigned long long)bytes, (unsigned long long)planner->device->memory_bytes);
}

/* Says whether it then does what the problem asks. A single pass that moves elements between its
 * lines cannot work in place. */
static bool place(route *r)
{
    route_place(r);
    return r->runs_in_place || !(r->flow->planner->task->flags & SPIRFFT_IN_PLACE);
}

/* What a plan may lose by the model's account, to share its kernels with those of large batches. */
static const double SHARING_ALLOWANCE = 1.03;

typedef struct borrowing {
    planner *planner;
    bool ends_in_copy;
    route found;
} borrowing;

static void borrow_saturated_route(arena *memory, void *argument)
{
    borrowing *job = argument;
    planner *saturated = ARENA_NEW(memory, planner, 1);
    *saturated = *job->planner;
    saturated->batch = saturating_batch(job->planner);
    route large = route_choose(saturated, job->ends_in_copy);
    job->found = route_described(job->planner, describe_route(&large));
}

/* Whether every pass takes several waves of workgroups through memory, as in a large batch. The
 * model would rather have a few huge tiles then, since it charges a first wave nothing for memory.
 * A relay has nothing to gain while the cache still holds a part of the data. */
static bool streams(const route *r)
{
    enum { LEAST_WAVES = 4 };
    const profile *device = r->flow->planner->profile;
    for (const dispatch_plan *plan = r->dispatches; plan < r->dispatches + r->dispatch_count;
         plan++) {
        for (uint32_t i = 0; i < plan->pass_count; i++) {
            setting given = plain_setting(device, &plan->passes[i]);
            bool is_cached =
                plan->pass_count > 1 ? given.memory_share < 1 : given.memory_share == 0;
            if (is_cached || given.tiles < LEAST_WAVES * device->units)
                return false;
        }
    }
    return true;
}

/* The cheapest route, or the one for large batches if that is nearly as good for this one. */
static route steady_route(planner *planner, bool ends_in_copy)
{
    route own = route_choose(planner, ends_in_copy);
    if (planner->batch == saturating_batch(planner))
        return own;
    borrowing job = {.planner = planner, .ends_in_copy = ends_in_copy};
    bool suits = planner_try(planner, borrow_saturated_route, &job) &&
                 (streams(&job.found) || job.found.cycles <= own.cycles * SHARING_ALLOWANCE);
    return suits ? job.found : own;
}

/* Whether it needs the copy must not depend on the device, as that could change its radices. */
static route reproducible_route(planner *planner)
{
    bool ends_in_copy = false;
    if (planner->task->flags & SPIRFFT_IN_PLACE) {
        route plain = route_choose(planner, false);
        plain = route_narrowed(&plain, false);
        ends_in_copy = !place(&plain);
    }
    route r = route_choose(planner, ends_in_copy);
    r = route_narrowed(&r, true);
    place(&r);
    return r;
}

static route cheapest_route(planner *planner)
{
    check_size(planner);
    if (planner->task->flags & SPIRFFT_REPRODUCIBLE)
        return reproducible_route(planner);
    route r = steady_route(planner, false);
    if (!place(&r)) {
        r = steady_route(planner, true);
        place(&r);
    }
    return r;
}

static route named_route(planner *planner, const char *description)
{
    check_size(planner);
    if (planner->task->flags & SPIRFFT_REPRODUCIBLE)
        arena_fail(planner->memory, SPIRFFT_ERROR_INVALID_ARGUMENT,
                   "a reproducible plan is the same everywhere, so it takes no description");
    route r = route_described(planner, description);
    if (!place(&r))
        arena_fail(planner->memory, SPIRFFT_ERROR_INVALID_ARGUMENT,
                   "the described plan cannot work in place");
    return r;
}

/* ---- Blueprints ---- */

static dispatch_estimate estimate(const route *r, const dispatch_plan *scheduled)
{
    const planner *planner = r->flow->planner;
    workload widest = {0};
    for (uint32_t i = 0; i < scheduled->pass_count; i++) {
        widest.threads = MAX(widest.threads, scheduled->passes[i].schedule.work.threads);
        widest.held_words = MAX(widest.held_words, scheduled->passes[i].schedule.work.held_words);
    }
    return (dispatch_estimate){
        .threads = widest.threads,
        .held_words = widest.held_words,
        .register_pressure = register_pressure(planner->profile, &widest),
    };
}

static program lower_route(const route *r)
{
    const planner *planner = r->flow->planner;
    const problem *task = planner->task;
    program made = {
        .execution = task->execution,
        .description = describe_route(r),
        .dispatches = ARENA_NEW(planner->memory, dispatch, r->dispatch_count),
        .estimates = ARENA_NEW(planner->memory, dispatch_estimate, r->dispatch_count),
        .seconds = ARENA_NEW(planner->memory, double, r->dispatch_count),
        .dispatch_count = r->dispatch_count,
        .batch = task->batch,
        .chunk_items = r->chunk_items,
        .detour_items = r->detour_items,
        .detour_held_items = r->detour_ring_items ? r->detour_ring_items : r->detour_items,
        .input = user_array_footprint(&task->input, task->rank, task->batch),
        .output = user_array_footprint(&task->output, task->rank, task->batch),
        .scratch_bytes = r->scratch_bytes,
        .filter_bytes = (uint64_t)r->flow->filter.strides[DIM_BATCH] * task->filter_count,
        .allows_in_place =
            task->direction != SPIRFFT_PREPARE_FILTER && problem_allows_in_place(task),
    };
    made.runs_in_place = made.allows_in_place && r->runs_in_place;
    for (uint32_t i = 0; i < r->dispatch_count; i++) {
        made.dispatches[i] = lower_dispatch(r, &r->dispatches[i]);
        made.estimates[i] = estimate(r, &r->dispatches[i]);
        made.seconds[i] = dispatch_seconds(planner, &r->dispatches[i], r->chunk_items);
        made.passes += r->dispatches[i].pass_count;
    }
    return made;
}

typedef struct drafting {
    const problem *problems;
    uint32_t count;
    const device_limits *limits;
    const char *descriptions[2];
    blueprint *result;
} drafting;

static bool same_description(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void draft(arena *memory, void *argument)
{
    const drafting *job = argument;
    blueprint *result = job->result;
    result->tables = ARENA_NEW(memory, table_set, 1);
    text explanation = {.memory = memory};
    factorization filter_order = {0}; /* a convolution comes before the program for its filter */
    for (uint32_t i = 0; i < job->count; i++) {
        planner *planner = planner_create(memory, job->problems, job->count, i, job->limits);
        planner->tables = result->tables;
        planner->filter_order = filter_order;
        const char *wanted = job->descriptions[i];
        program *made = &result->programs[result->program_count++];
        if (i > 0 && planner->two_way && same_description(wanted, job->descriptions[0])) {
            *made = result->programs[0];
            text_printf(&explanation, "inverse: the same kernels\n");
        } else {
            route r = wanted ? named_route(planner, wanted) : cheapest_route(planner);
            *made = lower_route(&r);
            explain_route(&explanation, &r);
            text_printf(&explanation, "  plan: %s\n", made->description);
            filter_order = r.flow->filter_order;
        }
        made->direction = planner->task->direction;
    }
    result->table_bytes = (uint64_t)result->tables->bytes;
    result->explanation = explanation.chars;
    if (result->table_bytes > job->limits->max_buffer_bytes)
        arena_fail(memory, SPIRFFT_ERROR_TOO_LARGE,
                   "shape needs %llu bytes of tables, and the device can reach %llu",
                   (unsigned long long)result->table_bytes,
                   (unsigned long long)job->limits->max_buffer_bytes);
}

spirfft_status blueprint_create(const problem *problems, uint32_t count,
                                const device_limits *limits, const char *const descriptions[2],
                                blueprint *result, spirfft_error *error)
{
    *result = (blueprint){0};
    drafting job = {.problems = problems, .count = count, .limits = limits, .result = result};
    for (uint32_t i = 0; descriptions && i < count; i++)
        job.descriptions[i] = descriptions[i];
    return arena_run(&result->memory, draft, &job, error);
}

typedef struct filling {
    const table_set *tables;
    void *bytes;
} filling;

static void fill(arena *memory, void *argument)
{
    const filling *job = argument;
    table_set_fill(memory, job->tables, job->bytes);
}

spirfft_status blueprint_fill_tables(const blueprint *design, void *tables, spirfft_error *error)
{
    arena memory = {0};
    spirfft_status status = arena_run(&memory, fill, &(filling){design->tables, tables}, error);
    arena_free(&memory);
    return status;
}

void blueprint_free(blueprint *design)
{
    arena_free(&design->memory);
    *design = (blueprint){0};
}

/* ---- Candidates ---- */

typedef struct listing {
    const problem *problems;
    uint32_t count, index;
    const device_limits *limits;
    uint32_t most;
    const char **descriptions;
    uint32_t found;
} listing;

static void list_candidates(arena *memory, void *argument)
{
    listing *job = argument;
    planner *planner = planner_create(memory, job->problems, job->count, job->index, job->limits);
    route best = cheapest_route(planner);
    route_list list = route_runners_up(&best, job->most);
    job->descriptions = ARENA_NEW(memory, const char *, list.count);
    for (; job->found < list.count; job->found++)
        job->descriptions[job->found] = describe_route(&list.routes[job->found]);
}

spirfft_status blueprint_candidates(arena *memory, const problem *problems, uint32_t count,
                                    uint32_t index, const device_limits *limits, uint32_t most,
                                    description_list *result, spirfft_error *error)
{
    listing job = {
        .problems = problems, .count = count, .index = index, .limits = limits, .most = most};
    TRY(arena_run(memory, list_candidates, &job, error));
    *result = (description_list){.of = job.descriptions, .count = job.found};
    return SPIRFFT_OK;
}

static void check_description(arena *memory, void *argument)
{
    const listing *job = argument;
    named_route(planner_create(memory, job->problems, job->count, job->index, job->limits),
                job->descriptions[0]);
}

spirfft_status blueprint_check(const problem *problems, uint32_t count, uint32_t index,
                               const device_limits *limits, const char *description,
                               spirfft_error *error)
{
    listing job = {.problems = problems,
                   .count = count,
                   .index = index,
                   .limits = limits,
                   .descriptions = &description};
    arena memory = {0};
    spirfft_status status = arena_run(&memory, check_description, &job, error);
    arena_free(&memory);
    return status;
}
