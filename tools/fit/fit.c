/* The planner only needs the order of each case's fastest plans, so the loss has four parts:
 *
 *   spread   the errors of a case's plans about their mean, with slow plans counting for less
 *   offset   that mean, which keeps the times true enough for the watchdog and across cases
 *   regret   how slow the plans are that the model ranks first
 *   drift    how far the constants have moved from the prior
 *
 * All are in logarithms. The model has steps and corners, so the search uses no gradient: it is a
 * compass search (Kolda, Lewis and Torczon, 2003), which scales one constant at a time. */
#include "tools/fit/fit.h"

#include "base/os.h"
#include "base/util.h"

#include <math.h>
#include <string.h>

static const double OFFSET_WEIGHT = 0.3, REGRET_WEIGHT = 0.1, DRIFT_WEIGHT = 2e-3;

/* Plans that the model puts within about this share of each other are both its choice. */
static const double TIE = 0.02;

static const double steps[] = {2, 1.4, 1.15, 1.05};

/* clang-format off */
static const char *const timing_keys[] = {
    "memory_rate", "issue_cost", "latency", "cache_rate", "burst_rate", "shared_rate",
    "launch_cycles", "chunk_cycles", "barrier_cycles", "first_barrier_cycles", "thread_cost", "float64_cost",
    "memory_run_bytes", "load_run_bytes", "store_run_bytes", "misaligned_run_bytes",
    "fill_run_bytes", "straddled_lines", "access_cost",
    "split_sector_cost", "local_exposure", "exchange_cost", "code_instructions",
    "base_registers", "registers_per_word",
    "strip_run_bytes", "relay_latency", "relay_start_cycles", "relay_ring_cost",
    "relay_short_run_cost", NULL};
static const char *const hardware_keys[] = {
    "unit_shared_bytes", "unit_threads", "unit_groups", "unit_registers", "thread_registers",
    "tight_registers_per_word", "spill_cost", NULL};
/* clang-format on */

typedef struct point {
    route route;
    double measured; /* the logarithm of its seconds */
    double error;    /* and of the model's, less that */
} point;

typedef struct group {
    const bench_case *spec;
    point *points;
    size_t count;
    double fastest;
} group;

typedef struct fitting {
    const sample_list *samples;
    const fit_options *options;
    profile *device;
    device_limits limits; /* every route's planner points here, and so to the profile */
    group *groups;
    size_t group_count;
    const profile_key **keys;
    size_t key_count;
    fit_quality *quality;
} fitting;

/* ---- Setting up ---- */

static group *group_for(arena *memory, fitting *job, const bench_case *spec)
{
    for (size_t i = job->group_count; i-- > 0;)
        if (is_same_case(job->groups[i].spec, spec))
            return &job->groups[i];
    group *made = ARENA_APPEND(memory, job->groups, job->group_count);
    *made = (group){.spec = spec, .fastest = HUGE_VAL};
    return made;
}

static void gather_points(arena *memory, fitting *job)
{
    for (size_t i = 0; i < job->samples->count; i++) {
        const sample *timed = &job->samples->of[i];
        point made = {.measured = log(timed->seconds)};
        if (sample_route(memory, timed, &job->limits, &made.route, NULL) != SPIRFFT_OK)
            continue;
        group *own = group_for(memory, job, &timed->spec);
        *ARENA_APPEND(memory, own->points, own->count) = made;
        own->fastest = MIN(own->fastest, made.measured);
    }
    if (job->group_count == 0)
        arena_fail(memory, SPIRFFT_ERROR_INVALID_ARGUMENT,
                   "none of the %zu samples is a plan under profile %s; start from the profile "
                   "that they were measured with",
                   job->samples->count, job->device->name);
}

static void add_keys(arena *memory, fitting *job, const char *const *names)
{
    for (; *names; names++) {
        const profile_key *key = profile_keys;
        while (key->name && strcmp(key->name, *names) != 0)
            key++;
        ENSURE(memory, key->name);
        *ARENA_APPEND(memory, job->keys, job->key_count) = key;
    }
}

/* ---- The loss ---- */

static void reprice(arena *memory, void *argument)
{
    const fitting *job = argument;
    for (group *g = job->groups; g < job->groups + job->group_count; g++) {
        for (point *p = g->points; p < g->points + g->count; p++) {
            planner *planner = p->route.flow->planner;
            planner->memory = memory;
            double seconds = 0;
            for (uint32_t i = 0; i < p->route.dispatch_count; i++) {
                const dispatch_plan *was = &p->route.dispatches[i];
                dispatch_plan now = dispatch_of(p->route.flow, was->passes, was->pass_count);
                seconds += dispatch_seconds(planner, &now, planner->task->batch);
            }
            p->error = log(seconds) - p->measured;
        }
    }
}

static double modelled(const point *p)
{
    return p->measured + p->error;
}

