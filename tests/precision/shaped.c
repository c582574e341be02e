#include "tests/precision/shaped.h"

#include "tests/support/guarded.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"
#include "tests/support/testing.h"

#include <math.h>

trial trial_of(const char *format, ...)
{
    char line[256];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    trial test = TRIAL(.flags = SPIRFFT_FORWARD_ONLY);
    assert_true(trial_parse(line, &test));
    return test;
}

outcome run_shaped(const trial *test, shape_function *shape)
{
    layout array = input_layout(&test->config, SPIRFFT_FORWARD);
    tensor input = tensor_create(array.rank, array.lengths, array.batch);
    uint64_t count = input.count / input.batch;
    rng source = {test->seed};
    for (uint64_t i = 0; i < input.count; i++) {
        sample at = {i / count, i % count, count, {random_centred(&source), 0}};
        at.noise.im = random_centred(&source);
        input.values[i] = shape(at);
    }

    spirfft_plan *plan = NULL;
    outcome result;
    assert_ok(spirfft_plan_create(test_gpu(&test->options), &test->config, &plan, &error));
    assert_ok(run_guarded(plan, test, SPIRFFT_FORWARD, &input, NULL, &result.output, &error));
    result.exact = reference_transform(&test->config, SPIRFFT_FORWARD, &input, TIER_QUAD);
    spirfft_plan_destroy(plan);
    tensor_free(&input);
    return result;
}

void outcome_free(outcome *result)
{
    tensor_free(&result->output);
    tensor_free(&result->exact);
}

quad_complex noise_times(sample at, quad factor)
{
    return (quad_complex){at.noise.re * factor, at.noise.im * factor};
}

double item_error(const outcome *result, uint64_t item)
{
    uint64_t count = result->exact.count / result->exact.batch;
    quad wrong = 0, whole = 0;
    for (uint64_t i = item * count; i < (item + 1) * count; i++) {
        quad_complex ours = result->output.values[i], right = result->exact.values[i];
        quad re = ours.re - right.re, im = ours.im - right.im;
        wrong += re * re + im * im;
        whole += right.re * right.re + right.im * right.im;
    }
    return wrong == 0 ? 0 : sqrt((double)(wrong / whole));
}

void assert_each_item_within(const trial *test, shape_function *shape, double bound)
{
    outcome result = run_shaped(test, shape);
    for (uint64_t item = 0; item < result.exact.batch; item++) {
        double error = item_error(&result, item);
        if (!(error <= bound)) {
            trial_print(stderr, test);
            fail_msg("\nitem %d has an error of %.3g, and the bound is %.3g", (int)item, error,
                     bound);
        }
    }
    outcome_free(&result);
}
