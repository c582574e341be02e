/* The search. For one flow it is a shortest path: the arrays between steps are the nodes, and every
 * dispatch that can take the data from one to another is an edge. Over the flows that the rewrites
 * offer, it improves one choice at a time. */
#include "src/planner/schedule/search.h"

#include "base/util.h"
#include "src/planner/rewrite/rewrites.h"

#include <math.h>

/* ---- The price of a dispatch ---- */

/* Chunks can cut up a batch but not an item, so tiles too many for one dispatch are a last resort,
 * which placement refuses. */
static const double LAST_RESORT = 1e6;

static bool has_too_many_tiles(const flow *f, const tile *t, const schedule *s)
{
    double groups = f->planner->limits.max_groups;
    double lines = (double)shape_size(&f->steps[t->first].shape, t->lines & ~dim_bit(DIM_BATCH));
    return groups > 0 && lines > groups * groups * s->lines;
}

/* The share of so many bytes that the cache has lost by the time that they are wanted again. */
static double share_past_cache(const profile *device, double bytes)
{
    double excess = bytes - device->cache_bytes, fade = device->cache_fade * device->cache_bytes;
    if (excess <= 0)
        return 0;
    return excess < fade ? excess / fade : 1;
}

setting plain_setting(const profile *device, const pass *p)
{
    const tile *t = p->tile;
    double bytes = (double)(t->load.line_bytes + t->store.line_bytes) * (double)t->line_count;
    return (setting){.tiles = ceil((double)t->line_count / p->schedule.lines),
                     .memory_share = share_past_cache(device, bytes)};
}

static double plain_cycles(const flow *f, const pass *p)
{
    const profile *device = f->planner->profile;
    setting given = plain_setting(device, p);
    double cycles = device->launch_cycles + pass_cycles(device, &p->schedule.work, &given);
    return has_too_many_tiles(f, p->tile, &p->schedule) ? cycles * LAST_RESORT : cycles;
}

static dispatch_plan plain_dispatch(const flow *f, const pass *p)
{
    return (dispatch_plan){.pass_count = 1,
                           .passes = {*p},
                           .shared = p->tile->line_order,
                           .slab_lines = p->schedule.lines,
                           .cycles = plain_cycles(f, p) + cut_cycles(f, p->tile->first)};
}

dispatch_plan dispatch_of(const flow *f, const pass *passes, uint32_t count)
{
    pass counted[MAX_RELAY];
    candidates only[MAX_RELAY];
    const candidates *options[MAX_RELAY];
    const tile *tiles[MAX_RELAY];
    for (uint32_t i = 0; i < count; i++) {
        counted[i] = passes[i];
        count_work(f, counted[i].tile, &counted[i].schedule);
        if (count == 1)
            return plain_dispatch(f, &counted[0]);
        only[i] = (candidates){.schedules = &counted[i].schedule, .count = 1};
        rate_for_relays(f, counted[i].tile, &only[i]);
        tiles[i] = counted[i].tile;
        options[i] = &only[i];
    }
    return relay_create(f, tiles, options, count);
}

/* Its cycles are for planner.batch items. */
double dispatch_seconds(const planner *planner, const dispatch_plan *scheduled, uint64_t items)
{
    const profile *device = planner->profile;
    double working = scheduled->cycles - device->launch_cycles;
    double cycles = device->launch_cycles + working * (double)items / (double)planner->batch;
    return cycles / (device->clock_mhz * 1e6);
}

/* ---- The edges ---- */

/* Some steps as a pass. The tile is NULL if they cannot be one. */
typedef struct stretch {
    const tile *tile;
    candidates options;
} stretch;

typedef struct search {
    const flow *flow;
    uint32_t breadth;
    stretch (*stretches)[MAX_TILE_STEPS]; /* [first][steps - 1] */
    dispatch_graph graph;

    /* The passes of the dispatch that is being put together. */
    const tile *tiles[MAX_RELAY];
    const candidates *options[MAX_RELAY];
} search;

static void add_edge(search *s, const dispatch_plan *edge)
{
    *ARENA_APPEND(s->flow->planner->memory, s->graph.edges, s->graph.edge_count) = *edge;
}

/* Gives the index of the least of `cycles`, and strikes it out. Gives `count` if none is left. */
static uint32_t take_cheapest(double *cycles, uint32_t count)
{
    uint32_t cheapest = count;
    for (uint32_t i = 0; i < count; i++)
        if (cycles[i] < (cheapest < count ? cycles[cheapest] : HUGE_VAL))
            cheapest = i;
    if (cheapest < count)
        cycles[cheapest] = HUGE_VAL;
    return cheapest;
}

