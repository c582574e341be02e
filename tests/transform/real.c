/* R2C, C2R, and the cosine and sine transforms. The oracle's spectra are never Hermitian, so each
 * C2R here is also checked against NumPy's rule. */
#include "tests/transform/helpers.h"

static const char *const trig_kinds[] = {"dct1", "dct2", "dct3", "dct4",
                                         "dst1", "dst2", "dst3", "dst4"};

TEST(real_lines)
{
    static const int lengths[] = {1, 2, 3, 4, 6, 15, 64, 90, 97, 214};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        assert_true(
            line_passes("shape=%d batch=5 kind=r2c%s", lengths[i], i % 2 ? " flags=in_place" : ""));
}

TEST(real_arrays)
{
    assert_lines("shape=12x20 batch=2 kind=r2c", "shape=6x5x9 kind=r2c precision=f64 norm=ortho",
                 "shape=5x6x8 batch=2 kind=r2c flags=in_place norm=backward",
                 "shape=8x10 kind=r2c flags=destroy_input,inverse_only",
                 "shape=10x7 kind=r2c axes=-,skip", "shape=2x3x2x3x4 kind=r2c flags=inverse_only");
}

TEST(real_lengths_past_one_workgroup)
{
    assert_lines("shape=2048 batch=2 kind=r2c" TINY, "shape=1125 kind=r2c flags=in_place" TINY,
                 "shape=526 kind=r2c precision=f64" TINY,
                 "shape=4x1200 kind=r2c flags=in_place,inverse_only" TINY);
}

TEST(every_cosine_and_sine_type)
{
    static const int lengths[] = {2, 3, 16, 45, 94};
    for (size_t kind = 0; kind < COUNT_OF(trig_kinds); kind++) {
        for (size_t i = 0; i < COUNT_OF(lengths); i++)
            assert_true(line_passes("shape=%d batch=9 kind=%s flags=forward_only%s", lengths[i],
                                    trig_kinds[kind], i % 2 ? ",in_place" : " norm=ortho"));
        assert_true(line_passes("shape=6x%d kind=%s flags=inverse_only norm=backward precision=f64",
                                kind == 0 ? 2 : 1, trig_kinds[kind]));
    }
}

TEST(long_cosine_and_sine_transforms_lose_no_digits)
{
    for (size_t kind = 0; kind < COUNT_OF(trig_kinds); kind++)
        assert_true(line_passes("shape=%d kind=%s flags=forward_only" TINY,
                                kind == 0   ? 4097
                                : kind == 4 ? 4095
                                            : 4096,
                                trig_kinds[kind]));
}

TEST(a_kind_for_each_axis)
{
    assert_lines("shape=8x12x9 kind=r2c axes=-,-,dct1 precision=f64",
                 "shape=10x12 kind=r2c axes=dst2 norm=ortho flags=in_place",
                 "shape=6x10 axes=-,dct2", "shape=4x5x6 kind=dct4 axes=dst1,skip batch=2");
}

/* The coefficient of x[j] in y[k], from FFTW's manual. */
static double coefficient(spirfft_kind kind, double j, double k, double n)
{
    switch (kind) {
    case SPIRFFT_DCT1:
        return (j == 0 || j == n - 1 ? 1 : 2) * cos(M_PI * j * k / (n - 1));
    case SPIRFFT_DCT2:
        return 2 * cos(M_PI * (j + 0.5) * k / n);
    case SPIRFFT_DCT3:
        return (j == 0 ? 1 : 2) * cos(M_PI * j * (k + 0.5) / n);
    case SPIRFFT_DCT4:
        return 2 * cos(M_PI * (j + 0.5) * (k + 0.5) / n);
    case SPIRFFT_DST1:
        return 2 * sin(M_PI * (j + 1) * (k + 1) / (n + 1));
    case SPIRFFT_DST2:
        return 2 * sin(M_PI * (j + 0.5) * (k + 1) / n);
    case SPIRFFT_DST3:
        return (j == n - 1 ? 1 : 2) * sin(M_PI * (j + 1) * (k + 0.5) / n);
    default:
        return 2 * sin(M_PI * (j + 0.5) * (k + 0.5) / n);
    }
}

