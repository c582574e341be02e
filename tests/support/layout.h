/* Where a config says that elements lie. This is worked out from the manual, not by the library. */
#ifndef SPIRFFT_TESTS_LAYOUT_H
#define SPIRFFT_TESTS_LAYOUT_H

#include "tests/support/tensor.h"

typedef struct layout {
    spirfft_precision format;
    bool real, split;
    uint32_t rank;
    uint64_t lengths[SPIRFFT_MAX_RANK]; /* gaps included */
    spirfft_gap gaps[SPIRFFT_MAX_RANK];
    uint64_t strides[SPIRFFT_MAX_RANK];
    uint64_t distance;
    uint64_t batch;
} layout;

/* A config's fields with their defaults filled in. */
spirfft_axis axis_type(const spirfft_config *config, uint32_t axis);
uint64_t tap_count(const spirfft_config *config, uint32_t axis);
uint32_t real_fourier_axis(const spirfft_config *config); /* `rank` unless the kind is R2C */

/* The input of PREPARE_FILTER is the taps. */
layout input_layout(const spirfft_config *config, spirfft_direction direction);
layout output_layout(const spirfft_config *config, spirfft_direction direction);

uint64_t stored_length(const layout *array, uint32_t axis);
uint64_t layout_bytes(const layout *array); /* if split, of each half */

/* The byte offset of an element's real part, or false if it lies in a gap. */
bool layout_locate(const layout *array, const point *at, uint64_t *offset);

/* `parts` are where the real and the imaginary part of the first element lie. Gaps read as zero. */
tensor layout_read(const layout *array, const uint8_t *const parts[2]);
void layout_write(const layout *array, const tensor *data, uint8_t *const parts[2]);

#endif
