/* Living in a long-running process: its memory and its locale. */
#include "tests/runtime/impulse.h"
#include "tests/support/testing.h"

#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* All of the heap counts, so the driver's memory does too. One leaked block a cycle passes this. */
enum { NOISE_BYTES = 64 << 10 };

static size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void cycle(spirfft_context *gpu, int count)
{
    const spirfft_config configs[] = {
        SPIRFFT_CONFIG(.rank = 1, .shape = {64}, .flags = SPIRFFT_FORWARD_ONLY),
        SPIRFFT_CONFIG(.rank = 2, .shape = {4, 6}, .kind = SPIRFFT_R2C),
        SPIRFFT_CONFIG(.rank = 1, .shape = {5}, .kind = SPIRFFT_DCT2,
                       .flags = SPIRFFT_INVERSE_ONLY),
    };
    for (int i = 0; i < count; i++) {
        spirfft_plan *plan = NULL;
        assert_ok(spirfft_plan_create(gpu, &configs[(size_t)i % COUNT_OF(configs)], &plan, &error));
        spirfft_plan_destroy(plan);
    }
}

static void assert_flat(spirfft_context_options options, int settling, int cycles)
{
    spirfft_context *gpu = NULL;
    assert_ok(spirfft_context_create(&options, &gpu, &error));
    cycle(gpu, settling);
    size_t before = heap_bytes();
    cycle(gpu, cycles);
    size_t after = heap_bytes();
    print_message("%d cycles took the heap from %zu to %zu bytes\n", cycles, before, after);
    assert_true(after < before + NOISE_BYTES);
    spirfft_context_destroy(gpu);
}

TEST(ten_thousand_plans_hold_memory_flat)
{
    assert_flat(SPIRFFT_CONTEXT_OPTIONS(), 300, 10000);
}

TEST(plans_that_compile_each_time_hold_memory_flat)
{
    assert_flat(SPIRFFT_CONTEXT_OPTIONS(.cache_bytes = 1, .cache_dir = ""), 30, 90);
}

TEST(a_decimal_comma_changes_no_text)
{
    const spirfft_config configs[] = {
        SPIRFFT_CONFIG(.rank = 1, .shape = {1000}, .batch = 12345, .forward_scale = 0.3),
        SPIRFFT_CONFIG(.rank = 1, .shape = {7}, .kind = SPIRFFT_DCT2, .precision = SPIRFFT_F64,
                       .normalization = SPIRFFT_NORM_ORTHO),
        SPIRFFT_CONFIG(.rank = 1, .shape = {6}, .precision = SPIRFFT_F16),
        SPIRFFT_CONFIG(.rank = 1, .shape = {3}, .precision = SPIRFFT_DOUBLE_DOUBLE),
    };
    spirfft_context *gpu = test_gpu(&SPIRFFT_CONTEXT_OPTIONS(.cache_dir = ""));
    spirfft_plan *plain[COUNT_OF(configs)];
    for (size_t i = 0; i < COUNT_OF(configs); i++)
        assert_ok(spirfft_plan_create(gpu, &configs[i], &plain[i], &error));

    assert_non_null(setlocale(LC_ALL, "de_DE"));
    for (size_t i = 0; i < COUNT_OF(configs); i++) {
        spirfft_plan *local = NULL;
        const char *glsl;
        assert_ok(spirfft_plan_create(gpu, &configs[i], &local, &error));
        assert_string_equal(spirfft_plan_explain(local), spirfft_plan_explain(plain[i]));
        for (spirfft_direction way = SPIRFFT_FORWARD; way <= SPIRFFT_INVERSE; way++)
            for (uint32_t n = 0; (glsl = spirfft_plan_glsl(plain[i], way, n)); n++)
                assert_string_equal(spirfft_plan_glsl(local, way, n), glsl);
        spirfft_plan_destroy(local);
        spirfft_plan_destroy(plain[i]);
    }
    assert_ok(impulse_plan_and_run(gpu, (impulses){.length = 35, .batch = 2}, 0, &error));
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_plans_hold_memory_flat),
        cmocka_unit_test(plans_that_compile_each_time_hold_memory_flat),
        cmocka_unit_test(a_decimal_comma_changes_no_text),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
