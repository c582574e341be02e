#include "tests/runtime/impulse.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double tolerance = 1e-5;

static uint64_t position(impulses signal, uint64_t item)
{
    return (1 + signal.seed + item * 7) % signal.length;
}

static float height(impulses signal, uint64_t item)
{
    return 1 + (float)((signal.seed + item) % 1021) / 1024;
}

size_t impulse_bytes(impulses signal)
{
    return signal.length * signal.batch * sizeof(float complex);
}

void impulse_fill(impulses signal, float complex *data)
{
    memset(data, 0, impulse_bytes(signal));
    for (uint64_t item = 0; item < signal.batch; item++)
        data[item * signal.length + position(signal, item)] = height(signal, item);
}

spirfft_status impulse_check(impulses signal, const float complex *spectrum, spirfft_error *error)
{
    for (uint64_t item = 0; item < signal.batch; item++) {
        double complex wave = height(signal, item);
        double complex step =
            cexp(-2 * M_PI * I * (double)position(signal, item) / (double)signal.length);
        for (uint64_t k = 0; k < signal.length; k++, wave *= step) {
            double complex miss = *spectrum++ - wave;
            if (!(fabs(creal(miss)) + fabs(cimag(miss)) < tolerance))
                return fail(error, SPIRFFT_ERROR_AUDIT,
                            "length %" PRIu64 ": element %" PRIu64 " of item %" PRIu64 " is wrong",
                            signal.length, k, item);
        }
    }
    return SPIRFFT_OK;
}

spirfft_status impulse_run(const spirfft_plan *plan, impulses signal, spirfft_error *error)
{
    size_t bytes = impulse_bytes(signal);
    float complex *data = malloc(bytes);
    if (!data)
        return out_of_host_memory(error);
    impulse_fill(signal, data);
    spirfft_status status =
        spirfft_execute_host(plan, SPIRFFT_FORWARD, data, bytes, data, bytes, error);
    if (status == SPIRFFT_OK)
        status = impulse_check(signal, data, error);
    free(data);
    return status;
}

spirfft_status impulse_plan_and_run(spirfft_context *context, impulses signal, uint32_t flags,
                                    spirfft_error *error)
{
    spirfft_plan *plan;
    spirfft_config config = IMPULSE_CONFIG(signal, .flags = flags | SPIRFFT_FORWARD_ONLY);
    TRY(spirfft_plan_create(context, &config, &plan, error));
    spirfft_status status = impulse_run(plan, signal, error);
    spirfft_plan_destroy(plan);
    return status;
}
