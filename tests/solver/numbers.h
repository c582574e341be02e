/* Arrays of numbers in any precision, which the solver's tests hold on the host and the device. */
#ifndef SPIRFFT_TESTS_SOLVER_NUMBERS_H
#define SPIRFFT_TESTS_SOLVER_NUMBERS_H

#include "tests/support/formats.h"
#include "tests/support/gpu.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

#include <spirfft/solver.h>

/* A precision, on a device that does without some features. */
typedef struct setting {
    spirfft_precision precision;
    uint32_t disable;
} setting;

/* Its small limits make even modest dispatches two-dimensional. */
spirfft_context *gpu_for(setting where);

typedef struct numbers {
    spirfft_precision precision;
    spirfft_element element;
    size_t count, size; /* the size of one */
    char *bytes;
    spirfft_view view; /* between two guards of one element */
} numbers;

/* Random in all the bits of the precision, and on the device already. */
numbers random_numbers(setting where, spirfft_element element, size_t count, rng *source);
void upload(const numbers *array);
/* Also asserts that the guards are untouched. */
void download(numbers *array);
void free_numbers(numbers *array);

quad_complex number_at(const numbers *array, size_t i);
void set_number(numbers *array, size_t i, quad_complex value);

quad_complex plus(quad_complex a, quad_complex b);
quad_complex times(quad_complex a, quad_complex b);
double magnitude(quad_complex z);

/* Asserts that element i is within `roundings` unit roundoffs of `scale` from `exact`. */
void assert_close(const numbers *array, size_t i, quad_complex exact, double scale,
                  double roundings);

#endif
