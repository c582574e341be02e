/* How a flow is run: which steps share a workgroup's tile, how its threads share the work, and
 * which tiles' passes share a dispatch. */
#ifndef SPIRFFT_PLANNER_ROUTE_H
#define SPIRFFT_PLANNER_ROUTE_H

#include "codegen/shader.h"
#include "src/planner/flow/flow.h"

enum { MAX_TILE_STEPS = 12, MAX_STAGES = 16 };

/* A dispatch counts its lines in 32 bits, with room to spare. */
#define MOST_LINES (INT64_C(1) << 31)

/* How a tile meets memory on one side. */
typedef struct access_pattern {
    bool across; /* neighbouring threads take neighbouring lines, not neighbouring elements */
    dim fastest; /* the dim that they differ in */
    int64_t pitch, line_pitch, element_bytes;
    int64_t line_bytes; /* all that one line reads or writes */
    bool aligned;       /* its runs start on whole sectors */
    float accesses;     /* for each value */
} access_pattern;

/* Steps [first, end) done in one pass. They keep to their own index along the dims in `lines`, so a
 * workgroup can take any few lines, but must hold all of each. */
typedef struct tile {
    uint32_t first, end;
    dim_set lines;
    dim_list line_order; /* fastest first, without those of extent 1 but for the batch */
    int64_t line_count, line_points;
    dim_list read_order[MAX_TILE_STEPS], write_order[MAX_TILE_STEPS]; /* of the other dims */
    access_pattern load, store;
} tile;

typedef struct radices {
    uint32_t count;
    uint8_t of[MAX_STAGES + 2]; /* staging adds one at either end */
} radices;

/* One side's accesses, in bytes. */
typedef struct traffic {
    double bytes;
    double access_run; /* contiguous within one instruction of a subgroup */
    double tile_run;   /* and within all of the workgroup's */
    bool aligned;
    bool needs_fill; /* it writes parts of sectors that the workgroup has not just read */
} traffic;

/* What one workgroup asks of its unit. */
typedef struct workload {
    double threads, held_words, shared_bytes;
    double instructions; /* of each thread */
    double issue_factor; /* how many times as long these take on this device as its type says */
    double excess_code;  /* how many times a thread's code is longer than compiles in good time */
    double local_cycles; /* of the shared memory and the first-level cache */
    double barriers;
    traffic load, store;
} workload;

typedef struct schedule {
    uint32_t lines, line_threads; /* the workgroup has their product of threads */
    radices stages[MAX_TILE_STEPS];
    bool staged_load, staged_store; /* short lines go through shared memory, in memory's order */
    uint32_t shared_bytes;
    workload work;
} schedule;

/* The radices of the stages next to memory. */
static inline uint32_t first_radix(const schedule *s)
{
    return s->stages[0].of[0];
}

static inline uint32_t last_radix(const tile *t, const schedule *s)
{
    const radices *last = &s->stages[t->end - 1 - t->first];
    return last->of[last->count - 1];
}

typedef struct pass {
    const tile *tile;
    schedule schedule;
} pass;

/* One dispatch. Its passes all have the dims in `shared` among their lines; a slab is `slab_lines`
 * consecutive values of those, and all of everything else. */
typedef struct dispatch_plan {
    uint32_t pass_count;
    pass passes[MAX_RELAY];
    dim_list shared;
    int64_t slab_lines, slab_bytes;
    uint32_t ring_slabs; /* set by placement, if an array between the passes is a ring */
    double cycles;
} dispatch_plan;

/* The arrays that a dispatch reads and writes. */
static inline uint32_t dispatch_first(const dispatch_plan *plan)
{
    return plan->passes[0].tile->first;
}

static inline uint32_t dispatch_end(const dispatch_plan *plan)
{
    return plan->passes[plan->pass_count - 1].tile->end;
}

typedef struct route {
    flow *flow;
    dispatch_plan *dispatches;
    uint32_t dispatch_count;
    double cycles;

    /* Set by placement. */
    uint64_t chunk_items, scratch_bytes;
    bool runs_in_place;
    bool has_detour;            /* it uses SLOT_DETOUR */
    uint64_t detour_items;      /* in a chunk, when that slot is not the output */
    uint64_t detour_ring_items; /* if set, a relay reuses the places of so many in the detour */
} route;

/* ---- tile.c ---- */

/* The dims that steps [first, end) treat alike and apart. */
dim_set independent_dims(const flow *f, uint32_t first, uint32_t end);

/* Whether steps [first, end) write each index along `dims` only over its own input. */
bool works_in_place(const flow *f, uint32_t first, uint32_t end, dim_set dims);

