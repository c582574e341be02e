/* The rest of FFTW's interface: memory, threads, and accounts of a plan. */
#include "compat/fftw/plan.h"

#include <math.h>
#include <stdlib.h>

/* Programs parse the front of the version. It is short because one that was linked with FFTW has
 * room for only as many characters as FFTW's had. */
const char X(version)[] = "fftw-3.3.10-spirfft";
const char X(cc)[] = "";
const char X(codelet_optim)[] = "";

/* ---- Memory ---------------------------------------------------------------------------------- */

enum { ALLOCATION_ALIGNMENT = 64, FFTW_ALIGNMENT = 16 };

void *X(malloc)(size_t n)
{
    void *memory = NULL;
    return posix_memalign(&memory, ALLOCATION_ALIGNMENT, n) == 0 ? memory : NULL;
}

real *X(alloc_real)(size_t n)
{
    return n > SIZE_MAX / sizeof(real) ? NULL : X(malloc)(n * sizeof(real));
}

complex_pair *X(alloc_complex)(size_t n)
{
    return n > SIZE_MAX / sizeof(complex_pair) ? NULL : X(malloc)(n * sizeof(complex_pair));
}

void X(free)(void *p)
{
    free(p);
}

int X(alignment_of)(real *p)
{
    return (int)((uintptr_t)p % FFTW_ALIGNMENT);
}

/* ---- Threads: the device does the work, and every call here is already thread-safe ----------- */

static atomic_int thread_count = 1;

int X(init_threads)(void)
{
    return 1;
}

void X(plan_with_nthreads)(int nthreads)
{
    thread_count = nthreads > 1 ? nthreads : 1;
}

int X(planner_nthreads)(void)
{
    return thread_count;
}

void X(cleanup_threads)(void)
{
    thread_count = 1;
    X(cleanup)();
}

void X(make_planner_thread_safe)(void)
{
}

void X(threads_set_callback)(void (*parallel_loop)(void *(*)(char *), char *, size_t, int, void *),
                             void *data)
{
    (void)parallel_loop;
    (void)data;
}

/* ---- Accounts of a plan ---------------------------------------------------------------------- */

void X(set_timelimit)(double t)
{
    (void)t; /* planning does not search */
}

/* The textbook count for radix 2: 3 n log2 n additions and 2 n log2 n products, halved if real. */
void X(flops)(plan_handle p, double *add, double *mul, double *fmas)
{
    const problem *task = &p->problem;
    side signal = task->transform == C2R ? OUTPUT : INPUT;
    double points = (double)side_elements(task, signal, task->loops, task->rank);
    double batch = (double)side_elements(task, signal, 0, task->loops);
    double work =
        batch * points * log2(points) * (double)element_reals(task->transform, signal) / 2;
    *add = 3 * work;
    *mul = 2 * work;
    *fmas = 0;
}

double X(estimate_cost)(plan_handle p)
{
    double add = 0;
    double mul = 0;
    double fmas = 0;
    X(flops)(p, &add, &mul, &fmas);
    return add + mul;
}

double X(cost)(plan_handle p)
{
    return X(estimate_cost)(p);
}

void X(fprint_plan)(plan_handle p, FILE *output_file)
{
    (void)fprintf(output_file, "(spirfft-%s", p->direct ? "direct" : "staged");
    for (size_t i = 0; i < p->stage_count; i++)
        (void)fprintf(output_file, "\n%s", spirfft_plan_explain(p->stages[i].trip.plan));
    (void)fputc(')', output_file);
}

void X(print_plan)(plan_handle p)
{
    X(fprint_plan)(p, stdout);
}

char *X(sprint_plan)(plan_handle p)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    X(fprint_plan)(p, stream);
    (void)fclose(stream);
    return text;
}
