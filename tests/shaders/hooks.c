/* One hook text in all seven precisions, with its buffer and constant in the host's layout. */
#include "tests/support/formats.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

#include <math.h>

/* The roots of unity of this length are exact. */
enum { LENGTH = 4, BATCH = 5, COUNT = LENGTH * BATCH, MAX_BYTES = 32 * COUNT };

static const spirfft_hooks hooks = {
    "sf_complex weigh(sf_point at, sf_complex value)\n"
    "{\n"
    "    return sf_mul(value, weights[at.batch * 4u + at.index[0]]);\n"
    "}\n"
    "sf_complex shift(sf_point at, sf_complex value)\n"
    "{\n"
    "    return sf_div(sf_add(sf_conj(value), offset), sf_to_real(at.index[0] + 2u));\n"
    "}\n",
    .load = "weigh", .store = "shift"};

typedef struct setting {
    const char *name;
    spirfft_precision precision;
    uint32_t disable;
    double bound;
    double weight; /* far from 1 where the range allows: fixed point must scale after the hook */
} setting;

static const setting settings[] = {
    {"bf16", SPIRFFT_BF16, 0, 1e-2, 1e20},
    {"f16", SPIRFFT_F16, 0, 2e-3, 100},
    {"f16 with no halves", SPIRFFT_F16, SPIRFFT_FEATURE_FLOAT16, 2e-3, 100},
    {"f32", SPIRFFT_F32, 0, 2e-7, 1e20},
    {"f64", SPIRFFT_F64, 0, 4e-16, 1e100},
    {"f64 with no doubles or int64", SPIRFFT_F64, SPIRFFT_FEATURE_FLOAT64 | SPIRFFT_FEATURE_INT64,
     4e-16, 1e-100},
    {"f64 emulated", SPIRFFT_F64_EMULATED, 0, 4e-16, 1e100},
    {"f64 fixed", SPIRFFT_F64_FIXED, 0, 4e-16, 1e100},
    {"double-double", SPIRFFT_DOUBLE_DOUBLE, 0, 1e-30, 1e100},
};

typedef struct array {
    quad_complex values[COUNT];
    char bytes[MAX_BYTES];
} array;

static void read_values(spirfft_precision format, array *data)
{
    size_t size = real_bytes(format);
    for (size_t i = 0; i < COUNT; i++)
        data->values[i] = (quad_complex){real_load(format, data->bytes + 2 * i * size),
                                         real_load(format, data->bytes + (2 * i + 1) * size)};
}

static array random_array(spirfft_precision format, rng *source, double scale)
{
    array data = {0};
    for (size_t i = 0; i < 2 * COUNT; i++)
        real_store(format, data.bytes + i * real_bytes(format),
                   (quad)random_centred(source) * scale / 3);
    read_values(format, &data);
    return data;
}

static spirfft_view upload(spirfft_context *gpu, const array *data)
{
    spirfft_view view = {0};
    assert_ok(spirfft_buffer_create(gpu, MAX_BYTES, &view.buffer, &error));
    assert_ok(spirfft_buffer_write(view.buffer, 0, data->bytes, MAX_BYTES, &error));
    return view;
}

static quad_complex expected(const array *signal, const array *weights, quad_complex offset,
                             size_t place)
{
    size_t k = place % LENGTH;
    quad_complex sum = {0, 0};
    for (size_t n = 0; n < LENGTH; n++) {
        quad_complex x = signal->values[place - k + n], w = weights->values[place - k + n];
        quad_complex term = {x.re * w.re - x.im * w.im, x.re * w.im + x.im * w.re};
        for (size_t turn = 0; turn < n * k; turn++)
            term = (quad_complex){term.im, -term.re};
        sum = (quad_complex){sum.re + term.re, sum.im + term.im};
    }
    return (quad_complex){(offset.re + sum.re) / (k + 2), (offset.im - sum.im) / (k + 2)};
}

static void hooks_give_the_right_result(void **state)
{
    const setting *s = *state;
    spirfft_context *gpu = test_gpu(&SPIRFFT_CONTEXT_OPTIONS(.disable = s->disable));
    spirfft_config config =
        SPIRFFT_CONFIG(.rank = 1, .shape = {LENGTH}, .batch = BATCH, .precision = s->precision,
                       .flags = SPIRFFT_FORWARD_ONLY | SPIRFFT_AUDIT_INT64 | SPIRFFT_AUDIT_ERROR,
                       .forward_hooks = hooks, .hook_buffers = {{"sf_complex", "weights"}},
                       .hook_constants = "sf_complex offset;");
    spirfft_plan *plan;
    assert_ok(spirfft_plan_create(gpu, &config, &plan, &error));

    rng source = {1};
    array signal = random_array(s->precision, &source, 1), result = {0};
    array weights = random_array(s->precision, &source, s->weight);
    array offsets = random_array(s->precision, &source, s->weight / 8);
    spirfft_run run =
        SPIRFFT_RUN(.input = upload(gpu, &signal), .output = upload(gpu, &result),
                    .hook_buffers = {upload(gpu, &weights)}, .hook_constants = offsets.bytes,
                    .hook_constant_bytes = 2 * real_bytes(s->precision));
    assert_ok(spirfft_execute(plan, &run, &error));
    assert_ok(spirfft_buffer_read(run.output.buffer, 0, result.bytes, MAX_BYTES, &error));
    spirfft_buffer_destroy(run.input.buffer);
    spirfft_buffer_destroy(run.output.buffer);
    spirfft_buffer_destroy(run.hook_buffers[0].buffer);
    spirfft_plan_destroy(plan);

    read_values(s->precision, &result);
    quad miss = 0, size = 0;
    for (size_t i = 0; i < COUNT; i++) {
        quad_complex wanted = expected(&signal, &weights, offsets.values[0], i);
        quad re = result.values[i].re - wanted.re, im = result.values[i].im - wanted.im;
        miss += re * re + im * im;
        size += wanted.re * wanted.re + wanted.im * wanted.im;
    }
    double relative = sqrt((double)(miss / size));
    if (!(relative <= s->bound))
        fail_msg("the error is %g, above %g", relative, s->bound);
}

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(settings)];
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        tests[i] = (struct CMUnitTest){.name = settings[i].name,
                                       .test_func = hooks_give_the_right_result,
                                       .initial_state = (void *)&settings[i]};
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
