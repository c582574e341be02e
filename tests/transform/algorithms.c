/* Each algorithm, in a plan that is seen to take it. */
#include "src/runtime/plan.h"
#include "tests/transform/helpers.h"

/* p - 1 is smooth. */
TEST(rader)
{
    assert_path("Rader", ("shape=257 flags=in_place" TINY), "shape=2056 flags=forward_only",
                "shape=97x12 flags=forward_only", "shape=10403 flags=forward_only");
}

TEST(rader_around_good_thomas)
{
    assert_path("Good-Thomas", "shape=127 batch=1000000 run_batch=9 way=nvidia",
                "shape=211 batch=300000 run_batch=3 flags=forward_only way=nvidia,hooked");
}

TEST(bluestein)
{
    assert_path("Bluestein", ("shape=263 flags=in_place" TINY),
                "shape=1052 flags=inverse_only precision=f64", "shape=65537 flags=forward_only",
                "shape=107x5 flags=in_place,inverse_only");
}

TEST(overlap_save)
{
    assert_path("overlap-save", "shape=20000 convolution=full filter_shape=9",
                "shape=20001 batch=2 kind=r2c convolution=same filter_shape=32 way=hooked",
                "shape=20000 convolution=valid filter_shape=10 flags=correlate",
                "shape=20000 kind=r2c convolution=circular filter_shape=7 flags=correlate",
                "shape=150x130 kind=r2c convolution=same filter_shape=5x3");
}

TEST(a_half_spectrum_is_tangled_in_pairs)
{
    assert_path("tangle in pairs",
                "shape=256 batch=500000 run_batch=20 kind=r2c flags=inverse_only way=nvidia",
                "shape=512 batch=3 kind=r2c convolution=circular");
}

/* The real array has no room for it, and holds all the others. */
TEST(the_last_column_of_a_half_spectrum_lies_apart)
{
    assert_path(
        "output and its edge",
        "shape=60x30x20 batch=3 kind=r2c flags=inverse_only way=hooked disable=addresses" TINY,
        "shape=200x64 batch=3 kind=r2c convolution=circular way=same_array" TINY);
}

TEST(a_digit_of_one_axis_shares_a_tile_with_the_next)
{
    assert_path("on axis 0, copy, tangle",
                "shape=1024x1024 batch=128 run_batch=1 kind=r2c flags=inverse_only way=nvidia");
}

/* These items are long beside the 2 MiB of cache that `generic` has. */
TEST(long_items_take_turns_at_a_chirp_or_a_filter)
{
    assert_path("interleaved", "shape=70001 batch=9 run_batch=3 flags=forward_only profile=generic",
                "shape=512x256 batch=5 convolution=circular profile=generic",
                "shape=512x256 batch=5 run_batch=3 convolution=circular groups=50 profile=generic");
}

TEST(a_second_pass_begins_where_the_first_ended)
{
    assert_path("backwards", "shape=300x250 batch=7 run_batch=3 flags=forward_only profile=generic",
                "shape=300x250 batch=7 kind=r2c groups=50 profile=generic");
}

TEST(a_plan_for_two_arrays_takes_a_detour_on_one)
{
    const char *line = "shape=1024 batch=3 way=same_array" TINY;
    spirfft_plan *plan = plan_line(line);
    assert_true(plan->design.programs[0].detour_items > 0);
    spirfft_plan_destroy(plan);
    assert_lines(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rader),
        cmocka_unit_test(rader_around_good_thomas),
        cmocka_unit_test(bluestein),
        cmocka_unit_test(overlap_save),
        cmocka_unit_test(a_half_spectrum_is_tangled_in_pairs),
        cmocka_unit_test(the_last_column_of_a_half_spectrum_lies_apart),
        cmocka_unit_test(a_digit_of_one_axis_shares_a_tile_with_the_next),
        cmocka_unit_test(long_items_take_turns_at_a_chirp_or_a_filter),
        cmocka_unit_test(a_second_pass_begins_where_the_first_ended),
        cmocka_unit_test(a_plan_for_two_arrays_takes_a_detour_on_one),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