enum { ORDER = 6 };

/* Row j is the transform of the jth unit vector. */
static void find_matrix(spirfft_kind kind, spirfft_normalization norm, float rows[ORDER][ORDER])
{
    spirfft_plan *plan =
        plan_trial(&TRIAL(.rank = 1, .shape = {ORDER}, .batch = ORDER, .kind = kind,
                          .normalization = norm, .flags = SPIRFFT_FORWARD_ONLY));
    float identity[ORDER][ORDER] = {0};
    for (int j = 0; j < ORDER; j++)
        identity[j][j] = 1;
    execute(plan, SPIRFFT_FORWARD, identity, rows);
    spirfft_plan_destroy(plan);
}

/* A round trip would not notice types II and III changing places. */
TEST(each_type_is_its_definition)
{
    for (spirfft_kind kind = SPIRFFT_DCT1; kind <= SPIRFFT_DST4; kind++) {
        float rows[ORDER][ORDER];
        find_matrix(kind, SPIRFFT_NORM_NONE, rows);
        for (int j = 0; j < ORDER; j++) {
            for (int k = 0; k < ORDER; k++)
                assert_close(&rows[j][k], &(float){(float)coefficient(kind, j, k, ORDER)}, 1, 1e-6);
        }
    }
}

TEST(ortho_matrices_are_orthogonal)
{
    for (spirfft_kind kind = SPIRFFT_DCT1; kind <= SPIRFFT_DST4; kind++) {
        float rows[ORDER][ORDER];
        find_matrix(kind, SPIRFFT_NORM_ORTHO, rows);
        for (int pair = 0; pair < ORDER * ORDER; pair++) {
            float product = 0;
            for (int k = 0; k < ORDER; k++)
                product += rows[pair / ORDER][k] * rows[pair % ORDER][k];
            assert_close(&product, &(float){pair / ORDER == pair % ORDER}, 1, 1e-6);
        }
    }
}

/* Pairing two real lines as one complex line would fail this. */
TEST(a_nan_stays_in_its_own_item)
{
    static const char *const lines[] = {"shape=15 kind=r2c",   "shape=16 kind=r2c",
                                        "shape=15 kind=dct2",  "shape=9 kind=dst1",
                                        "shape=3x5 kind=dct4", "shape=8"};
    enum { BATCH = 4, ROOM = 20 * BATCH };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        trial test = trial_of(lines[i]);
        test.config.batch = BATCH;
        spirfft_plan *plan = plan_trial(&test);
        for (spirfft_direction way = SPIRFFT_FORWARD; way <= SPIRFFT_INVERSE; way++) {
            float input[ROOM], clean[ROOM], spoiled[ROOM];
            size_t item = info_of(plan, way).output_bytes / sizeof(float) / BATCH;
            fill_random(input, ROOM);
            execute(plan, way, input, clean);
            input[info_of(plan, way).input_bytes / sizeof(float) / BATCH + 2] = NAN;
            execute(plan, way, input, spoiled);
            assert_true(isnan(spoiled[item]));
            assert_memory_equal(spoiled, clean, item * sizeof(float));
            assert_memory_equal(spoiled + 2 * item, clean + 2 * item, 2 * item * sizeof(float));
        }
        spirfft_plan_destroy(plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_lines),
        cmocka_unit_test(real_arrays),
        cmocka_unit_test(real_lengths_past_one_workgroup),
        cmocka_unit_test(every_cosine_and_sine_type),
        cmocka_unit_test(long_cosine_and_sine_transforms_lose_no_digits),
        cmocka_unit_test(a_kind_for_each_axis),
        cmocka_unit_test(each_type_is_its_definition),
        cmocka_unit_test(ortho_matrices_are_orthogonal),
        cmocka_unit_test(a_nan_stays_in_its_own_item),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
