/* Counts what one workgroup of a schedule does, without building its kernel. cost.c turns the
 * counts into time. */
#include "base/util.h"
#include "codegen/butterfly.h"
#include "src/planner/flow/ops.h"
#include "src/planner/schedule/route.h"

#include <math.h>

/* Instructions that the generated code spends on indices. */
enum {
    KERNEL_SETUP = 25,    /* for a thread to find its line */
    BUTTERFLY_SETUP = 6,  /* for a butterfly to find its legs and its twiddles */
    STAGING_SETUP = 3,    /* for a staged value to find its place */
    ROUNDING_EACH = 16,   /* for a value to be rounded to a narrower word, and widened again */
    BF16_STORE_EACH = 13, /* for a value to be rounded to BF16, which takes integer arithmetic */
    EXCHANGE_EACH = 3,    /* for a word to be sent and received, roughly */
};

enum { WORD_BYTES = 4, WIDEST_ACCESS_WORDS = 4 };

/* Elements further apart than so many of their own size are fetched one by one. */
enum { MOST_GATHERED_PITCH = 4 };

/* What padding against bank conflicts makes of an exchange's size, on average. */
static const double BANK_PADDING = 1.05;

bool uses_twiddle_products(const planner *planner, int64_t radix, int64_t span)
{
    const number *type = planner->model;
    bool has_bits_to_spare = type->bits >= 24, multiplies_quickly = type->multiply_cost <= 8;
    double table_bytes = (double)(radix * span * type->root_bytes);
    return radix >= 8 && has_bits_to_spare && multiplies_quickly &&
           table_bytes > planner->profile->twiddle_bytes;
}

/* A twiddle and an exchange for each value, whether or not it is the first stage. */
double stage_instructions(const planner *planner, uint32_t radix, int64_t butterflies)
{
    const number *type = planner->model;
    double twiddles = (radix - 1) * (type->multiply_cost + 1.0); /* a load and a product each */
    double exchange = (double)radix * EXCHANGE_EACH * type->words;
    return (double)butterflies *
           (butterfly_cost(type, radix) + (twiddles + exchange + BUTTERFLY_SETUP));
}

/* ---- Arithmetic and exchanges ---- */

/* Running totals for one thread. */
typedef struct tally {
    const planner *planner;
    double instructions;
    double local_words; /* moved through shared memory and the first-level cache */
    double products;    /* of complex values, outside the butterflies */
    double exchanges, exchanged_values;
    double most_values; /* held at once */
} tally;

static void count_chain(tally *sum, const op *chain, double values)
{
    const number *type = sum->planner->model;
    for (; chain->class; chain = chain->next) {
        const op_class *class = chain->class;
        double arithmetic = class->adds * type->add_cost + class->multiplies * type->multiply_cost;
        sum->instructions +=
            values * (arithmetic + sum->planner->profile->access_cost * class->lookups);
        sum->products += values * class->multiplies;
        sum->local_words += values * class->lookups * type->root_bytes / WORD_BYTES;
        /* An op that makes one value of several runs the rest of the chain for each. */
        if (!class->linear && class->accesses > 0)
            values *= class->accesses;
    }
}

static void count_exchange(tally *sum, double values)
{
    sum->exchanges++;
    sum->exchanged_values += values;
    if (sum->planner->model->rounds_in_exchange)
        sum->instructions += values * ROUNDING_EACH;
    sum->local_words += sum->planner->profile->exchange_cost * values * sum->planner->model->words;
}

/* `span` is the product of the radices before this one. The first stage has no twiddles. */
static void count_stage(tally *sum, int64_t radix, int64_t span, double butterflies)
{
    const number *type = sum->planner->model;
    double twiddles = span > 1 ? (double)radix - 1 : 0;
    double loaded = twiddles;
    if (span > 1 && uses_twiddle_products(sum->planner, radix, span))
        loaded = 2 * sqrt((double)radix) - 2; /* and each of the others is a product of two */
    double products = twiddles + (twiddles - loaded);
    double butterfly = radix > 1 ? butterfly_cost(type, (uint32_t)radix) + BUTTERFLY_SETUP : 1;
    sum->instructions += butterflies * (butterfly + products * type->multiply_cost + loaded);
    sum->products += butterflies * products;
    sum->local_words += butterflies * loaded * type->root_bytes / WORD_BYTES;
    sum->most_values = MAX(sum->most_values, butterflies * (double)radix);
}

