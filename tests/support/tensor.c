#include "tests/support/tensor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *test_alloc(uint64_t count, size_t size)
{
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) {
        fprintf(stderr, "no memory for %llu items of %zu bytes\n", (unsigned long long)count, size);
        exit(EXIT_FAILURE);
    }
    return memory;
}

tensor tensor_create(uint32_t rank, const uint64_t *lengths, uint64_t batch)
{
    tensor data = {.rank = rank, .batch = batch, .count = batch};
    for (uint32_t axis = 0; axis < rank; axis++) {
        data.lengths[axis] = lengths[axis];
        data.count *= lengths[axis];
    }
    data.values = test_alloc(data.count, sizeof *data.values);
    return data;
}

tensor tensor_copy(const tensor *source)
{
    tensor copy = tensor_create(source->rank, source->lengths, source->batch);
    memcpy(copy.values, source->values, source->count * sizeof *copy.values);
    return copy;
}

void tensor_free(tensor *data)
{
    free(data->values);
    data->values = NULL;
}

quad_complex *tensor_at(const tensor *data, const point *at)
{
    uint64_t offset = at->batch;
    for (uint32_t axis = 0; axis < data->rank; axis++)
        offset = offset * data->lengths[axis] + at->index[axis];
    return &data->values[offset];
}

void tensor_advance(const tensor *data, point *at)
{
    for (uint32_t axis = data->rank; axis-- > 0;) {
        if (++at->index[axis] < data->lengths[axis])
            return;
        at->index[axis] = 0;
    }
    at->batch++;
}
