/* Each execution allocates its own working memory, as many threads may run one plan at once. */
#include "compat/fftw/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool report_no_memory(void)
{
    return report("out of host memory for a copy of the array");
}

static bool overlap(const trip *work, const real *input, const real *output)
{
    uintptr_t from = (uintptr_t)input;
    uintptr_t to = (uintptr_t)output;
    return from < to + work->output_bytes && to < from + work->input_bytes;
}

static bool run_direct(plan_handle plan, const real *input, real *output)
{
    const trip *work = &plan->stages[0].trip;
    if (!overlap(work, input, output) || (input == output && sides_match(&plan->problem)))
        return trip_run(work, input, output);

    real *copy = malloc(work->input_bytes);
    if (!copy)
        return report_no_memory();
    bool done = trip_run(work, memcpy(copy, input, work->input_bytes), output);
    free(copy);
    return done;
}

/* Leaves the result in *data. */
static bool run_stage(const stage *step, real **data, real **spare)
{
    real *from = *data;
    real *to = *spare;
    if (step->converted && step->converted->kind == FFTW_HC2R) {
        spectra_from_halfcomplex(step->lines, from, to);
        return trip_run(&step->trip, to, from);
    }
    if (!trip_run(&step->trip, from, to))
        return false;
    if (step->converted) {
        reals_from_spectra(step->converted->kind, step->lines, to, from);
    } else {
        *data = to;
        *spare = from;
    }
    return true;
}

static bool run_staged(plan_handle plan, array input, array output)
{
    if (plan->packed_bytes == 0)
        return true;
    real *memory = malloc(2 * plan->packed_bytes);
    if (!memory)
        return report_no_memory();
    real *data = memory;
    real *spare = memory + plan->packed_bytes / sizeof(real);

    gather_input(&plan->problem, input, data);
    bool done = true;
    for (size_t i = 0; done && i < plan->stage_count; i++)
        done = run_stage(&plan->stages[i], &data, &spare);
    if (done)
        scatter_output(&plan->problem, data, output);
    free(memory);
    return done;
}

/* FFTW's execution has no way to fail, so a failure must not leave what looks like a result. */
static void run(plan_handle plan, array input, array output)
{
    bool done =
        plan->direct ? run_direct(plan, input.real, output.real) : run_staged(plan, input, output);
    if (!done)
        fill_output(&plan->problem, NAN, output);
}

static void run_interleaved(plan_handle plan, void *input, void *output)
{
    transform type = plan->problem.transform;
    run(plan, interleaved(type, INPUT, input), interleaved(type, OUTPUT, output));
}

void X(execute)(plan_handle p)
{
    run(p, p->input, p->output);
}

void X(execute_dft)(plan_handle p, complex_pair *in, complex_pair *out)
{
    run_interleaved(p, in, out);
}

void X(execute_dft_r2c)(plan_handle p, real *in, complex_pair *out)
{
    run_interleaved(p, in, out);
}

void X(execute_dft_c2r)(plan_handle p, complex_pair *in, real *out)
{
    run_interleaved(p, in, out);
}

void X(execute_r2r)(plan_handle p, real *in, real *out)
{
    run_interleaved(p, in, out);
}

void X(execute_split_dft)(plan_handle p, real *ri, real *ii, real *ro, real *io)
{
    run(p, (array){ri, ii}, (array){ro, io});
}

void X(execute_split_dft_r2c)(plan_handle p, real *in, real *ro, real *io)
{
    run(p, (array){in, NULL}, (array){ro, io});
}

void X(execute_split_dft_c2r)(plan_handle p, real *ri, real *ii, real *out)
{
    run(p, (array){ri, ii}, (array){out, NULL});
}
