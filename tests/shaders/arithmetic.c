/* One shader text in every precision and with every choice of features, against quadruple
 * precision. The buffers are laid out as the host's complex numbers. */
#include "src/vulkan/abilities.h"
#include "tests/shaders/runner.h"
#include "tests/support/formats.h"
#include "tests/support/gpu.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

#include <math.h>

enum { CASES = 2048, MAX_COMPLEX_BYTES = 32 };

typedef struct setting {
    shader_mode mode;
    int bits; /* of precision */
    /* The exponents at which it has them all, whether or not the device keeps subnormals. */
    int least_exponent, most_exponent;
} setting;

static const setting settings[] = {
    {{"bf16", SPIRFFT_BF16, 0}, 8, -126, 127},
    {{"f16, rounded", SPIRFFT_F16, 0}, 11, -14, 15},
    {{"f16, packed", SPIRFFT_F16, SPIRFFT_FEATURE_FLOAT16}, 11, -14, 15},
    {{"f32", SPIRFFT_F32, 0}, 24, -126, 127},
    {{"f64", SPIRFFT_F64, SPIRFFT_FEATURE_FLOAT64}, 53, -1022, 1023},
    {{"f64 emulated", SPIRFFT_F64_EMULATED, 0}, 53, -1022, 1023},
    {{"dd, Dekker", SPIRFFT_DOUBLE_DOUBLE, SPIRFFT_FEATURE_FLOAT64}, 104, -900, 1023},
    {{"dd, fma if the device has it", SPIRFFT_DOUBLE_DOUBLE,
      SPIRFFT_FEATURE_FLOAT64 | SPIRFFT_FEATURE_FMA},
     104,
     -900,
     1023},
    {{"dd, emulated", SPIRFFT_DOUBLE_DOUBLE, SPIRFFT_FEATURE_INT64}, 104, -900, 1023},
};

static quad magnitude(quad_complex z)
{
    /* quad_sqrt has the range of a double. */
    quad scale = MAX(MAX(z.re, -z.re), MAX(z.im, -z.im));
    return scale == 0 ? 0 : scale * quad_sqrt((z.re * z.re + z.im * z.im) / (scale * scale));
}

