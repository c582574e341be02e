#include "tests/support/fftw_lines.h"

#include <fftw3.h>
#include <pthread.h>
#include <stdlib.h>

#if LDBL_MANT_DIG >= 113
#define QUAD_NAME FFTW_MANGLE_LONG_DOUBLE
#else
#define QUAD_NAME FFTW_MANGLE_QUAD
#ifdef __clang__ /* fftw3.h declares these for GCC alone */
FFTW_DEFINE_API(FFTW_MANGLE_QUAD, quad, fftwq_complex)
#endif
#endif

static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

static const fftw_r2r_kind real_kinds[] = {
    [SPIRFFT_AXIS_DCT1] = FFTW_REDFT00, [SPIRFFT_AXIS_DCT2] = FFTW_REDFT10,
    [SPIRFFT_AXIS_DCT3] = FFTW_REDFT01, [SPIRFFT_AXIS_DCT4] = FFTW_REDFT11,
    [SPIRFFT_AXIS_DST1] = FFTW_RODFT00, [SPIRFFT_AXIS_DST2] = FFTW_RODFT10,
    [SPIRFFT_AXIS_DST3] = FFTW_RODFT01, [SPIRFFT_AXIS_DST4] = FFTW_RODFT11};

/* Each line is copied to an array of pairs. A real signal is the first of each pair, and a cosine
 * or sine transform runs on both. */
#define DEFINE_TIER(name, X, real)                                                                 \
    static X(plan) plan_##name(line_transform line, X(complex) * in, X(complex) * out)             \
    {                                                                                              \
        int n = (int)line.length;                                                                  \
        if (line.type != SPIRFFT_AXIS_FOURIER)                                                     \
            return X(plan_many_r2r)(1, &n, 2, *in, NULL, 2, 1, *out, NULL, 2, 1,                   \
                                    &real_kinds[line.type], FFTW_ESTIMATE);                        \
        if (!line.halved)                                                                          \
            return X(plan_dft_1d)(n, in, out, line.inverse ? 1 : -1, FFTW_ESTIMATE);               \
        if (line.inverse)                                                                          \
            return X(plan_many_dft_c2r)(1, &n, 1, in, NULL, 1, 0, *out, NULL, 2, 0,                \
                                        FFTW_ESTIMATE);                                            \
        return X(plan_many_dft_r2c)(1, &n, 1, *in, NULL, 2, 0, out, NULL, 1, 0, FFTW_ESTIMATE);    \
    }                                                                                              \
                                                                                                   \
    static void run_##name(const tensor *from, tensor *to, uint32_t axis, uint64_t stride,         \
                           line_transform line)                                                    \
    {                                                                                              \
        uint64_t reads = from->lengths[axis];                                                      \
        uint64_t writes = to->lengths[axis];                                                       \
        X(complex) *in = test_alloc(line.length, sizeof *in);                                      \
        X(complex) *out = test_alloc(line.length, sizeof *out);                                    \
        pthread_mutex_lock(&planner_lock);                                                         \
        X(plan) plan = plan_##name(line, in, out);                                                 \
        pthread_mutex_unlock(&planner_lock);                                                       \
        for (uint64_t i = 0; i < from->count / reads; i++) {                                       \
            const quad_complex *x = from->values + i / stride * stride * reads + i % stride;       \
            quad_complex *y = to->values + i / stride * stride * writes + i % stride;              \
            for (uint64_t j = 0; j < reads; j++) {                                                 \
                in[j][0] = (real)x[j * stride].re;                                                 \
                in[j][1] = (real)x[j * stride].im;                                                 \
            }                                                                                      \
            X(execute)(plan);                                                                      \
            for (uint64_t j = 0; j < writes; j++)                                                  \
                y[j * stride] = (quad_complex){out[j][0], out[j][1]};                              \
        }                                                                                          \
        pthread_mutex_lock(&planner_lock);                                                         \
        X(destroy_plan)(plan);                                                                     \
        pthread_mutex_unlock(&planner_lock);                                                       \
        free(in);                                                                                  \
        free(out);                                                                                 \
    }

DEFINE_TIER(float, FFTW_MANGLE_FLOAT, float)
DEFINE_TIER(double, FFTW_MANGLE_DOUBLE, double)
DEFINE_TIER(long_double, FFTW_MANGLE_LONG_DOUBLE, long double)
DEFINE_TIER(quad, QUAD_NAME, quad)

void transform_lines(tensor *data, uint32_t axis, line_transform line, tier arithmetic)
{
    static void (*const runs[])(const tensor *, tensor *, uint32_t, uint64_t, line_transform) = {
        run_float, run_double, run_long_double, run_quad};
    uint64_t stride = 1;
    for (uint32_t inner = axis + 1; inner < data->rank; inner++)
        stride *= data->lengths[inner];
    tensor result = *data;
    result.lengths[axis] = line.halved && !line.inverse ? line.length / 2 + 1 : line.length;
    result = tensor_create(result.rank, result.lengths, result.batch);
    runs[arithmetic](data, &result, axis, stride, line);
    tensor_free(data);
    *data = result;
}

quad tier_round(tier arithmetic, quad value)
{
    if (arithmetic > TIER_DOUBLE)
        return value;
    return real_round(arithmetic == TIER_FLOAT ? SPIRFFT_F32 : SPIRFFT_F64, value);
}
