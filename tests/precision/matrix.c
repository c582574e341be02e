/* Every pairing of memory and execution, and every algorithm in each, against the stated bounds. */
#include "tests/precision/options.h"
#include "tests/support/testing.h"

static const char *const precisions[] = {"bf16",         "f16",       "f32", "f64",
                                         "f64-emulated", "f64-fixed", "dd"};
static const char *const formats[] = {"bf16", "f16", "f32", "f64", "dd"};

/* Each execution type as every kind of device runs it. */
static const char *const variants[] = {
    "precision=bf16",
    "precision=f16",
    "precision=f16 disable=float16",
    "precision=f64-emulated",
    "precision=f64-emulated disable=float64,int64",
    "precision=f64-fixed",
    "precision=f64-fixed disable=float64,int64",
    "precision=dd",
    "precision=dd disable=fma",
    "precision=dd disable=float64",
    "precision=dd disable=float64,int64",
};

static size_t count_failures_in_variants(const char *const *lines, size_t line_count,
                                         const char *const *types, size_t type_count)
{
    size_t failures = 0;
    for (size_t i = 0; i < type_count; i++)
        for (size_t j = 0; j < line_count; j++)
            failures += !line_passes("%s %s", lines[j], types[i]);
    return failures;
}

TEST(every_memory_with_every_execution)
{
    size_t failures = 0;
    for (size_t i = 0; i < COUNT_OF(precisions); i++)
        for (size_t j = 0; j < COUNT_OF(precisions); j++)
            failures += !line_passes("shape=6 batch=64 flags=forward_only precision=%s exec=%s",
                                     precisions[i], precisions[j]);
    assert_int_equal(failures, 0);
}

/* Every field takes every value, and none the same as its neighbour's. */
TEST(every_field_apart)
{
    size_t failures = 0, n = COUNT_OF(precisions);
    for (size_t i = 0; i < n; i++)
        failures +=
            !line_passes("shape=4x3 batch=32 input=%s forward=%s precision=%s inverse=%s output=%s",
                         precisions[i], precisions[(i + 2) % n], precisions[(i + 3) % n],
                         precisions[(i + 6) % n], precisions[(i + 4) % n]);
    assert_int_equal(failures, 0);
}

TEST(every_variant)
{
    static const char *const lines[] = {"shape=20 batch=32 flags=forward_only norm=ortho"};
    assert_int_equal(count_failures_in_variants(lines, 1, variants, COUNT_OF(variants)), 0);
}

TEST(every_algorithm_in_every_precision)
{
    static const char *const types[] = {"precision=bf16", "precision=f16", "precision=f64-emulated",
                                        "precision=f64-fixed", "precision=dd"};
    static const char *const lines[] = {
        "shape=1024 flags=inverse_only norm=backward shared=1024 threads=16",
        "shape=167 batch=4 flags=forward_only",
        "shape=8 batch=64 kind=r2c flags=inverse_only way=hooked",
        "shape=8 batch=64 kind=dct2 flags=forward_only",
        "shape=4 batch=64 convolution=circular",
    };
    assert_int_equal(count_failures_in_variants(lines, COUNT_OF(lines), types, COUNT_OF(types)), 0);
}

/* Scratch in the memory's format would round again at each pass. */
TEST(passes_keep_the_execution_precision)
{
    assert_lines(
        "shape=4x4x4x4x4x4 precision=f16 exec=f32 flags=forward_only shared=1024 threads=16",
        "shape=4x4x4x4x4x4 precision=bf16 exec=f32 flags=forward_only shared=1024 threads=16",
        "shape=4x4x4x4x4x4 precision=f32 exec=f64 flags=forward_only shared=1024 threads=16");
}

/* Other libraries refuse these, or fail to compile them. */
TEST(half_precision_at_awkward_sizes)
{
    assert_lines("shape=8192 kind=r2c precision=f16 flags=forward_only",
                 "shape=528x422 kind=r2c precision=f16 flags=forward_only norm=ortho");
}

TEST(every_input_with_every_output)
{
    size_t failures = 0, n = COUNT_OF(formats);
    for (size_t i = 0; i < n * n * COUNT_OF(precisions); i++)
        failures +=
            !line_passes("shape=6x4 batch=16 input=%s output=%s precision=%s exec=%s",
                         formats[i % n], formats[i % n], formats[i / n % n], precisions[i / n / n]);
    assert_int_equal(failures, 0);
}

TEST(every_algorithm_in_every_variant)
{
    static const char *const lines[] = {
        "shape=256 batch=4",
        "shape=1001",
        "shape=61 batch=16",
        "shape=257 batch=4",
        "shape=1019 norm=ortho",
        "shape=65536 norm=ortho",
        "shape=2039 shared=1024 threads=16 norm=backward",
        "shape=12x10x9 kind=r2c norm=forward",
        "shape=30x17 kind=dct4 norm=ortho way=hooked",
        "shape=33 batch=32 kind=dst1",
        "shape=40x9 kind=r2c convolution=same filter_shape=5,3",
    };
    assert_int_equal(
        count_failures_in_variants(lines, COUNT_OF(lines), variants, COUNT_OF(variants)), 0);
}

/* The spectrum divided by so large a size is near the subnormals. */
TEST(half_precision_convolves_a_large_image)
{
    assert_lines("shape=3200x2048 kind=r2c precision=f16 exec=f16 convolution=circular "
                 "filter_shape=9,9");
}

int main(int argc, char **argv)
{
    if (has_option(argc, argv, "--no-layer"))
        do_without_validation_layer();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_memory_with_every_execution),
        cmocka_unit_test(every_field_apart),
        cmocka_unit_test(every_variant),
        cmocka_unit_test(every_algorithm_in_every_precision),
        cmocka_unit_test(passes_keep_the_execution_precision),
        cmocka_unit_test(half_precision_at_awkward_sizes),
    };
    const struct CMUnitTest long_tests[] = {
        cmocka_unit_test(every_input_with_every_output),
        cmocka_unit_test(every_algorithm_in_every_variant),
        cmocka_unit_test(half_precision_convolves_a_large_image),
    };
    if (has_option(argc, argv, "--long"))
        return finish_tests(cmocka_run_group_tests(long_tests, NULL, NULL));
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
