/* Callers built against an older header pass shorter structs, and against a newer one, longer. Each
 * is allocated at its exact size, so the sanitizer sees any access past it. */
#include "tests/runtime/impulse.h"
#include "tests/support/tensor.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static void *resized(const void *whole, size_t size)
{
    void *copy = test_alloc(size, 1);
    memcpy(copy, whole, MIN(size, *(const size_t *)whole));
    memcpy(copy, &size, sizeof size);
    return copy;
}

TEST(shorter_structs_take_the_defaults)
{
    const impulses signal = {.length = 8, .batch = 1};
    float complex data[8];
    impulse_fill(signal, data);
    spirfft_context *gpu = NULL;
    spirfft_plan *plan = NULL;
    spirfft_buffer *buffer = NULL;

    /* What is cut off would be refused. */
    spirfft_context_options *options = resized(&SPIRFFT_CONTEXT_OPTIONS(.max_threads = 1),
                                               offsetof(spirfft_context_options, cache_dir));
    spirfft_config *config =
        resized(&IMPULSE_CONFIG(signal, .precision = 99), offsetof(spirfft_config, kind));
    assert_ok(spirfft_context_create(options, &gpu, &error));
    assert_ok(spirfft_plan_create(gpu, config, &plan, &error));
    assert_ok(spirfft_buffer_create(gpu, sizeof data, &buffer, &error));
    assert_ok(spirfft_buffer_write(buffer, 0, data, sizeof data, &error));
    spirfft_run *run =
        resized(&SPIRFFT_RUN(.input = {buffer, 0}, .output = {buffer, 0}, .batch = 99),
                offsetof(spirfft_run, input_imag));
    assert_ok(spirfft_execute(plan, run, &error));
    assert_ok(spirfft_buffer_read(buffer, 0, data, sizeof data, &error));
    assert_ok(impulse_check(signal, data, &error));

    size_t short_info = offsetof(spirfft_plan_info, scratch_bytes);
    spirfft_plan_info *info =
        resized(&(spirfft_plan_info){.struct_size = sizeof *info}, short_info);
    assert_ok(spirfft_plan_get_info(plan, SPIRFFT_FORWARD, info, &error));
    assert_int_equal(info->struct_size, short_info);
    assert_int_equal(info->exec_precision, SPIRFFT_F32);
    assert_int_equal(info->input_bytes, sizeof data);
    assert_int_equal(info->output_bytes, sizeof data);

    free(options);
    free(config);
    free(run);
    free(info);
    spirfft_buffer_destroy(buffer);
    spirfft_plan_destroy(plan);
    spirfft_context_destroy(gpu);
}

TEST(a_longer_struct_may_not_set_what_is_unknown)
{
    spirfft_context *gpu = NULL, *refused;
    spirfft_context_options *options = resized(&SPIRFFT_CONTEXT_OPTIONS(), sizeof *options + 8);
    assert_ok(spirfft_context_create(options, &gpu, &error));
    ((char *)options)[sizeof *options + 7] = 1;
    assert_fails(spirfft_context_create(options, &refused, &error), SPIRFFT_ERROR_INVALID_ARGUMENT,
                 "newer library");

    spirfft_device_info *info =
        resized(&(spirfft_device_info){.struct_size = sizeof *info}, sizeof *info + 8);
    ((char *)info)[sizeof *info] = 1;
    assert_ok(spirfft_context_get_device(gpu, info, &error));
    assert_int_equal(info->struct_size, sizeof *info + 8);
    assert_int_equal(((char *)info)[sizeof *info], 0);
    free(info);
    free(options);
    spirfft_context_destroy(gpu);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shorter_structs_take_the_defaults),
        cmocka_unit_test(a_longer_struct_may_not_set_what_is_unknown),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