/* How many values a read chain takes for each that it gives. */
static double reads_per_value(const op *chain)
{
    double reads = 1;
    for (; chain->class; chain = chain->next)
        if (!chain->class->linear && chain->class->accesses > 0)
            reads *= chain->class->accesses;
    return reads;
}

/* A thread receives all that its chain reads before it combines any, and so holds them at once. */
static void count_exchange_into_chain(tally *sum, const op *chain, double values)
{
    double received = values * reads_per_value(chain);
    count_exchange(sum, (values + received) / 2);
    sum->most_values = MAX(sum->most_values, received);
}

static void count_step(tally *sum, const flow *f, const tile *t, const schedule *s, uint32_t which)
{
    const step *own = &f->steps[which];
    const radices *stages = &s->stages[which - t->first];
    bool begins_with_exchange = which > t->first && !step_continues(f, t, which);
    uint64_t points = (uint64_t)shape_size(&own->shape, ~t->lines);
    int64_t span = 1;
    for (uint32_t i = 0; i < stages->count; i++) {
        uint32_t radix = stages->of[i];
        double butterflies = (double)divide_up(points / radix, s->line_threads);
        double values = butterflies * radix;
        count_stage(sum, radix, span, butterflies);
        if (begins_with_exchange && own->dim == DIM_NONE)
            count_exchange(sum, (double)t->line_points / s->line_threads);
        else if (begins_with_exchange && i == 0)
            count_exchange_into_chain(sum, own->read, values);
        else if (i > 0)
            count_exchange(sum, values);
        if (i == 0)
            count_chain(sum, own->read, values);
        if (i + 1 == stages->count)
            count_chain(sum, own->write, values);
        span *= radix;
    }
}

static void count_staging(tally *sum, const tile *t, const schedule *s)
{
    double values = (double)t->line_points / s->line_threads;
    count_exchange(sum, ceil(values));
    sum->instructions += STAGING_SETUP * values;
}

static bool uses_doubles(const planner *planner)
{
    return planner->model == number_of(SPIRFFT_F64) ||
           planner->model == number_of(SPIRFFT_DOUBLE_DOUBLE);
}

/* Drivers inline every emulated operation. A butterfly is a loop around one copy, but each product
 * outside it is a copy of its own. NVIDIA's compiler takes about 4 s for so many words of those,
 * and far more than twice as long for twice as many. */
static double excess_code(const tally *sum)
{
    enum { MOST_EMULATED_WORDS = 112 };
    if (!sum->planner->model->bulky)
        return 0;
    return sum->products * sum->planner->type->words / MOST_EMULATED_WORDS;
}

/* A tile that is larger than its shared memory goes through it in turns: first a few words of each
 * value at a time, and if one word of each is still too much, a part of the tile in each round. */
static workload workload_of(const tally *sum, const tile *t, const schedule *s)
{
    const profile *device = sum->planner->profile;
    double subgroup = device->subgroup_size, words = sum->planner->model->words;
    double threads = ceil((double)s->lines * s->line_threads / subgroup) * subgroup;
    double tile_bytes = (double)t->line_points * s->lines * WORD_BYTES * words;
    double turns = ceil(tile_bytes / s->shared_bytes), rounds = ceil(turns / words);
    double exchanged_words = sum->exchanged_values * words;

    /* Unless each line goes in one round, its threads hold old and new values at once. */
    double held_values = sum->most_values;
    if (rounds > 1 && (s->lines == 1 || t->load.across))
        held_values *= device->round_holding;
    /* A subgroup that two rounds share goes through the instructions of both. */
    double repeated_words = 0;
    if (rounds > 1 && threads < subgroup * rounds)
        repeated_words = exchanged_words * (s->lines == 1 ? 1 : 2);

    double words_per_access = WIDEST_ACCESS_WORDS;
    while (words_per_access > 1 &&
           (words_per_access > words / turns || fmod(words, words_per_access) != 0))
        words_per_access /= 2;
    double sends_and_receives = 2 * exchanged_words / words_per_access + repeated_words;
    double shared_bytes = MIN(tile_bytes * BANK_PADDING / turns, s->shared_bytes);
    return (workload){
        .threads = threads,
        .held_words = held_values * words,
        .shared_bytes = sum->exchanges > 0 ? shared_bytes : 0,
        .instructions = sum->instructions + sends_and_receives,
        .issue_factor = uses_doubles(sum->planner) ? device->float64_cost : 1,
        .excess_code = excess_code(sum),
        .local_cycles = (sum->local_words + repeated_words) * threads / device->shared_rate,
        .barriers = 2 * sum->exchanges * turns, /* one after sending, and one after receiving */
    };
}

