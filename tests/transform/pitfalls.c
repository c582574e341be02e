/* Cases that users have reported against other FFT libraries. A shape is tried in both orders
 * where libraries disagree on which axis comes first, and a large one is scaled down along with
 * the device's limits. */
#include "tests/transform/helpers.h"

TEST(lengths_with_repeated_large_radices)
{
    assert_lines("shape=3146 precision=f64 flags=forward_only",
                 "shape=3718 precision=f64 flags=forward_only",
                 "shape=4394 precision=f64 flags=forward_only",
                 "shape=25x25x25 flags=forward_only");
}

TEST(real_images_with_an_odd_side)
{
    assert_lines("shape=135x256 kind=r2c", "shape=256x243 kind=r2c",
                 "shape=128x512 kind=r2c convolution=circular");
}

TEST(lengths_around_the_limit_of_each_pass)
{
    for (int length = 128; length <= 32768; length *= length < 512 ? 2 : 4)
        assert_true(line_passes("shape=%d flags=forward_only" TINY, length));
    assert_lines("shape=12288 flags=forward_only shared=16384 threads=256",
                 "shape=16384 flags=forward_only shared=16384 threads=256",
                 "shape=32x32x32 kind=r2c axes=skip,skip flags=in_place");
}

TEST(a_round_trip_keeps_the_order)
{
    const float ramp[] = {0, 0.25F, 0.5F, 0.75F, 1};
    float spectrum[6], back[5];
    execute_line("shape=5 kind=r2c norm=backward", SPIRFFT_FORWARD, ramp, spectrum);
    execute_line("shape=5 kind=r2c norm=backward", SPIRFFT_INVERSE, spectrum, back);
    assert_close(back, ramp, COUNT_OF(ramp), 3e-7);
}

TEST(an_inverse_dct1_is_scaled_by_its_logical_length)
{
    assert_lines("shape=64x64 kind=dct1 norm=backward flags=inverse_only shared=6144");
}

TEST(unit_axes_change_nothing)
{
    assert_lines("shape=3x1x2x2 axes=skip,skip", "shape=4x1 kind=r2c", "shape=1x4 kind=r2c",
                 "shape=2x1x1x1x2x2 axes=skip,-,-,skip,skip,skip norm=ortho");
}

TEST(adjacent_batches)
{
    assert_lines("shape=256 batch=64 precision=f64 flags=in_place,forward_only signal_strides=68 "
                 "signal_distance=1 spectrum_strides=68 spectrum_distance=1" TINY,
                 "shape=4x4 batch=4 signal_strides=4,16 signal_distance=1 spectrum_strides=4,16 "
                 "spectrum_distance=1",
                 "shape=4x4 batch=4 signal_strides=16,4 signal_distance=1 spectrum_strides=16,4 "
                 "spectrum_distance=1");
}

TEST(a_strided_real_transform_has_its_known_values)
{
    const float signal[] = {2, NAN, 3, NAN, -1, NAN, 4, NAN, 2, NAN, 3, NAN, -1, NAN, 4};
    const float expected[] = {8, 0, 9, 9, 3, 1, 9, 9, -6, 0, 9, 9, 8, 0, 9, 9, 3, 1, 9, 9, -6, 0};
    float spectrum[COUNT_OF(expected)];
    for (size_t i = 0; i < COUNT_OF(spectrum); i++)
        spectrum[i] = 9;
    execute_line("shape=4 batch=2 kind=r2c signal_strides=2 spectrum_strides=2", SPIRFFT_FORWARD,
                 signal, spectrum);
    assert_close(spectrum, expected, COUNT_OF(expected), 1e-6);
}

TEST(real_data_out_of_place_is_packed)
{
    spirfft_plan *plan = plan_line("shape=16384 batch=488 kind=r2c flags=forward_only");
    assert_int_equal(info_of(plan, SPIRFFT_FORWARD).input_bytes, 16384 * 488 * sizeof(float));
    spirfft_plan_destroy(plan);
    assert_lines("shape=16384 batch=488 run_batch=3 kind=r2c flags=forward_only");
}

TEST(real_transforms_keep_their_input)
{
    assert_lines("shape=2x2 kind=r2c", "shape=16 kind=r2c", "shape=16 kind=r2c precision=f64",
                 "shape=256 kind=r2c precision=f64 flags=inverse_only",
                 "shape=2x4 kind=r2c flags=inverse_only", "shape=3x2 kind=r2c flags=inverse_only");
}

static void check_imaginary_ends(const char *line, size_t length)
{
    static float spectrum[16384 + 2], signal[16384], impulse[16384];
    for (size_t i = 0; i < length + 2; i++)
        spectrum[i] = i % 2 == 0 ? 1.0F : 0.0F;
    spectrum[1] = 100;
    spectrum[length + 1] = length % 2 == 0 ? NAN : 0;
    impulse[0] = 1;
    execute_line(line, SPIRFFT_INVERSE, spectrum, signal);
    assert_close(signal, impulse, length, 1e-6);
}

TEST(c2r_ignores_the_imaginary_parts_of_its_ends)
{
    check_imaginary_ends("shape=8192 kind=r2c norm=backward flags=inverse_only", 8192);
    check_imaginary_ends("shape=16384 kind=r2c norm=backward flags=inverse_only", 16384);
    check_imaginary_ends("shape=2048 kind=r2c norm=backward flags=inverse_only" TINY, 2048);
    check_imaginary_ends("shape=45 kind=r2c norm=backward flags=inverse_only", 45);
}

TEST(padding_on_each_axis)
{
    assert_lines("shape=256x192 signal_gaps=-,128+64m flags=forward_only" TINY,
                 "shape=192x256 signal_gaps=128+64m flags=forward_only" TINY,
                 "shape=32x512 signal_gaps=0+16m,0+256m flags=in_place" TINY,
                 "shape=6144 kind=r2c spectrum_gaps=2+3071m flags=inverse_only",
                 "shape=768 kind=r2c spectrum_gaps=2+383m precision=f64" TINY);
}

TEST(plain_convolutions)
{
    assert_lines("shape=32 convolution=circular",
                 "shape=16384 batch=2 kind=r2c convolution=circular",
                 "shape=7x32 axes=skip filter_shape=1,32 convolution=circular",
                 "shape=32 batch=7 convolution=circular");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_with_repeated_large_radices),
        cmocka_unit_test(real_images_with_an_odd_side),
        cmocka_unit_test(lengths_around_the_limit_of_each_pass),
        cmocka_unit_test(a_round_trip_keeps_the_order),
        cmocka_unit_test(an_inverse_dct1_is_scaled_by_its_logical_length),
        cmocka_unit_test(unit_axes_change_nothing),
        cmocka_unit_test(adjacent_batches),
        cmocka_unit_test(a_strided_real_transform_has_its_known_values),
        cmocka_unit_test(real_data_out_of_place_is_packed),
        cmocka_unit_test(real_transforms_keep_their_input),
        cmocka_unit_test(c2r_ignores_the_imaginary_parts_of_its_ends),
        cmocka_unit_test(padding_on_each_axis),
        cmocka_unit_test(plain_convolutions),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
