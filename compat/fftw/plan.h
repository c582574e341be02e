/* A plan takes one of two routes.
 *
 * Direct: both arrays are dense and spirfft has the transform, so one trip does all the work.
 * Staged: the input is gathered into a packed array, goes through any number of stages, and is
 * scattered to the output. That serves any stride, rank and overlap, and sends the device none of
 * the memory between elements, which other threads may be using. */
#ifndef SPIRFFT_COMPAT_FFTW_PLAN_H
#define SPIRFFT_COMPAT_FFTW_PLAN_H

#include "compat/fftw/device.h"
#include "compat/fftw/halfcomplex.h"
#include "compat/fftw/problem.h"

#include <stdatomic.h>

typedef struct stage {
    trip trip;
    /* A half-complex or Hartley axis has a stage of its own. Its trip is R2C or C2R, and the host
     * converts the half spectra. */
    const axis *converted;
    lines lines;
} stage;

struct X(plan_s) {
    atomic_size_t references;
    problem problem;
    array input, output; /* the planner's */
    bool direct;
    size_t packed_bytes; /* the most that the data take at any point of the staged route */
    size_t stage_count;
    stage stages[];
};

/* The last parameter of a planner. Every plan meets every flag: planning never touches the arrays,
 * execution keeps the input and takes any alignment, and there is no search to need wisdom. */
#define ANY_FLAGS unsigned flags __attribute__((unused))

/* Takes over task.axes. Returns NULL if there can be no plan. */
plan_handle plan_create(problem task, array input, array output);

/* The array of one side, from the pointer that a call without split arrays takes. */
array interleaved(transform type, side which, void *data);

#endif
