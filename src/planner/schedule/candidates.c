/* Lists the ways for a workgroup to do a tile. Each choice is made within the one before:
 *
 *   threads to a line   such that each does a whole number of butterflies of some radix
 *   radices             the one sequence that takes those threads the fewest instructions
 *   lines               to make workgroups from one subgroup up to the most that the device allows
 *   staging             of the load, the store, both or neither
 *   shared memory       from all of the tile at once down to a part of one word of each value
 *
 * The cost model then picks among them. */
#include "base/math/primes.h"
#include "base/util.h"
#include "codegen/butterfly.h"
#include "src/planner/schedule/route.h"

#include <math.h>

enum {
    MAX_COUNTS = 48,
    MOST_BUTTERFLIES = 8, /* of one thread in one stage */
    LEAST_VALUES = 4,     /* that keep a thread busy */
    MOST_ROUNDS = 4,      /* of an exchange, unless the device's limit forces more */
};

/* ---- Radices ---- */

bool is_radix(const planner *planner, int64_t radix)
{
    if (radix <= MIN(planner->model->max_radix, thread_capacity(planner)))
        return true;
    return radix <= largest_direct_prime(planner) &&
           smallest_prime_factor((uint64_t)radix) == (uint64_t)radix;
}

/* A stage in which a thread holds far more than its share of the line sets the registers of the
 * whole kernel, and leaves other threads idle. It counts for so many times its instructions. */
static const double UNEVEN_STAGE_COST = 1.5;

/* Of a stage of this radix in a step, for each of a line's threads. */
static double stage_cost(const flow *f, const tile *t, const step *s, int64_t threads,
                         uint32_t radix)
{
    uint64_t share = divide_up((uint64_t)t->line_points, (uint64_t)threads);
    uint64_t points = (uint64_t)shape_size(&s->shape, ~t->lines);
    uint64_t butterflies = divide_up(points / radix, (uint64_t)threads);
    double cost = stage_instructions(f->planner, radix, (int64_t)butterflies);
    return radix * butterflies > share + share / 3 ? cost * UNEVEN_STAGE_COST : cost;
}

typedef struct radix_search {
    uint32_t count; /* of the radices that divide the length, largest first */
    struct {
        uint8_t radix;
        double cost;
    } stages[MAX_RADIX];
    radices current, best;
    double best_cost;
} radix_search;

/* Branch and bound over the ways to write `rest` as the stages from `first` on. */
static void search_radices(radix_search *s, int64_t rest, uint32_t first, double cost)
{
    if (cost >= s->best_cost)
        return;
    if (rest == 1) {
        s->best = s->current;
        s->best_cost = cost;
        return;
    }
    for (uint32_t i = first; i < s->count && s->current.count < MAX_STAGES; i++) {
        uint8_t radix = s->stages[i].radix;
        if (rest % radix != 0)
            continue;
        s->current.of[s->current.count++] = radix;
        search_radices(s, rest / radix, i, cost + s->stages[i].cost);
        s->current.count--;
    }
}

/* A copy has one stage, of radix 1. */
static radices best_radices(const flow *f, const tile *t, const step *s, int64_t threads)
{
    int64_t length = step_length(s);
    radix_search search = {.best = {.count = 1, .of = {1}}, .best_cost = HUGE_VAL};
    for (uint8_t radix = (uint8_t)MIN(length, MAX_RADIX); radix > 1; radix--) {
        if (length % radix != 0 || !is_radix(f->planner, radix))
            continue;
        search.stages[search.count].radix = radix;
        search.stages[search.count++].cost = stage_cost(f, t, s, threads, radix);
    }
    if (length > 1)
        search_radices(&search, length, 0, 0);
    return search.best;
}

radices reversed_radices(radices forward)
{
    radices back = {.count = forward.count};
    for (uint32_t i = 0; i < forward.count; i++)
        back.of[i] = forward.of[forward.count - 1 - i];
    return back;
}

/* A step that takes over the registers of the one before must begin with the radix that that one
 * ended with. */
