/* A transform of length 1 only converts, so each result must be the nearest value, ties to even. */
#include "tests/precision/options.h"
#include "tests/support/formats.h"
#include "tests/support/random.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>

enum { VALUES = 1 << 14, MAX_ELEMENT_BYTES = 32 };

typedef struct conversion {
    spirfft_precision input, execution, output;
    uint32_t disable;
} conversion;

static const struct {
    int bits, least_exponent, greatest_exponent; /* of normal values */
} ranges[] = {
    [SPIRFFT_BF16] = {8, -126, 127},       [SPIRFFT_F16] = {11, -14, 15},
    [SPIRFFT_F32] = {24, -126, 127},       [SPIRFFT_F64] = {53, -1022, 1023},
    [SPIRFFT_DOUBLE_DOUBLE] = {106, 0, 0},
};

/* On a value of the format or halfway between two, or a single bit to either side of that; from
 * below the subnormals to past overflow. */
static quad awkward_value(rng *source, spirfft_precision format)
{
    static const double special[] = {0, INFINITY, -INFINITY, NAN};
    if (one_in(source, 64))
        return special[random_between(source, 0, COUNT_OF(special) - 1)];
    int bits = ranges[format].bits, least = ranges[format].least_exponent;
    int span = ranges[format].greatest_exponent + 1 - (least - bits - 1);
    int exponent = least - bits - 1 + (int)random_between(source, 0, (uint64_t)span);
    uint64_t top = UINT64_C(1) << bits;
    quad halves = one_in(source, 8) ? 2 * top - 1 : random_between(source, top, 2 * top - 1);
    quad nudge =
        ldexp((double)random_between(source, 0, 2) - 1, -(int)random_between(source, 1, 50));
    return (halves + nudge) * (quad)ldexpl(one_in(source, 2) ? 1 : -1, exponent - bits);
}

/* Vulkan lets a device flush the subnormals of its own floats and doubles. */
static bool may_flush(conversion way, quad value)
{
    bool native = way.execution == SPIRFFT_F64 || way.execution == SPIRFFT_DOUBLE_DOUBLE;
    bool by_float =
        way.execution == SPIRFFT_F64 && (way.input != SPIRFFT_F64 || way.output == SPIRFFT_F32);
    return native && fabsl((long double)value) < (by_float ? 0x1p-126 : 0x1p-900);
}

/* Block fixed point and double-double make no difference between infinity and NaN. */
static bool is_right(conversion way, quad in, quad out)
{
    bool loses_infinity =
        way.execution == SPIRFFT_F64_FIXED || way.execution == SPIRFFT_DOUBLE_DOUBLE;
    if (isnan((double)in) || (loses_infinity && isinf((double)in)))
        return isnan((double)out) || (isinf((double)in) && out == in);
    return out == real_round(way.output, in) || may_flush(way, in);
}

static void check_conversion(conversion way)
{
    size_t in_bytes = real_bytes(way.input), out_bytes = real_bytes(way.output);
    spirfft_precision narrower =
        ranges[way.input].bits < ranges[way.output].bits ? way.input : way.output;
    uint8_t *in = calloc(VALUES, MAX_ELEMENT_BYTES), *out = calloc(VALUES, MAX_ELEMENT_BYTES);
    rng source = {way.input * 100 + way.execution * 10 + way.output};
    for (size_t i = 0; i < 2 * VALUES; i += 2) {
        quad value = awkward_value(&source, narrower);
        real_store(way.input, in + i * in_bytes, value);
        real_store(way.input, in + (i + 1) * in_bytes, -value);
    }

    spirfft_config config =
        SPIRFFT_CONFIG(.rank = 1, .shape = {1}, .batch = VALUES, .flags = SPIRFFT_FORWARD_ONLY,
                       .input_precision = way.input, .exec_precision = way.execution,
                       .precision = way.output);
    spirfft_plan *plan = NULL;
    spirfft_context *gpu = test_gpu(&SPIRFFT_CONTEXT_OPTIONS(.disable = way.disable));
    assert_ok(spirfft_plan_create(gpu, &config, &plan, &error));
    assert_ok(spirfft_execute_host(plan, SPIRFFT_FORWARD, in, 2 * VALUES * in_bytes, out,
                                   2 * VALUES * out_bytes, &error));
    spirfft_plan_destroy(plan);

    for (size_t i = 0; i < 2 * VALUES; i++) {
        quad given = real_load(way.input, in + i * in_bytes);
        quad got = real_load(way.output, out + i * out_bytes);
        if (!is_right(way, given, got))
            fail_msg("precision %d by way of %d to %d: %La became %La", way.input, way.execution,
                     way.output, (long double)given, (long double)got);
    }
    free(in);
    free(out);
}

/* To and from each narrower format, which the execution holds exactly. */
static void check_narrowing(spirfft_precision execution, spirfft_precision own, uint32_t disable)
{
    for (spirfft_precision narrow = SPIRFFT_BF16; narrow < own && narrow <= SPIRFFT_F64; narrow++) {
        check_conversion((conversion){own, execution, narrow, disable});
        check_conversion((conversion){narrow, execution, own, disable});
    }
}

TEST(from_floats)
{
    check_narrowing(SPIRFFT_F32, SPIRFFT_F32, 0);
    check_conversion(
        (conversion){SPIRFFT_F32, SPIRFFT_F32, SPIRFFT_F16, SPIRFFT_FEATURE_HALF_PACKING});
    check_conversion(
        (conversion){SPIRFFT_F16, SPIRFFT_F32, SPIRFFT_F32, SPIRFFT_FEATURE_HALF_PACKING});
    check_conversion((conversion){SPIRFFT_F32, SPIRFFT_F16, SPIRFFT_F16, 0});
}

TEST(from_doubles)
{
    check_narrowing(SPIRFFT_F64, SPIRFFT_F64, 0);
    check_narrowing(SPIRFFT_F64_EMULATED, SPIRFFT_F64, 0);
}

TEST(doubles_in_memory_under_floats)
{
    check_conversion((conversion){SPIRFFT_F64, SPIRFFT_F32, SPIRFFT_F32, 0});
    check_conversion((conversion){SPIRFFT_F32, SPIRFFT_F32, SPIRFFT_F64, 0});
}

TEST(from_fixed_point)
{
    check_narrowing(SPIRFFT_F64_FIXED, SPIRFFT_F64, 0);
    check_conversion((conversion){SPIRFFT_F64, SPIRFFT_F64_FIXED, SPIRFFT_F64, 0});
    check_conversion(
        (conversion){SPIRFFT_F64, SPIRFFT_F64_FIXED, SPIRFFT_F64, SPIRFFT_FEATURE_INT64});
}

TEST(from_double_double)
{
    check_narrowing(SPIRFFT_DOUBLE_DOUBLE, SPIRFFT_DOUBLE_DOUBLE, 0);
}

int main(int argc, char **argv)
{
    if (has_option(argc, argv, "--no-layer"))
        do_without_validation_layer();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_floats),
        cmocka_unit_test(from_doubles),
        cmocka_unit_test(doubles_in_memory_under_floats),
        cmocka_unit_test(from_fixed_point),
        cmocka_unit_test(from_double_double),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
