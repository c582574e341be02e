#include "compat/fftw/plan.h"

#include <stdlib.h>

/* A stage keeps one of spirfft's axes for all that lie after its own. */
enum { MAX_STAGE_AXES = SPIRFFT_MAX_RANK - 1 };

static bool is_converted(const problem *task, size_t index)
{
    return task->transform == R2R && task->axes[index].kind <= FFTW_DHT;
}

static spirfft_axis device_axis(const problem *task, size_t index)
{
    static const spirfft_axis real_axes[] = {
        [FFTW_R2HC] = SPIRFFT_AXIS_FOURIER, [FFTW_HC2R] = SPIRFFT_AXIS_FOURIER,
        [FFTW_DHT] = SPIRFFT_AXIS_FOURIER,  [FFTW_REDFT00] = SPIRFFT_AXIS_DCT1,
        [FFTW_REDFT10] = SPIRFFT_AXIS_DCT2, [FFTW_REDFT01] = SPIRFFT_AXIS_DCT3,
        [FFTW_REDFT11] = SPIRFFT_AXIS_DCT4, [FFTW_RODFT00] = SPIRFFT_AXIS_DST1,
        [FFTW_RODFT10] = SPIRFFT_AXIS_DST2, [FFTW_RODFT01] = SPIRFFT_AXIS_DST3,
        [FFTW_RODFT11] = SPIRFFT_AXIS_DST4,
    };
    if (index < task->loops)
        return SPIRFFT_AXIS_SKIP;
    return task->transform == R2R ? real_axes[task->axes[index].kind] : SPIRFFT_AXIS_FOURIER;
}

/* For R2R the axes name the types, and the kind only says that both sides are real. */
static spirfft_kind device_kind(transform type)
{
    if (type == R2R)
        return SPIRFFT_DCT2;
    return type == R2C || type == C2R ? SPIRFFT_R2C : SPIRFFT_C2C;
}

static spirfft_direction device_direction(transform type)
{
    return type == C2C_BACKWARD || type == C2R ? SPIRFFT_INVERSE : SPIRFFT_FORWARD;
}

static void append_axis(spirfft_config *config, size_t length, spirfft_axis operation)
{
    config->shape[config->rank] = length;
    config->axes[config->rank++] = operation;
}

static bool can_go_direct(const problem *task)
{
    for (size_t i = task->loops; i < task->rank; i++)
        if (is_converted(task, i))
            return false;
    return task->rank > task->loops && task->rank - (task->loops > 0) <= SPIRFFT_MAX_RANK &&
           side_is_dense(task, INPUT) && side_is_dense(task, OUTPUT);
}

static uint64_t element_stride(const problem *task, side which, size_t index)
{
    return (uint64_t)(task->axes[index].strides[which] / element_reals(task->transform, which));
}

static bool plan_direct(plan_handle plan)
{
    const problem *task = &plan->problem;
    spirfft_direction direction = device_direction(task->transform);
    side signal = direction == SPIRFFT_FORWARD ? INPUT : OUTPUT;
    side spectrum = direction == SPIRFFT_FORWARD ? OUTPUT : INPUT;

    spirfft_config config = SPIRFFT_CONFIG(.kind = device_kind(task->transform));
    if (task->loops > 0) {
        config.batch = (uint64_t)task->axes[0].length;
        config.signal_distance = element_stride(task, signal, 0);
        config.spectrum_distance = element_stride(task, spectrum, 0);
    }
    for (size_t i = task->loops > 0; i < task->rank; i++) {
        config.signal_strides[config.rank] = element_stride(task, signal, i);
        config.spectrum_strides[config.rank] = element_stride(task, spectrum, i);
        append_axis(&config, (size_t)task->axes[i].length, device_axis(task, i));
    }
    plan->direct = true;
    plan->stage_count = trip_create(config, direction, &plan->stages[0].trip);
    return plan->stage_count > 0;
}