void choose_radices(const flow *f, const tile *t, schedule *s)
{
    for (uint32_t i = 0; i < t->end - t->first; i++) {
        if (step_continues(f, t, t->first + i))
            s->stages[i] = reversed_radices(s->stages[i - 1]);
        else
            s->stages[i] = best_radices(f, t, &f->steps[t->first + i], s->line_threads);
    }
}

/* ---- Threads and lines ---- */

/* Distinct, and above 0. */
typedef struct counts {
    uint32_t length;
    uint32_t of[MAX_COUNTS];
} counts;

static void offer_count(counts *list, uint64_t count)
{
    for (uint32_t i = 0; i < list->length; i++)
        if (list->of[i] == count)
            return;
    if (count > 0 && list->length < MAX_COUNTS)
        list->of[list->length++] = (uint32_t)count;
}

/* Offers the threads that do one butterfly of this radix each, or two, and so on. */
static void offer_threads_for_radix(counts *list, const planner *planner, int64_t points,
                                    int64_t length, int64_t radix)
{
    int64_t most_butterflies = MAX(1, MIN(MOST_BUTTERFLIES, thread_capacity(planner) / radix));
    if (radix < LEAST_VALUES && radix < length)
        return;
    for (int64_t values = radix; values <= radix * most_butterflies; values += radix) {
        uint64_t threads = divide_up((uint64_t)points, (uint64_t)values);
        if (threads <= planner->limits.max_threads)
            offer_count(list, threads);
    }
}

static counts line_thread_counts(const flow *f, const tile *t)
{
    const planner *planner = f->planner;
    counts list = {0};
    for (uint32_t i = t->first; i < t->end; i++) {
        int64_t points = shape_size(&f->steps[i].shape, ~t->lines);
        int64_t length = step_length(&f->steps[i]);
        for (int64_t radix = MIN(length, MAX_RADIX); radix > 1; radix--)
            if (length % radix == 0 && is_radix(planner, radix))
                offer_threads_for_radix(&list, planner, points, length, radix);
    }
    if (list.length == 0)
        offer_count(&list, MIN(divide_up((uint64_t)t->line_points, LEAST_VALUES),
                               planner->limits.max_threads));
    return list;
}

static uint32_t power_of_two_within(uint32_t n)
{
    return 1U << (ceil_log2((int64_t)n + 1) - 1);
}

/* Columns come in powers of two, to cover whole sectors. Rows come so as to fill the subgroups. */
static counts line_counts(const flow *f, const tile *t, uint32_t line_threads)
{
    uint32_t most_threads = f->planner->limits.max_threads;
    uint32_t least_threads = MIN((uint32_t)f->planner->profile->subgroup_size, most_threads);
    uint64_t all_lines = UINT64_C(1) << ceil_log2(t->line_count);
    counts list = {0};
    for (uint32_t threads = least_threads; threads <= most_threads; threads *= 2) {
        uint32_t lines = threads / line_threads;
        if (lines > 0 && (t->load.across || t->store.across))
            lines = power_of_two_within(lines);
        offer_count(&list, MIN(lines, all_lines));
    }
    if (list.length == 0)
        offer_count(&list, 1);
    return list;
}

/* ---- Shared memory ---- */

/* How an exchange is cut up to fit in less shared memory. Each turn costs two barriers. */
typedef struct turns {
    uint32_t words;  /* of each value that go at once */
    uint32_t rounds; /* in each of which only a part of the tile goes; then `words` is 1 */
} turns;

/* The next way to cut it, which takes less memory. */
static turns smaller_turns(turns now)
{
    if (now.words > 1)
        return (turns){.words = (now.words + 1) / 2, .rounds = 1};
    return (turns){.words = 1, .rounds = now.rounds * 2};
}

/* Rounds are cheap only if all of a thread's values go in the same one, or each in a known one. */
static bool parts_evenly(const flow *f, const tile *t, const schedule *s, uint32_t rounds)
{
    bool shuffles = false;
    for (uint32_t i = t->first; i < t->end; i++)
        shuffles = shuffles || f->steps[i].fused;
    return s->lines % rounds == 0 || (s->lines == 1 && !shuffles);
}

