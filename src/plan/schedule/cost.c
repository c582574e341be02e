/* The cost model. It counts what a workgroup asks of each resource, and takes a soft maximum of
 * the times that they need and of the latency that the resident workgroups cannot hide. */
#include "codegen/butterfly.h"
#include "src/base/util.h"
#include "src/plan/rewrite/ops.h"
#include "src/plan/schedule/route.h"

#include <math.h>

enum { WARP = 32, SECTOR = 32, CACHE_LINE = 128, MOST_REGISTERS = 255, SETUP_INSTRUCTIONS = 25 };

bool uses_twiddle_products(const planner *plan, int64_t radix, int64_t span)
{
    const number *type = plan->model;
    return radix >= 8 && type->bits >= 24 && type->multiply_cost <= 8 &&
           (double)(radix * span * type->root_bytes) > plan->machine->twiddle_bytes;
}

/* A twiddle and an exchange for each value, whether or not it is the first stage. */
double stage_instructions(const planner *plan, uint32_t radix, int64_t butterflies)
{
    const number *type = plan->model;
    double each = (radix - 1) * (type->multiply_cost + 1.0) + radix * 3.0 * type->words + 6;
    return (double)butterflies * (butterfly_cost(type, radix) + each);
}

/* For each thread. */
typedef struct tally {
    const planner *plan;
    double instructions, local_words, exchanges, exchanged, most_values;
} tally;

static void count_chain(tally *sum, const op *chain, double values)
{
    const number *type = sum->plan->model;
    for (; chain->class; chain = chain->next) {
        const op_class *class = chain->class;
        sum->instructions +=
            values * (class->adds * type->add_cost + class->multiplies * type->multiply_cost +
                      1.5 * class->lookups);
        sum->local_words += values * class->lookups * type->root_bytes / 4;
        if (!class->linear && class->accesses)
            values *= class->accesses;
    }
}

static void count_exchange(tally *sum, double values)
{
    sum->exchanges++;
    sum->exchanged += values;
    sum->local_words += 2.2 * values * sum->plan->model->words;
}

static void count_stage(tally *sum, int64_t radix, int64_t span, double butterflies)
{
    const number *type = sum->plan->model;
    double twiddles = span > 1 ? (double)radix - 1 : 0, loaded = twiddles;
    if (span > 1 && uses_twiddle_products(sum->plan, radix, span))
        loaded = 2 * sqrt((double)radix) - 2;
    double own = radix > 1 ? butterfly_cost(type, (uint32_t)radix) + 6 : 1;
    sum->instructions +=
        butterflies * (own + (2 * twiddles - loaded) * type->multiply_cost + loaded);
    sum->local_words += butterflies * loaded * type->root_bytes / 4;
    sum->most_values = MAX(sum->most_values, butterflies * (double)radix);
}

static void count_step(tally *sum, const flow *f, const tile *t, const schedule *s, uint32_t which)
{
    const step *own = &f->steps[which];
    const radices *stages = &s->stages[which - t->first];
    int64_t points = shape_size(&own->shape, ~t->lines), span = 1;
    for (uint32_t i = 0; i < stages->count; span *= stages->of[i++]) {
        double butterflies = (double)divide_up((uint64_t)points / stages->of[i], s->line_threads);
        double values = butterflies * stages->of[i];
        count_stage(sum, stages->of[i], span, butterflies);
        if (i > 0 || (which > t->first && !step_continues(f, t, which)))
            count_exchange(sum, i == 0 && own->dim == DIM_NONE
                                    ? (double)t->line_points / s->line_threads
                                    : values);
        if (i == 0)
            count_chain(sum, own->read, values);
        if (i + 1 == stages->count)
            count_chain(sum, own->write, values);
    }
}

/* How one side's accesses are cut up. */
typedef struct runs {
    double access; /* contiguous bytes within one instruction of a subgroup */
    double tile;   /* and within all of the workgroup's */
} runs;

static runs runs_of(const approach *way, const step *s, const schedule *plan, uint32_t radix,
                    bool staged)
{
    double element = (double)way->element_bytes, pitch = (double)way->pitch;
    double extent = (double)s->shape.extents[way->fastest];
    if (way->pitch > 4 * way->element_bytes)
        return (runs){element, element};
    pitch = MAX(pitch, element);
    if (way->across)
        return (runs){MIN(MIN(extent, plan->lines), WARP) * pitch,
                      MIN(extent, plan->lines) * pitch};
    bool packed = way->line_pitch <= way->line_bytes;
    double whole = packed ? (double)way->line_bytes * plan->lines : extent * pitch;
    double lanes = MIN(way->fastest == s->dim ? extent / radix : extent, plan->line_threads);
    if (staged || s->dim == DIM_NONE)
        lanes = packed ? WARP : extent;
    return (runs){MIN(lanes, WARP) * pitch, whole};
}