static quad_complex times(quad_complex z, quad_complex w)
{
    return (quad_complex){z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

static quad float_product(const setting *s, quad a, quad b)
{
    return real_round(s->mode.precision, (float)(double)a * (float)(double)b);
}

/* Each expression is of z = a + bi and w = c + di, and `expect` has the same order. */
static const struct expression {
    const char *glsl;
    double roundings; /* the most error, relative to the magnitude */
    bool at_any_size;
} expressions[] = {
    {"sf_div(z, w)", 6, true},
    {"sf_make(sf_abs(z), sf_abs(a))", 3, true},
    {"sf_add(z, w)", 1, false},
    {"sf_sub(z, w)", 1, false},
    {"sf_mul(z, w)", 3, false},
    {"sf_mul(z, c)", 1.5, false},
    {"sf_div(z, c)", 3, false},
    {"sf_make(sf_add(a, c), sf_sub(b, d))", 1, false},
    {"sf_make(sf_mul(a, c), sf_sqrt(sf_norm(w)))", 3, false},
    {"sf_conj(sf_neg(z))", 0, true},
    {"sf_make(sf_min(a, c), sf_max(sf_neg(b), d))", 0, true},
    {"sf_make(sf_to_real(int(sf_less(a, c)) + 2 * int(sf_greater_equal(a, c))),"
     "        sf_to_real(uint(sf_equal(z, w)) + 2u * uint(sf_is_finite(z))))",
     0, true},
    {"sf_mul(sf_to_complex(vec2(0, 1)), sf_make(sf_to_real(0.0), sf_to_real(1)))", 0, true},
    {"sf_to_complex(sf_vec2(z) * vec2(sf_float(c), sf_float(d)))", 0, false},
    {"sf_make(sf_to_real(0.1), sf_to_real(2049))", 1, false},
};

static quad_complex expect(const setting *s, size_t index, quad_complex z, quad_complex w)
{
    quad a = z.re, b = z.im, c = w.re, d = w.im, norm = c * c + d * d;
    const quad_complex all[COUNT_OF(expressions)] = {
        times(z, (quad_complex){c / norm, -d / norm}),
        {magnitude(z), a < 0 ? -a : a},
        {a + c, b + d},
        {a - c, b - d},
        times(z, w),
        {a * c, b * c},
        {a / c, b / c},
        {a + c, b - d},
        {a * c, magnitude(w)},
        {-a, b},
        {MIN(a, c), MAX(-b, d)},
        {a < c ? 1 : 2, a == c && b == d ? 3 : 2},
        {-1, 0},
        {float_product(s, a, c), float_product(s, b, d)},
        {0.1f, 2049}};
    return all[index];
}

/* From 2^exponent to twice that, with either sign. */
static quad random_real(rng *source, int exponent)
{
    quad value = (quad)(1.5 + random_centred(source)) + (quad)random_centred(source) * 0x1p-52;
    return value * ldexp(one_in(source, 2) ? 1 : -1, exponent);
}

static quad_complex load(const setting *s, const char *array, size_t index)
{
    size_t bytes = real_bytes(s->mode.precision);
    return (quad_complex){real_load(s->mode.precision, array + 2 * index * bytes),
                          real_load(s->mode.precision, array + (2 * index + 1) * bytes)};
}

/* Every other case lies at an end of the range, where squares overflow or vanish. */
static void fill(const setting *s, char *input)
{
    rng source = {1};
    size_t bytes = real_bytes(s->mode.precision);
    for (size_t n = 0; n < CASES; n++) {
        int centre = n % 2 == 0 ? 0 : n % 4 == 1 ? s->most_exponent - 2 : s->least_exponent + 1;
        quad parts[4];
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            parts[i] = random_real(&source, centre + (int)random_between(&source, 0, 2) - 1);
            if (i >= 2 && one_in(&source, 4))
                parts[i] = parts[i - 2];
            real_store(s->mode.precision, input + (4 * n + i) * bytes, parts[i]);
        }
    }
}

static void check(const setting *s, size_t index, const char *input, const char *output)
{
    const struct expression *e = &expressions[index];
    for (size_t n = 0; n < CASES; n += e->at_any_size ? 1 : 2) {
        quad_complex z = load(s, input, 2 * n), w = load(s, input, 2 * n + 1);
        quad_complex got = load(s, output, n), wanted = expect(s, index, z, w);
        quad miss = magnitude((quad_complex){got.re - wanted.re, got.im - wanted.im});
        double roundings = ldexp((double)(miss / magnitude(wanted)), s->bits);
        if (miss != 0 && !(roundings <= e->roundings))
            fail_msg("%s of (%a, %a) and (%a, %a) is (%a, %a), %g roundings from (%a, %a)", e->glsl,
                     (double)z.re, (double)z.im, (double)w.re, (double)w.im, (double)got.re,
                     (double)got.im, roundings, (double)wanted.re, (double)wanted.im);
    }
}

static void computes_every_expression(void **state)
{
    static char input[CASES * 2 * MAX_COMPLEX_BYTES], output[CASES * MAX_COMPLEX_BYTES];
    const setting *s = *state;
    shader_mode mode = s->mode;
    if (mode.features & SPIRFFT_FEATURE_FMA) {
        mode.features &= ~(uint32_t)SPIRFFT_FEATURE_FMA;
        assert_ok(context_probe(test_gpu(NULL), SPIRFFT_FEATURE_FMA, &mode.features, &error));
    }

    fill(s, input);
    size_t bytes = CASES * 2 * real_bytes(mode.precision);
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        char body[512];
        snprintf(body, sizeof body,
                 "sf_complex z = x[2 * n], w = x[2 * n + 1];"
                 "sf_real a = sf_re(z), b = sf_im(z), c = sf_re(w), d = sf_im(w); y[n] = %s;",
                 expressions[i].glsl);
        runner job = runner_start(mode, body, sizeof input);
        runner_run(&job, CASES, input, 2 * bytes, output, bytes);
        runner_stop(&job);
        check(s, i, input, output);
    }
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Widens every 16-bit value, and narrows it, the tie above it and both of the tie's neighbours. */
static void check_conversions(shader_mode mode)
{
    enum { VALUES = 1 << 16, PROBES = 4 };
    static uint32_t input[VALUES][PROBES], output[VALUES][PROBES];
    for (uint32_t n = 0; n < VALUES; n++) {
        quad value = real_load(mode.precision, &(uint16_t){(uint16_t)n});
        quad step = real_load(mode.precision, &(uint16_t){(uint16_t)(n | 1)}) -
                    real_load(mode.precision, &(uint16_t){(uint16_t)(n & ~1u)});
        uint32_t tie = bits_of((float)(value + step / 2));
        memcpy(input[n], (uint32_t[]){bits_of((float)value), tie - 1, tie, tie + 1}, sizeof *input);
    }
    runner job =
        runner_start(mode,
                     "y[n].bits = n % 4u == 0u ? floatBitsToUint(sf_float(sf_real(n / 4u)))"
                     "    : sf_to_real(uintBitsToFloat(x[n].bits)).bits;",
                     sizeof input);
    runner_run(&job, VALUES * PROBES, input, sizeof input, output, sizeof output);
    runner_stop(&job);

    for (uint32_t n = 0; n < VALUES; n++) {
        for (size_t i = 0; i < PROBES; i++) {
            quad given = real_load(SPIRFFT_F32, &input[n][i]);
            quad wanted = real_round(mode.precision, given);
            quad got = real_load(i == 0 ? SPIRFFT_F32 : mode.precision, &output[n][i]);
            if (isnan((double)wanted) ? !isnan((double)got)
                                      : bits_of((float)got) != bits_of((float)wanted))
                fail_msg("%a becomes %a, not %a", (double)given, (double)got, (double)wanted);
        }
    }
}

TEST(halves_convert_to_nearest_even)
{
    check_conversions(settings[0].mode);
    check_conversions(settings[1].mode);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--no-layer") == 0)
        do_without_validation_layer();
    struct CMUnitTest tests[COUNT_OF(settings) + 1] = {
        cmocka_unit_test(halves_convert_to_nearest_even)};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        tests[i + 1] = (struct CMUnitTest){.name = settings[i].mode.name,
                                           .test_func = computes_every_expression,
                                           .initial_state = (void *)&settings[i]};
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