static bool is_limited_by_shared_memory(const profile *device, const workload *work)
{
    workload without = *work;
    without.shared_bytes = 0;
    return occupancy(device, work) < occupancy(device, &without);
}

/* Then padding must not cost the unit one of them, which is worse than some bank conflicts. */
static bool has_few_groups(const profile *device, const workload *work)
{
    enum { FEW = 4 };
    return is_limited_by_shared_memory(device, work) && occupancy(device, work) <= FEW;
}

/* Room for the padding that keeps an exchange clear of bank conflicts. */
static uint64_t with_padding(uint64_t bytes)
{
    return bytes + bytes / 8 + 128;
}

/* Offers less and less shared memory, for as long as that lets more workgroups share a unit. */
static void offer_shared_sizes(candidates *list, const flow *f, const tile *t, schedule s)
{
    const planner *planner = f->planner;
    uint64_t limit = most_shared_bytes(planner);
    uint64_t one_word_each = (uint64_t)t->line_points * s.lines * sizeof(uint32_t);
    bool has_offered = false;
    for (turns cut = {.words = planner->model->words, .rounds = 1}; cut.rounds <= MOST_ROUNDS;
         cut = smaller_turns(cut)) {
        uint64_t bytes = one_word_each * cut.words / cut.rounds;
        /* If even the last does not fit, lowering makes as many rounds as the limit takes. */
        if (bytes > limit && cut.rounds < MOST_ROUNDS)
            continue;
        if (has_offered && !parts_evenly(f, t, &s, cut.rounds))
            return;
        s.shared_bytes = (uint32_t)MIN(with_padding(bytes), limit);
        count_work(f, t, &s);
        if (s.work.shared_bytes == 0)
            s.shared_bytes = LEAST_SHARED_BYTES;
        else if (has_few_groups(planner->profile, &s.work))
            s.shared_bytes = (uint32_t)MIN(s.shared_bytes, shared_share(planner->profile, &s.work));
        *ARENA_APPEND(planner->memory, list->schedules, list->count) = s;
        has_offered = true;
        if (!is_limited_by_shared_memory(planner->profile, &s.work))
            return;
    }
}

/* ---- Staging ---- */

/* Whether a subgroup's accesses would be short pieces of lines that lie side by side. */
static bool may_stage(const flow *f, const access_pattern *way, const step *s, uint32_t radix)
{
    int64_t run_bytes = step_length(s) / radix * way->pitch;
    return !way->across && s->dim == way->fastest &&
           (double)run_bytes < f->planner->profile->cache_line_bytes;
}

bool may_stage_load(const flow *f, const tile *t, const schedule *s)
{
    return may_stage(f, &t->load, &f->steps[t->first], first_radix(s));
}

bool may_stage_store(const flow *f, const tile *t, const schedule *s)
{
    return may_stage(f, &t->store, &f->steps[t->end - 1], last_radix(t, s));
}

static void offer_staging(candidates *list, const flow *f, const tile *t, schedule s)
{
    static const struct {
        bool load, store;
    } ways[] = {{false, false}, {true, false}, {false, true}, {true, true}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        s.staged_load = ways[i].load;
        s.staged_store = ways[i].store;
        if ((!s.staged_load || may_stage_load(f, t, &s)) &&
            (!s.staged_store || may_stage_store(f, t, &s)))
            offer_shared_sizes(list, f, t, s);
    }
}

candidates tile_candidates(const flow *f, const tile *t)
{
    /* A real transform's spectrum has a little more than its share of points. */
    int64_t most_points = tile_capacity(f->planner) + tile_capacity(f->planner) / 16;
    candidates list = {0};
    counts threads = line_thread_counts(f, t);
    for (uint32_t i = 0; i < threads.length; i++) {
        schedule s = {.line_threads = threads.of[i]};
        choose_radices(f, t, &s);
        counts lines = line_counts(f, t, s.line_threads);
        for (uint32_t j = 0; j < lines.length; j++) {
            s.lines = lines.of[j];
            if (j == 0 || s.lines * t->line_points <= most_points)
                offer_staging(&list, f, t, s);
        }
    }
    return list;
}