/* The transform of a stage that ends at axis `end`. Only the last axis is ever real. */
static transform stage_transform(const problem *task, size_t end)
{
    if (is_converted(task, end - 1))
        return task->axes[end - 1].kind == FFTW_HC2R ? C2R : R2C;
    if (task->transform == R2R || end == task->rank)
        return task->transform;
    return device_direction(task->transform) == SPIRFFT_FORWARD ? C2C_FORWARD : C2C_BACKWARD;
}

static void reserve(plan_handle plan, size_t bytes)
{
    if (plan->packed_bytes < bytes)
        plan->packed_bytes = bytes;
}

/* Adds the stage that transforms the axes [first, end) of the packed array. */
static bool add_stage(plan_handle plan, size_t first, size_t end)
{
    const problem *task = &plan->problem;
    side spectrum = task->transform == C2R ? INPUT : OUTPUT;
    stage *next = &plan->stages[plan->stage_count];
    next->converted = is_converted(task, first) ? &task->axes[first] : NULL;
    next->lines = (lines){.before = side_elements(task, spectrum, 0, first),
                          .length = (size_t)task->axes[first].length,
                          .after = side_elements(task, spectrum, end, task->rank)};

    transform type = stage_transform(task, end);
    spirfft_config config = SPIRFFT_CONFIG(.kind = device_kind(type), .batch = next->lines.before);
    for (size_t i = first; i < end; i++)
        append_axis(&config, (size_t)task->axes[i].length, device_axis(task, i));
    if (next->lines.after > 1)
        append_axis(&config, next->lines.after, SPIRFFT_AXIS_SKIP);
    if (!trip_create(config, device_direction(type), &next->trip))
        return false;

    plan->stage_count++;
    reserve(plan, next->trip.input_bytes);
    reserve(plan, next->trip.output_bytes);
    return true;
}

static bool can_share_stage(const problem *task, size_t first, size_t other)
{
    return other - first < MAX_STAGE_AXES && !is_converted(task, first) &&
           !is_converted(task, other);
}

static bool add_stages(plan_handle plan)
{
    const problem *task = &plan->problem;
    for (size_t first = task->loops; first < task->rank;) {
        size_t end = first + 1;
        while (end < task->rank && can_share_stage(task, first, end))
            end++;
        if (!add_stage(plan, first, end))
            return false;
        first = end;
    }
    return true;
}

static bool plan_staged(plan_handle plan)
{
    const problem *task = &plan->problem;
    size_t reals = (size_t)element_reals(task->transform, INPUT);
    reserve(plan, side_elements(task, INPUT, 0, task->rank) * reals * sizeof(real));
    if (!add_stages(plan))
        return false;

    /* The stage with the real axis is last, as C2R needs; R2C needs it first. The others commute.
     */
    if (task->transform == R2C) {
        stage real_stage = plan->stages[plan->stage_count - 1];
        plan->stages[plan->stage_count - 1] = plan->stages[0];
        plan->stages[0] = real_stage;
    }
    return true;
}

plan_handle plan_create(problem task, array input, array output)
{
    plan_handle plan = NULL;
    if (problem_is_valid(&task)) {
        problem_simplify(&task);
        plan = calloc(1, sizeof *plan + task.rank * sizeof(stage));
    }
    if (!plan) {
        free(task.axes);
        return NULL;
    }
    atomic_init(&plan->references, 1);
    plan->problem = task;
    plan->input = input;
    plan->output = output;

    bool empty = side_elements(&task, INPUT, 0, task.loops) == 0;
    if (empty || (can_go_direct(&task) ? plan_direct(plan) : plan_staged(plan)))
        return plan;
    X(destroy_plan)(plan);
    return NULL;
}

array interleaved(transform type, side which, void *data)
{
    real *first = data;
    return (array){first, first && element_reals(type, which) == 2 ? first + 1 : NULL};
}

plan_handle X(copy_plan)(plan_handle plan)
{
    if (plan)
        plan->references++;
    return plan;
}

void X(destroy_plan)(plan_handle p)
{
    if (!p || --p->references > 0)
        return;
    for (size_t i = 0; i < p->stage_count; i++)
        trip_destroy(&p->stages[i].trip);
    free(p->problem.axes);
    free(p);
}