/* ---- Loads and stores ---- */

/* `radix` is that of the stage next to memory. */
static traffic traffic_of(const profile *device, const access_pattern *way, const step *own,
                          const schedule *s, uint32_t radix, bool staged)
{
    double element = (double)way->element_bytes, pitch = MAX((double)way->pitch, element);
    double extent = (double)own->shape.extents[way->fastest];
    traffic accesses = {
        .bytes = (double)way->line_bytes * s->lines,
        .access_run = element,
        .tile_run = element,
        .aligned = way->aligned,
    };
    if (way->pitch > MOST_GATHERED_PITCH * way->element_bytes)
        return accesses;
    if (way->across) { /* columns: a run has one element of each line */
        accesses.tile_run = MIN(extent, s->lines) * pitch;
        accesses.access_run = MIN(accesses.tile_run, device->subgroup_size * pitch);
        return accesses;
    }
    /* Rows: an instruction reaches one leg of as many butterflies as lie side by side. */
    bool lines_touch = way->line_pitch <= way->line_bytes;
    double side_by_side = MIN(way->fastest == own->dim ? extent / radix : extent, s->line_threads);
    if (staged || own->dim == DIM_NONE)
        side_by_side = lines_touch ? device->subgroup_size : extent;
    accesses.tile_run = lines_touch ? accesses.bytes : extent * pitch;
    accesses.access_run = MIN(side_by_side, device->subgroup_size) * pitch;
    return accesses;
}

/* The first-level cache takes a cycle for each line that an instruction touches, and is asked for
 * each byte `repeats` times. */
static void count_accesses(const profile *device, workload *work, const access_pattern *way,
                           const traffic *accesses, double repeats)
{
    double lines_filled = accesses->access_run / device->cache_line_bytes;
    double lines_touched = ceil(lines_filled);
    if (!accesses->aligned)
        lines_touched += device->straddled_lines * MIN(1, lines_filled);
    work->local_cycles += accesses->bytes / accesses->access_run * lines_touched * repeats;

    int64_t access_bytes = way->element_bytes;
    if (!way->across) /* the compiler joins the neighbours of a pair */
        access_bytes = MAX(access_bytes, MIN(way->pitch, WIDEST_ACCESS_WORDS * WORD_BYTES));
    double each_thread = accesses->bytes / (double)access_bytes / work->threads;
    work->instructions += each_thread * device->access_cost * way->accesses;
}

/* As placement will most likely have it. */
static bool overwrites_its_input(const flow *f, const tile *t)
{
    bool has_one_array = t->first > 0 || f->planner->task->flags & SPIRFFT_IN_PLACE;
    return has_one_array && works_in_place(f, t->first, t->end, t->lines & ~dim_bit(DIM_BATCH));
}

static void count_memory(const flow *f, const tile *t, schedule *s, bool has_exchange)
{
    const profile *device = f->planner->profile;
    workload *work = &s->work;
    work->load =
        traffic_of(device, &t->load, &f->steps[t->first], s, first_radix(s), s->staged_load);
    work->store =
        traffic_of(device, &t->store, &f->steps[t->end - 1], s, last_radix(t, s), s->staged_store);
    /* With no exchange, threads cannot change direction between the load and the store. */
    if (!has_exchange && t->load.across != t->store.across)
        work->store.access_run = (double)t->store.element_bytes;
    work->store.needs_fill = !t->store.aligned && !overwrites_its_input(f, t);
    count_accesses(device, work, &t->load, &work->load, t->load.accesses);
    count_accesses(device, work, &t->store, &work->store, 1);
}

void count_work(const flow *f, const tile *t, schedule *s)
{
    tally sum = {.planner = f->planner, .instructions = KERNEL_SETUP};
    for (uint32_t i = t->first; i < t->end; i++)
        count_step(&sum, f, t, s, i);
    if (s->staged_load)
        count_staging(&sum, t, s);
    if (s->staged_store)
        count_staging(&sum, t, s);
    if (f->arrays[t->end].format == FORMAT_BF16)
        sum.instructions += BF16_STORE_EACH * (double)t->line_points / s->line_threads;
    s->work = workload_of(&sum, t, s);
    count_memory(f, t, s, sum.exchanges > 0);
}
