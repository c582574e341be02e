/* Forward transforms of inputs that are not plain noise. */
#ifndef SPIRFFT_TESTS_PRECISION_SHAPED_H
#define SPIRFFT_TESTS_PRECISION_SHAPED_H

#include "tests/support/tensor.h"
#include "tests/support/trial.h"

typedef struct sample {
    uint64_t item;
    uint64_t index, count; /* within the item */
    quad_complex noise;    /* both parts in [-0.5, 0.5) */
} sample;

typedef quad_complex shape_function(sample at);

typedef struct outcome {
    tensor output, exact;
} outcome;

/* These fail the running test if the library does. */
trial trial_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
outcome run_shaped(const trial *test, shape_function *shape);
void outcome_free(outcome *result);

quad_complex noise_times(sample at, quad factor);

/* Relative L2; if the right answer is all zeros, 0 or infinity. */
double item_error(const outcome *result, uint64_t item);

/* Runs the trial and holds each item of its batch to the bound. */
void assert_each_item_within(const trial *test, shape_function *shape, double bound);

#endif