/* NULL if these steps cannot be one pass. */
const tile *tile_create(const flow *f, uint32_t first, uint32_t end);

int64_t step_length(const step *s);

/* Whether step `which` takes over the registers of the step before, with no exchange. */
bool step_continues(const flow *f, const tile *t, uint32_t which);

/* ---- candidates.c ---- */

typedef struct candidates {
    schedule *schedules;
    double *relay_cycles; /* of each as a part of a relay, roughly */
    uint32_t count;
} candidates;

candidates tile_candidates(const flow *f, const tile *t);

/* Fills in s->stages for s->line_threads. */
void choose_radices(const flow *f, const tile *t, schedule *s);

/* The rules that every schedule keeps. */
bool is_radix(const planner *planner, int64_t radix);
radices reversed_radices(radices forward);
bool may_stage_load(const flow *f, const tile *t, const schedule *s);
bool may_stage_store(const flow *f, const tile *t, const schedule *s);

enum { LEAST_SHARED_BYTES = 1000 }; /* for a pass that is not expected to exchange at all */

static inline uint32_t most_shared_bytes(const planner *planner)
{
    return planner->limits.max_shared_bytes - TICKET_BYTES;
}

/* ---- workload.c, cost.c ---- */

/* Instructions of one thread for a stage of `radix` with so many butterflies. */
double stage_instructions(const planner *planner, uint32_t radix, int64_t butterflies);
bool uses_twiddle_products(const planner *planner, int64_t radix, int64_t span);

/* Fills in schedule.work. */
void count_work(const flow *f, const tile *t, schedule *s);

/* What a pass's time depends on besides its own workload. */
typedef struct setting {
    double tiles;
    double memory_share; /* of its bytes, which go beyond the cache */
    double strip_bytes;  /* the width of a relay's slabs in memory, if they are strips */
    double extra_latency;
    double code_instructions; /* of the whole dispatch */
} setting;

/* How many workgroups share a unit. */
double occupancy(const profile *device, const workload *work);

/* The most shared memory that a workgroup can take and leave the occupancy as it is. */
double shared_share(const profile *device, const workload *work);

/* The registers that a thread needs over those that it can have. Above 1, it spills. */
double register_pressure(const profile *device, const workload *work);

/* The cycles that one workgroup needs of each resource, and by itself on an idle unit. */
typedef struct cost_terms {
    double memory, cache, issue, local;
    double alone, occupancy;
    double instructions; /* of each thread, with those that spill */
} cost_terms;

cost_terms pass_terms(const profile *device, const workload *work, const setting *given);
double pass_cycles(const profile *device, const workload *work, const setting *given);

/* ---- relay.c ---- */

/* The best way to run these passes in one dispatch; its pass_count is 0 if there is none. */
dispatch_plan relay_create(const flow *f, const tile *const *tiles,
                           const candidates *const *options, uint32_t count);

/* Fills in relay_cycles, if the tile can be in a relay. */
void rate_for_relays(const flow *f, const tile *t, candidates *options);

int64_t dispatch_own_lines(const flow *f, const dispatch_plan *plan, uint32_t which);
int64_t dispatch_slab_tiles(const flow *f, const dispatch_plan *plan, uint32_t which);
double dispatch_lag_slabs(const planner *planner, const dispatch_plan *plan);
uint32_t dispatch_ring_slabs(const planner *planner, const dispatch_plan *plan);
dim_set dispatch_shared_dims(const dispatch_plan *plan);

/* Values of the shared dims: so many for each batch item, plus a fixed number. */
typedef struct line_total {
    int64_t per_item, fixed;
} line_total;
line_total dispatch_line_total(const route *r, const dispatch_plan *plan);

/* ---- tile_order.c ---- */

/* `plan` is one of the route's dispatches. */
tile_order dispatch_tile_order(const route *r, const dispatch_plan *plan);

/* ---- place.c ---- */

/* Whether the passes of a relay cannot work in the array that it writes. */
bool relay_needs_ring(const flow *f, const dispatch_plan *plan);

/* What it is likely to cost if one dispatch ends at this array, and the next begins there. */
double cut_cycles(const flow *f, uint32_t which);

/* Gives every array between passes a home, and decides how many items go in a chunk. */
void route_place(route *r);

/* ---- explain.c ---- */

/* The names of a chain's ops, in the order in which the data meet them. */
const char *describe_chain(arena *memory, const op *chain, bool is_read);

/* One line that says what a pass does. */
const char *describe_pass(const flow *f, const pass *p);
void explain_route(text *out, const route *r);

#endif