static void add_plain_edges(search *s, const stretch *part)
{
    const candidates *options = &part->options;
    double *cycles = ARENA_NEW(s->flow->planner->memory, double, options->count);
    for (uint32_t i = 0; i < options->count; i++)
        cycles[i] = plain_cycles(s->flow, &(pass){part->tile, options->schedules[i]});
    for (uint32_t n = 0; n < MIN(s->breadth, options->count); n++) {
        uint32_t next = take_cheapest(cycles, options->count);
        if (next == options->count)
            return;
        dispatch_plan edge = plain_dispatch(s->flow, &(pass){part->tile, options->schedules[next]});
        add_edge(s, &edge);
    }
}

/* Holds one pass of a relay to each of its best schedules in turn, and lets the others suit it. */
static void add_relay_variations(search *s, uint32_t pass_count, uint32_t which)
{
    const candidates *all = s->options[which];
    double *cycles = ARENA_NEW(s->flow->planner->memory, double, all->count);
    for (uint32_t i = 0; i < all->count; i++)
        cycles[i] = all->relay_cycles[i];
    for (uint32_t n = 0; n < s->breadth / pass_count; n++) {
        uint32_t next = take_cheapest(cycles, all->count);
        if (next == all->count)
            break;
        candidates one = {.schedules = &all->schedules[next],
                          .relay_cycles = &all->relay_cycles[next],
                          .count = 1};
        s->options[which] = &one;
        dispatch_plan edge = relay_create(s->flow, s->tiles, s->options, pass_count);
        if (edge.cycles < HUGE_VAL)
            add_edge(s, &edge);
    }
    s->options[which] = all;
}

static bool add_relay_edges(search *s, uint32_t pass_count)
{
    dispatch_plan best = relay_create(s->flow, s->tiles, s->options, pass_count);
    if (best.cycles == HUGE_VAL)
        return false;
    add_edge(s, &best);
    for (uint32_t i = 0; i < pass_count && s->breadth > 1; i++)
        add_relay_variations(s, pass_count, i);
    return true;
}

/* Adds every dispatch that begins with the first `given` of s->tiles, which end at step `from`. */
static void add_edges(search *s, uint32_t from, uint32_t given)
{
    const flow *f = s->flow;
    for (uint32_t steps = 1; steps <= MAX_TILE_STEPS && from + steps <= f->step_count; steps++) {
        const stretch *part = &s->stretches[from][steps - 1];
        if (!part->tile)
            continue;
        s->tiles[given] = part->tile;
        s->options[given] = &part->options;
        bool does_all = s->tiles[0]->first == 0 && part->tile->end == f->step_count;
        if (does_all && f->choices.ends_in_copy) /* the copy is there to make a second dispatch */
            continue;
        if (given == 0)
            add_plain_edges(s, part);
        else if (!add_relay_edges(s, given + 1))
            continue;
        /* Emulated types wait for no memory, and their passes are slow enough to compile apart. */
        if (given + 1 < MAX_RELAY && !f->planner->model->bulky)
            add_edges(s, part->tile->end, given + 1);
    }
}

static void find_stretches(search *s, uint32_t first)
{
    const flow *f = s->flow;
    for (uint32_t steps = 1; steps <= MAX_TILE_STEPS && first + steps <= f->step_count; steps++) {
        stretch *part = &s->stretches[first][steps - 1];
        part->tile = tile_create(f, first, first + steps);
        if (part->tile) {
            part->options = tile_candidates(f, part->tile);
            rate_for_relays(f, part->tile, &part->options);
        }
    }
}

/* ---- The shortest path ---- */

static way *unreached_ways(const flow *f)
{
    way *ways = ARENA_NEW(f->planner->memory, way, f->step_count + 1);
    for (uint32_t i = 0; i <= f->step_count; i++)
        ways[i].cycles = HUGE_VAL;
    return ways;
}

static void relax(way *known, const dispatch_plan *edge, const way *rest)
{
    if (edge->cycles + rest->cycles < known->cycles)
        *known = (way){.edge = edge, .cycles = edge->cycles + rest->cycles};
}

