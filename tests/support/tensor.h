/* A batch of packed arrays in quadruple precision: the form in which tests think of any data. */
#ifndef SPIRFFT_TESTS_TENSOR_H
#define SPIRFFT_TESTS_TENSOR_H

#include "tests/support/formats.h"

typedef struct tensor {
    uint32_t rank;
    uint64_t lengths[SPIRFFT_MAX_RANK];
    uint64_t batch;
    uint64_t count;
    quad_complex *values;
} tensor;

/* An element's coordinates, as a hook sees them. */
typedef struct point {
    uint64_t index[SPIRFFT_MAX_RANK];
    uint64_t batch;
} point;

/* calloc that ends the program when it fails. */
void *test_alloc(uint64_t count, size_t size);

tensor tensor_create(uint32_t rank, const uint64_t *lengths, uint64_t batch); /* of zeros */
tensor tensor_copy(const tensor *source);
void tensor_free(tensor *data);

quad_complex *tensor_at(const tensor *data, const point *at);

/* Steps in the order of `values`. Start at (point){0}. */
void tensor_advance(const tensor *data, point *at);

#endif
