/* The one context that all plans share. The first plan that needs it makes it. */
#ifndef SPIRFFT_COMPAT_FFTW_DEVICE_H
#define SPIRFFT_COMPAT_FFTW_DEVICE_H

#include "compat/fftw/api.h"

/* One trip through the device. */
typedef struct trip {
    spirfft_plan *plan;
    spirfft_direction direction;
    size_t input_bytes;
    size_t output_bytes;
} trip;

/* FFTW's calls cannot return a cause, so on failure these write it to stderr and return false. */
bool trip_create(spirfft_config config, spirfft_direction direction, trip *made);
bool trip_run(const trip *self, const real *input, real *output);
bool report(const char *cause);

void trip_destroy(trip *self);

#endif
