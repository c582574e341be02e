#include "tools/bench/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What spirfft's time is compared with. */
enum { FLOOR, RECORDED_PEER, LIVE_PEER, RIVAL_COUNT = LIVE_PEER + MAX_PEERS };

typedef struct results {
    const testbed *bed;
    const result *rows;
    size_t count;
} results;

static bool was_timed(const result *row)
{
    return row->ms > 0 && !row->failed;
}

/* A time from another card or day counts only as a multiple of that run's floor. */
static double recorded_vkfft_ms(const result *row)
{
    const double *recorded = row->spec->recorded_ms;
    if (is_latency_case(row->spec))
        return recorded[RECORDED_VKFFT];
    return recorded[RECORDED_COPY] > 0
               ? recorded[RECORDED_VKFFT] / recorded[RECORDED_COPY] * row->copy_ms
               : 0;
}

static double rival_ms(const result *row, size_t rival)
{
    if (rival == FLOOR)
        return is_latency_case(row->spec) ? 0 : row->copy_ms;
    return rival == RECORDED_PEER ? recorded_vkfft_ms(row) : row->peer_ms[rival - LIVE_PEER];
}

/* No group stands for the throughput cases that both recorded peers run. */
static bool belongs(const result *row, const char *group)
{
    const bench_case *spec = row->spec;
    if (group)
        return strcmp(spec->group, group) == 0;
    return !is_latency_case(spec) && spec->recorded_ms[RECORDED_CUFFT] > 0 &&
           spec->recorded_ms[RECORDED_VKFFT] > 0;
}

static bool has_column(const results *all, size_t rival)
{
    for (size_t i = 0; i < all->count; i++)
        if (rival_ms(&all->rows[i], rival) > 0)
            return true;
    return false;
}

static void print_heading(FILE *out, const results *all, size_t rival)
{
    phrase heading = {"time over copy"};
    if (rival != FLOOR)
        snprintf(heading.chars, sizeof heading.chars, "speed over %s",
                 rival == RECORDED_PEER ? "vkfft (rec.)"
                                        : all->bed->peers[rival - LIVE_PEER]->name);
    fprintf(out, " %23s", heading.chars);
}

static void print_mean(FILE *out, const results *all, const char *group, size_t rival)
{
    double logs = 0;
    double count = 0;
    for (const result *row = all->rows; row < all->rows + all->count; row++)
        if (was_timed(row) && belongs(row, group) && rival_ms(row, rival) > 0) {
            logs += log(rival_ms(row, rival) / row->ms);
            count++;
        }
    if (count > 0)
        fprintf(out, " %23.2f", exp((rival == FLOOR ? -logs : logs) / count));
    else
        fprintf(out, " %23s", "-");
}

static void print_group(FILE *out, const results *all, const char *group)
{
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        count += was_timed(&all->rows[i]) && belongs(&all->rows[i], group);
    if (count == 0)
        return;
    fprintf(out, "%-16s %5zu", group ? group : "both peers run", count);
    for (size_t rival = FLOOR; rival < RIVAL_COUNT; rival++)
        if (has_column(all, rival))
            print_mean(out, all, group, rival);
    fputc('\n', out);
}

static void print_groups(FILE *out, const results *all)
{
    fprintf(out, "\n%-16s %5s", "geometric means", "cases");
    for (size_t rival = FLOOR; rival < RIVAL_COUNT; rival++)
        if (has_column(all, rival))
            print_heading(out, all, rival);
    fputc('\n', out);
    for (size_t i = 0; i < all->count; i++) {
        const char *group = all->rows[i].spec->group;
        size_t first = 0;
        while (!belongs(&all->rows[first], group))
            first++;
        if (first == i)
            print_group(out, all, group);
    }
    print_group(out, all, NULL);
}

static void print_worst_case(FILE *out, const results *all)
{
    const bench_case *worst = NULL;
    double worst_ratio = 0;
    for (const result *row = all->rows; row < all->rows + all->count; row++)
        for (size_t rival = RECORDED_PEER; rival < RIVAL_COUNT; rival++)
            if (was_timed(row) && !is_latency_case(row->spec) && rival_ms(row, rival) > 0 &&
                row->ms / rival_ms(row, rival) > worst_ratio) {
                worst_ratio = row->ms / rival_ms(row, rival);
                worst = row->spec;
            }
    if (worst)
        fprintf(out, "Worst against the fastest peer: %.2f times its time, on %s %s %s.\n",
                worst_ratio, kind_phrase(worst).chars, precision_phrase(&worst->config).chars,
                shape_phrase(&worst->config).chars);
}

static void print_plans_and_clock(FILE *out, const results *all)
{
    double *plan_ms = calloc(all->count, sizeof *plan_ms);
    size_t timed = 0;
    size_t slow = 0;
    for (const result *row = all->rows; plan_ms && row < all->rows + all->count; row++)
        if (was_timed(row)) {
            plan_ms[timed++] = row->plan.plan_ms;
            slow += row->clock < FULL_SPEED;
        }
    if (timed > 0) {
        double middle = median(plan_ms, timed);
        fprintf(out, "Plans: median %.0f ms, worst %.0f ms.\n", middle, plan_ms[timed - 1]);
        fprintf(out, "The clock held in %zu of %zu cases: a copy before and after ran at %.0f%%%s",
                timed - slow, timed, 100 * FULL_SPEED, " of its first speed or more.\n");
    }
    free(plan_ms);
}

void print_summary(FILE *out, const testbed *bed, const result *rows, size_t count)
{
    results all = {bed, rows, count};
    print_groups(out, &all);
    fputc('\n', out);
    print_worst_case(out, &all);
    print_plans_and_clock(out, &all);
}