static void count_side(workload *work, const planner *plan, const approach *way, runs cut,
                       const schedule *s, bool is_store)
{
    double bytes = (double)way->line_bytes * s->lines;
    double spill = way->aligned ? 0 : 0.75;
    double sectors = ceil(cut.access / SECTOR) + (cut.access < SECTOR ? 0 : spill);
    double lines = ceil(cut.access / CACHE_LINE) + spill * MIN(1, cut.access / CACHE_LINE);
    work->local_cycles += bytes / cut.access * lines * (is_store ? 1 : way->accesses);
    double touched = is_store ? sectors * SECTOR / cut.access
                              : (MAX(cut.tile, SECTOR) + spill * SECTOR) / cut.tile;
    work->cache_bytes += bytes * touched;
    double waste = plan->machine->run_bytes * (1 + 2 * spill) * MIN(1, 2.0 * SECTOR / cut.tile);
    work->memory_bytes += bytes * (MAX(cut.tile, SECTOR) + waste) / cut.tile;
    work->instructions += bytes /
                          (double)MAX(way->element_bytes, way->across ? 0 : MIN(way->pitch, 16)) /
                          (s->lines * s->line_threads) * (1.5 * way->accesses);
}

void count_work(const flow *f, const tile *t, schedule *s)
{
    const planner *plan = f->plan;
    double words = plan->model->words, share = (double)t->line_points / s->line_threads;
    tally sum = {plan, .instructions = SETUP_INSTRUCTIONS};
    for (uint32_t i = t->first; i < t->end; i++)
        count_step(&sum, f, t, s, i);
    for (int i = s->staged_load + s->staged_store; i > 0; i--) {
        count_exchange(&sum, ceil(share));
        sum.instructions += 3 * share;
    }

    double threads = (double)round_up((uint64_t)s->lines * s->line_threads, WARP);
    double whole = (double)t->line_points * s->lines * 4 * words;
    double turns = ceil(whole * 1.02 / s->window_bytes), cell_words = MAX(1, floor(words / turns));
    double rounds = ceil(turns / words);
    workload *work = &s->work;
    *work = (workload){
        .threads = threads,
        .registers = plan->machine->base_registers + plan->machine->registers_per_word *
                                                         sum.most_values *
                                                         (words + (rounds > 1) * 0.3),
        .window_bytes = sum.exchanges ? whole * 1.04 / turns : 0,
        .instructions =
            sum.instructions + sum.exchanged * words / MIN(cell_words, 4) * (1 + rounds),
        .local_cycles = sum.local_words * threads / WARP,
        .barriers = 2 * sum.exchanges * turns,
    };
    const step *first = &f->steps[t->first], *last = &f->steps[t->end - 1];
    const radices *final = &s->stages[t->end - 1 - t->first];
    count_side(work, plan, &t->load,
               runs_of(&t->load, first, s, s->stages[0].of[0], s->staged_load), s, false);
    runs stored = runs_of(&t->store, last, s, final->of[final->count - 1], s->staged_store);
    /* With no exchange, threads cannot change direction between the load and the store. */
    if (!sum.exchanges && t->load.across != t->store.across)
        stored.access = (double)t->store.element_bytes;
    count_side(work, plan, &t->store, stored, s, true);
}

double pass_cycles(const planner *plan, const workload *work, double tiles, double memory_share,
                   double extra_latency)
{
    const machine *m = plan->machine;
    double registers = 8 * ceil(work->registers / 8);
    double available = MIN(MOST_REGISTERS, floor(m->unit_registers / work->threads / 8) * 8);
    double spilled = MAX(0, registers - available);
    double resident = MIN(floor(m->unit_registers / work->threads / (registers - spilled)),
                          MIN(floor(m->unit_threads / work->threads), m->unit_groups));
    resident = MAX(1, MIN(resident, floor(m->unit_shared_bytes / (work->window_bytes + 1024))));

    double instructions = work->instructions + 6 * spilled;
    double issue = instructions * work->threads / m->lanes * m->issue_cost;
    double local = work->local_cycles + 4 * spilled * work->threads / WARP;
    double alone = m->latency + extra_latency + work->barriers * m->barrier_cycles + local / 2 +
                   work->cache_bytes / m->burst_rate + MAX(issue, instructions * m->thread_cost);
    double limits[] = {work->memory_bytes * memory_share / m->memory_rate,
                       work->cache_bytes / m->cache_rate, issue, local, alone / resident};
    double norm = 0;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        norm += pow(limits[i], m->sharpness);
    return alone + (ceil(tiles / m->units) - 1) * pow(norm, 1 / m->sharpness);
}

double variant_noise(const planner *plan, uint64_t key)
{
    if (plan->variant == 0)
        return 1;
    uint64_t hash = key;
    for (int round = 0; round < 3; round++) {
        hash = (hash + plan->variant) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    double spread = 0.1 * (1 + plan->variant % 3);
    return 1 + spread * ((double)(hash >> 11) / (double)(UINT64_C(1) << 52) - 1);
}
