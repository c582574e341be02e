/* Runs a few lines of GLSL on the shader library, once for each case in an array. */
#ifndef SPIRFFT_TESTS_RUNNER_H
#define SPIRFFT_TESTS_RUNNER_H

#include "src/vulkan/pipeline.h"

typedef struct shader_mode {
    const char *name;
    spirfft_precision precision;
    uint32_t features; /* spirfft_feature bits; the device is made without the others */
} shader_mode;

typedef struct runner {
    spirfft_context *gpu;
    pipeline *shader;
    spirfft_buffer *input, *output;
} runner;

/* `body` reads sf_complex x[i] and writes sf_complex y[i], for the case numbered `n`. A run's
 * arrays have at most `bytes`. */
runner runner_start(shader_mode mode, const char *body, size_t bytes);
void runner_run(const runner *job, uint32_t cases, const void *input, size_t input_bytes,
                void *output, size_t output_bytes);
void runner_stop(runner *job);

#endif