/* The edges are in order of falling first step, so one sweep in each direction is enough. */
static void find_ways(dispatch_graph *graph)
{
    graph->to_output = unreached_ways(graph->flow);
    graph->to_output[graph->flow->step_count].cycles = 0;
    for (uint32_t i = 0; i < graph->edge_count; i++) {
        const dispatch_plan *edge = &graph->edges[i];
        relax(&graph->to_output[dispatch_first(edge)], edge, &graph->to_output[dispatch_end(edge)]);
    }
    graph->from_input = unreached_ways(graph->flow);
    graph->from_input[0].cycles = 0;
    for (uint32_t i = graph->edge_count; i-- > 0;) {
        const dispatch_plan *edge = &graph->edges[i];
        relax(&graph->from_input[dispatch_end(edge)], edge,
              &graph->from_input[dispatch_first(edge)]);
    }
}

dispatch_graph graph_create(flow *f, uint32_t breadth)
{
    search s = {.flow = f, .breadth = breadth, .graph = {.flow = f}};
    s.stretches = arena_alloc(f->planner->memory, f->step_count, sizeof *s.stretches);
    for (uint32_t first = f->step_count; first-- > 0;) {
        find_stretches(&s, first);
        add_edges(&s, first, 0);
    }
    find_ways(&s.graph);
    return s.graph;
}

void route_append(route *r, const dispatch_plan *next)
{
    *ARENA_APPEND(r->flow->planner->memory, r->dispatches, r->dispatch_count) = *next;
    r->cycles += next->cycles;
}

double route_seconds(const route *r)
{
    double seconds = 0;
    for (uint32_t i = 0; i < r->dispatch_count; i++)
        seconds +=
            dispatch_seconds(r->flow->planner, &r->dispatches[i], r->flow->planner->task->batch);
    return seconds;
}

static void append_way_to(route *r, const dispatch_graph *graph, uint32_t array)
{
    if (array == 0)
        return;
    const dispatch_plan *last = graph->from_input[array].edge;
    append_way_to(r, graph, dispatch_first(last));
    route_append(r, last);
}

route route_through(const dispatch_graph *graph, const dispatch_plan *edge)
{
    route r = {.flow = graph->flow};
    append_way_to(&r, graph, dispatch_first(edge));
    for (; edge; edge = graph->to_output[dispatch_end(edge)].edge)
        route_append(&r, edge);
    return r;
}

/* ---- Over the flows ---- */

static void pass_on_fault(planner *planner, spirfft_status status, const spirfft_error *error)
{
    if (status == SPIRFFT_ERROR_OUT_OF_MEMORY || status == SPIRFFT_ERROR_INTERNAL)
        arena_fail(planner->memory, status, "%s", error->message);
}

bool planner_try(planner *planner, void (*work)(arena *, void *), void *argument)
{
    spirfft_error error;
    spirfft_status status = arena_run(planner->memory, work, argument, &error);
    pass_on_fault(planner, status, &error);
    return status == SPIRFFT_OK;
}

typedef struct pricing {
    planner planner;
    priced_choices result;
} pricing;

static void run_pricing(arena *memory, void *argument)
{
    pricing *job = argument;
    job->planner.memory = memory;
    flow *f = flow_create(&job->planner, &job->result.choices);
    job->result.cycles = graph_create(f, 1).to_output[0].cycles;
    job->result.choices = f->choices;
}

/* Most flows are thrown away, so each is priced in memory of its own. */
priced_choices price_choices(planner *planner, const choices *wanted)
{
    pricing job = {.planner = *planner, .result = {.choices = *wanted, .cycles = HUGE_VAL}};
    arena memory = {0};
    spirfft_error error;
    spirfft_status status = arena_run(&memory, run_pricing, &job, &error);
    arena_free(&memory);
    pass_on_fault(planner, status, &error);
    return job.result;
}

route route_choose(planner *planner, bool ends_in_copy)
{
    dispatch_graph graph =
        graph_create(flow_create(planner, &(choices){.ends_in_copy = ends_in_copy}), 1);
    double likeliest = graph.to_output[0].cycles;
    priced_choices best = {.choices = graph.flow->choices, .cycles = likeliest};
    for (uint32_t i = 0; i < best.choices.count; i++) {
        choices wanted = best.choices;
        for (wanted.taken[i] = 1; wanted.taken[i] < wanted.options[i]; wanted.taken[i]++) {
            priced_choices tried = price_choices(planner, &wanted);
            if (tried.cycles < best.cycles)
                best = tried;
        }
    }
    if (best.cycles == HUGE_VAL)
        arena_fail(planner->memory, SPIRFFT_ERROR_UNSUPPORTED,
                   "no kernel for this shape fits the device");
    if (best.cycles < likeliest)
        graph = graph_create(flow_create(planner, &best.choices), 1);
    return route_through(&graph, graph.to_output[0].edge);
}
