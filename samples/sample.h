/* What every sample needs: to stop at the first failure, and to move arrays to the device. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include <spirfft/spirfft.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

static spirfft_error error;

static inline _Noreturn void fail(const char *subject, const char *reason)
{
    fprintf(stderr, "%s: %s\n", subject, reason);
    exit(EXIT_FAILURE);
}

/* Wraps a call that was given &error. */
static inline void check(spirfft_status status)
{
    if (status != SPIRFFT_OK)
        fail("spirfft", error.message);
}

/* `data` may be NULL, for a buffer that the device will fill. */
static inline spirfft_buffer *device_array(spirfft_context *gpu, const void *data, size_t bytes)
{
    spirfft_buffer *buffer = NULL;
    check(spirfft_buffer_create(gpu, bytes, &buffer, &error));
    if (data)
        check(spirfft_buffer_write(buffer, 0, data, bytes, &error));
    return buffer;
}

#endif