static const point *ranked_first(const group *g)
{
    const point *first = g->points;
    for (const point *p = g->points; p < g->points + g->count; p++)
        if (modelled(p) < modelled(first))
            first = p;
    return first;
}

static double group_loss(const group *g)
{
    double least = modelled(ranked_first(g));
    double weights = 0, errors = 0, squares = 0, choices = 0, regrets = 0;
    for (const point *p = g->points; p < g->points + g->count; p++) {
        double slowness = p->measured - g->fastest, weight = exp(-slowness);
        weights += weight;
        errors += weight * p->error;
        squares += weight * p->error * p->error;
        double chosen = exp((least - modelled(p)) / TIE);
        choices += chosen;
        regrets += chosen * slowness;
    }
    double offset = errors / weights, spread = squares / weights - offset * offset;
    return spread + OFFSET_WEIGHT * offset * offset + REGRET_WEIGHT * regrets / choices;
}

static double drift(const fitting *job)
{
    profile prior = *job->options->prior;
    double sum = 0;
    for (size_t i = 0; i < job->key_count; i++) {
        double was = *profile_number(&prior, job->keys[i]);
        double now = *profile_number(job->device, job->keys[i]);
        if (was > 0 && now > 0)
            sum += log(now / was) * log(now / was);
    }
    return sum;
}

/* Not finite if a sample's relay is no longer possible. Pricing relays takes memory. */
static double loss(arena *memory, fitting *job)
{
    arena scratch = {0};
    spirfft_error error;
    spirfft_status status = arena_run(&scratch, reprice, job, &error);
    arena_free(&scratch);
    if (status != SPIRFFT_OK)
        arena_fail(memory, status, "%s", error.message);
    double sum = DRIFT_WEIGHT * drift(job);
    for (size_t i = 0; i < job->group_count; i++)
        sum += group_loss(&job->groups[i]);
    return sum;
}

/* ---- The search ---- */

/* Scales a constant again and again while that lowers the loss, and says whether it did at all. */
static bool push(arena *memory, fitting *job, const profile_key *key, double factor, double *least)
{
    double *number = profile_number(job->device, key);
    for (bool has_moved = false;; has_moved = true) {
        double was = *number;
        *number = MIN(MAX(was * factor, key->least), key->most);
        double tried = *number != was ? loss(memory, job) : *least;
        if (!(tried < *least * (1 - 1e-4))) {
            *number = was;
            return has_moved;
        }
        *least = tried;
    }
}

static bool sweep(arena *memory, fitting *job, double step, double *least)
{
    bool has_moved = false;
    for (size_t i = 0; i < job->key_count; i++)
        if (push(memory, job, job->keys[i], step, least) ||
            push(memory, job, job->keys[i], 1 / step, least))
            has_moved = true;
    return has_moved;
}

static void judge(const fitting *job)
{
    fit_quality sum = {.cases = job->group_count};
    for (const group *g = job->groups; g < job->groups + job->group_count; g++) {
        double slowness = ranked_first(g)->measured - g->fastest;
        sum.regret += slowness;
        sum.worst_regret = MAX(sum.worst_regret, slowness);
        sum.samples += g->count;
        for (const point *p = g->points; p < g->points + g->count; p++)
            sum.error += p->error * p->error;
    }
    sum.error = sqrt(sum.error / (double)sum.samples);
    sum.regret = exp(sum.regret / (double)sum.cases);
    sum.worst_regret = exp(sum.worst_regret);
    *job->quality = sum;
}

static void run_fit(arena *memory, void *argument)
{
    fitting *job = argument;
    double deadline = os_seconds() + job->options->most_seconds;
    gather_points(memory, job);
    add_keys(memory, job, timing_keys);
    if (job->options->fits_hardware)
        add_keys(memory, job, hardware_keys);
    double least = loss(memory, job);
    for (size_t turn = 0, idle = 0; idle < COUNT_OF(steps) && os_seconds() < deadline; turn++)
        idle = sweep(memory, job, steps[turn % COUNT_OF(steps)], &least) ? 0 : idle + 1;
    loss(memory, job);
    judge(job);
}

spirfft_status fit_profile(const sample_list *samples, const fit_options *options, profile *device,
                           fit_quality *quality, spirfft_error *error)
{
    fitting job = {.samples = samples,
                   .options = options,
                   .device = device,
                   .limits = profile_limits(device),
                   .quality = quality};
    arena memory = {0};
    spirfft_status status = arena_run(&memory, run_fit, &job, error);
    arena_free(&memory);
    return status;
}

void print_quality(FILE *out, const fit_quality *quality)
{
    fprintf(out,
            "%zu plans of %zu cases: times within %.0f%%; the model's choice takes %.3f times the "
            "fastest, and at worst %.2f\n",
            quality->samples, quality->cases, 100 * expm1(quality->error), quality->regret,
            quality->worst_regret);
}
