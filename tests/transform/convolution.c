#include "tests/transform/helpers.h"

static void convolve(const char *line, const float *signal, const float *taps, float *result)
{
    spirfft_plan *plan = plan_line(line);
    spirfft_plan_info info = info_of(plan, SPIRFFT_CONVOLVE);
    spirfft_run run =
        SPIRFFT_RUN(.direction = SPIRFFT_CONVOLVE, .input = view_of(signal, info.input_bytes),
                    .output = view_of(NULL, info.output_bytes));
    assert_ok(spirfft_filter_create(plan, taps, info_of(plan, SPIRFFT_PREPARE_FILTER).input_bytes,
                                    &run.filter.buffer, &error));
    assert_ok(spirfft_execute(plan, &run, &error));
    read_view(run.output, result, info.output_bytes);
    free_views(&run);
    spirfft_plan_destroy(plan);
}

TEST(small_cases_equal_their_direct_sums)
{
    static const float signal[] = {2, 3, -1, 4};
    static const float taps[] = {1, -2, 5, 1};
    static const struct {
        const char *line;
        float result[6];
    } cases[] = {
        {"shape=4 kind=r2c filter_shape=2 convolution=circular", {-6, -1, -7, 6}},
        {"shape=4 kind=r2c filter_shape=3 convolution=full", {2, -1, 3, 21, -13, 20}},
        {"shape=4 kind=r2c filter_shape=3 convolution=same", {-1, 3, 21, -13}},
        {"shape=4 kind=r2c filter_shape=2 convolution=same", {2, -1, -7, 6}},
        {"shape=4 kind=r2c filter_shape=2 convolution=valid", {-1, -7, 6}},
        {"shape=4 kind=r2c filter_shape=2 convolution=full flags=correlate", {-4, -4, 5, -9, 4}},
        {"shape=4 kind=r2c filter_shape=2 convolution=circular flags=correlate", {-4, 5, -9, 0}},
        {"shape=2 filter_shape=1 convolution=full flags=correlate", {-4, 7, -9, 2}},
        {"shape=2x2 kind=r2c axes=mix filter_shape=0,1 filter_count=2 convolution=full",
         {4, -5, 9, 19}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float result[6] = {0};
        convolve(cases[i].line, signal, taps, result);
        assert_close(result, cases[i].result, COUNT_OF(result), 2e-5);
    }
}

TEST(every_mode)
{
    assert_lines("shape=64 batch=5 convolution=circular flags=in_place",
                 "shape=107 batch=2 convolution=circular filter_shape=9 flags=correlate",
                 "shape=45 batch=3 kind=r2c convolution=circular precision=f64",
                 "shape=50 batch=3 convolution=full filter_shape=70",
                 "shape=20x30 kind=r2c convolution=same filter_shape=4,7 flags=in_place",
                 "shape=20x30 convolution=valid filter_shape=5,6 flags=correlate forward_scale=-3",
                 "shape=6x5x8 kind=r2c convolution=same filter_shape=3,8,2 flags=correlate");
}

TEST(filters_along_other_axes)
{
    assert_lines("shape=5x32 batch=2 convolution=circular axes=skip",
                 "shape=32x5 convolution=full axes=-,skip filter_shape=9,1 kind=r2c");
}

TEST(several_filters_and_matrices_of_them)
{
    assert_lines(
        "shape=1x40 batch=2 axes=mix filter_count=6 convolution=same filter_shape=0,7",
        "shape=3x8x12 axes=mix filter_count=3 convolution=circular kind=r2c flags=in_place",
        "shape=24x2 batch=3 axes=-,mix filter_count=2 convolution=circular flags=correlate",
        "shape=4x300 axes=mix filter_count=1 convolution=valid filter_shape=0,20" TINY);
}

TEST(convolutions_past_one_workgroup)
{
    assert_lines("shape=4096 batch=2 convolution=circular" TINY,
                 "shape=900 kind=r2c convolution=full filter_shape=101" TINY,
                 "shape=400x8 convolution=same filter_shape=9,3 disable=addresses" TINY);
}

TEST(layouts_and_precisions)
{
    assert_lines("shape=30 batch=4 run_batch=3 convolution=same filter_shape=5 signal_strides=4 "
                 "signal_distance=1 flags=split_spectrum way=hooked",
                 "shape=128 batch=6 signal_distance=100 kind=r2c convolution=valid filter_shape=29",
                 "shape=16x16 kind=r2c convolution=same filter_shape=5,5 precision=f16 exec=f32",
                 "shape=48 convolution=circular input=bf16 output=f64 forward=f64");
}

/* With no barrier between them, only the data order a 16-bit store after the load that it replaces.
 */
TEST(sixteen_bit_reals_in_place_within_one_thread)
{
    assert_lines("shape=1 batch=4 kind=r2c precision=f16 convolution=same filter_shape=2 "
                 "disable=addresses way=same_array");
}

TEST(a_line_that_fits_one_workgroup_takes_one_pass)
{
    spirfft_plan *plan = plan_line("shape=256 batch=4 convolution=circular");
    assert_int_equal(info_of(plan, SPIRFFT_CONVOLVE).dispatches, 1);
    spirfft_plan_destroy(plan);
}

/* Once a cause of stripes and of black images. */
TEST(an_identity_filter_gives_back_the_image)
{
    static float image[54 * 256], result[COUNT_OF(image)];
    static const float identity[3][3] = {{0}, {0, 1, 0}};
    fill_random(image, COUNT_OF(image));
    convolve("shape=54x256 kind=r2c convolution=same filter_shape=3,3", image, *identity, result);
    assert_close(result, image, COUNT_OF(image), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_cases_equal_their_direct_sums),
        cmocka_unit_test(every_mode),
        cmocka_unit_test(filters_along_other_axes),
        cmocka_unit_test(several_filters_and_matrices_of_them),
        cmocka_unit_test(convolutions_past_one_workgroup),
        cmocka_unit_test(layouts_and_precisions),
        cmocka_unit_test(sixteen_bit_reals_in_place_within_one_thread),
        cmocka_unit_test(a_line_that_fits_one_workgroup_takes_one_pass),
        cmocka_unit_test(an_identity_filter_gives_back_the_image),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
