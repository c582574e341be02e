/* FFTW along one axis of a tensor, in any of its four precisions and from any thread. */
#ifndef SPIRFFT_TESTS_FFTW_LINES_H
#define SPIRFFT_TESTS_FFTW_LINES_H

#include "tests/support/tensor.h"

typedef enum tier { TIER_FLOAT, TIER_DOUBLE, TIER_LONG_DOUBLE, TIER_QUAD } tier;

typedef struct line_transform {
    spirfft_axis type; /* Fourier, or the cosine or sine type to run */
    bool inverse;      /* these two are for a Fourier axis */
    bool halved;       /* R2C, or if inverse C2R */
    uint64_t length;   /* of the signal */
} line_transform;

void transform_lines(tensor *data, uint32_t axis, line_transform line, tier arithmetic);

quad tier_round(tier arithmetic, quad value);

#endif
