/* Each host allocation and each Vulkan call fails in turn. The linker sends the library's malloc,
 * calloc, realloc and free here. */
#include "src/vulkan/context.h"
#include "tests/runtime/impulse.h"
#include "tests/runtime/spy.h"
#include "tests/support/testing.h"

#include <stdlib.h>

static atomic_long allocation_countdown, blocks;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

static void *counted(void *block)
{
    blocks += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size)
{
    return allocation_countdown-- == 1 ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return allocation_countdown-- == 1 ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (!block)
        return __wrap_malloc(size);
    return allocation_countdown-- == 1 ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block)
{
    blocks -= block != NULL;
    __real_free(block);
}

/* Long enough to need tables, and with the staging below to need both jobs of a stream. */
static const impulses signal = {.length = 64, .batch = 2};

/* What a story has made so far. */
typedef struct props {
    spirfft_context *gpu;
    spirfft_plan *plan;
    spirfft_buffer *buffer;
} props;

typedef spirfft_status story(props *made, spirfft_error *error);

static spirfft_status open_gpu(props *made, spirfft_error *error)
{
    spirfft_context_options options = SPIRFFT_CONTEXT_OPTIONS(.disable = SPIRFFT_FEATURE_ADDRESSES);
    inspector watcher = {.loader = spy_loader, .staging_bytes = 1536};
    return made->gpu ? SPIRFFT_OK : context_create_inspected(&options, &watcher, &made->gpu, error);
}

static spirfft_status transform(props *made, spirfft_error *error)
{
    float complex data[128];
    spirfft_config config = IMPULSE_CONFIG(signal, .flags = SPIRFFT_FORWARD_ONLY);
    TRY(spirfft_plan_create(made->gpu, &config, &made->plan, error));
    TRY(impulse_run(made->plan, signal, error));

    impulse_fill(signal, data);
    TRY(spirfft_buffer_create(made->gpu, sizeof data, &made->buffer, error));
    TRY(spirfft_buffer_write(made->buffer, 0, data, sizeof data, error));
    TRY(spirfft_execute(
        made->plan, &SPIRFFT_RUN(.input = {made->buffer, 0}, .output = {made->buffer, 0}), error));
    TRY(spirfft_buffer_read(made->buffer, 0, data, sizeof data, error));
    return impulse_check(signal, data, error);
}

static spirfft_status transform_uncached(props *made, spirfft_error *error)
{
    char *folder = made->gpu->cache.folder;
    made->gpu->cache.folder = NULL;
    spirfft_status status = transform(made, error);
    made->gpu->cache.folder = folder;
    return status;
}

static spirfft_status probe(props *made, spirfft_error *error)
{
    made->gpu->untried = SPIRFFT_FEATURE_FMA;
    return spirfft_context_get_device(
        made->gpu, &(spirfft_device_info){.struct_size = sizeof(spirfft_device_info)}, error);
}

static spirfft_status prepare_filter(props *made, spirfft_error *error)
{
    const float complex taps[4] = {1};
    spirfft_config config = SPIRFFT_CONFIG(.rank = 1, .shape = {COUNT_OF(taps)},
                                           .convolution = SPIRFFT_CONVOLUTION_CIRCULAR);
    TRY(spirfft_plan_create(made->gpu, &config, &made->plan, error));
    return spirfft_filter_create(made->plan, taps, sizeof taps, &made->buffer, error);
}

static void clear_away(props *made)
{
    spirfft_buffer_destroy(made->buffer);
    spirfft_plan_destroy(made->plan);
    spirfft_context_trim(made->gpu);
    *made = (props){.gpu = made->gpu};
}

static void close_gpu(props *made)
{
    clear_away(made);
    spirfft_context_destroy(made->gpu);
    made->gpu = NULL;
}

static void assert_lost(const props *made)
{
    spirfft_buffer *buffer;
    spirfft_plan *plan;
    assert_fails(spirfft_buffer_create(made->gpu, 1, &buffer, &error), SPIRFFT_ERROR_DEVICE_LOST,
                 "lost");
    assert_fails(spirfft_plan_create(made->gpu, &IMPULSE_CONFIG(signal), &plan, &error),
                 SPIRFFT_ERROR_DEVICE_LOST, "lost");
    if (made->plan)
        assert_fails(impulse_run(made->plan, signal, &error), SPIRFFT_ERROR_DEVICE_LOST, "lost");
}

/* Tells the story with its first fault, its second and so on, until it passes untouched. Each
 * telling after a fault also shows that the context still works as far as the next. */
static void fail_each(story *tell, atomic_long *countdown, spirfft_status expected)
{
    long base_blocks = blocks, failures = 0;
    props made = {0};
    for (long fault = 1, struck = true; struck; fault++) {
        if (tell != open_gpu)
            assert_ok(open_gpu(&made, &error));
        long idle_blocks = blocks, idle_objects = spy.objects;
        spirfft_error error = {0};
        *countdown = fault;
        spirfft_status status = tell(&made, &error);
        struck = *countdown <= 0;
        *countdown = 0;

        bool lost = status == SPIRFFT_ERROR_DEVICE_LOST;
        if (status != SPIRFFT_OK &&
            (!struck || (status != expected && !lost) || error.status != status))
            fail_msg("fault %ld gave status %d: %s", fault, status, error.message);
        failures += status != SPIRFFT_OK;
        if (lost)
            assert_lost(&made);
        if (lost || tell == open_gpu) {
            close_gpu(&made);
            idle_blocks = base_blocks;
            idle_objects = 0;
        }
        clear_away(&made);
        assert_int_equal(blocks, idle_blocks);
        assert_int_equal(spy.objects, idle_objects);
    }
    close_gpu(&made);
    assert_int_equal(blocks, base_blocks);
    assert_int_equal(spy.objects, 0);
    assert_true(failures >= 2);
    print_message("%ld faults were reported\n", failures);
}

static story *const stories[] = {open_gpu, transform_uncached, transform, probe, prepare_filter};

TEST(each_host_allocation_fails)
{
    for (size_t i = 0; i < COUNT_OF(stories); i++)
        fail_each(stories[i], &allocation_countdown, SPIRFFT_ERROR_OUT_OF_MEMORY);
}

TEST(each_vulkan_call_fails)
{
    spy.fault = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (size_t i = 0; i < COUNT_OF(stories); i++)
        fail_each(stories[i], &spy.countdown, SPIRFFT_ERROR_OUT_OF_MEMORY);
}

TEST(the_device_is_lost_at_each_step)
{
    spy.fault = VK_ERROR_DEVICE_LOST;
    fail_each(transform, &spy.countdown, SPIRFFT_ERROR_DEVICE_LOST);
}

TEST(a_size_past_the_limits_allocates_nothing_on_the_device)
{
    const spirfft_config configs[] = {
        SPIRFFT_CONFIG(.rank = 1, .shape = {UINT64_C(1) << 31}),
        SPIRFFT_CONFIG(.rank = 1, .shape = {2147483647}),
        SPIRFFT_CONFIG(.rank = 3, .shape = {1 << 16, 1 << 16, 1 << 16}),
    };
    props made = {0};
    assert_ok(open_gpu(&made, &error));
    spy.fault = VK_ERROR_UNKNOWN;
    spy.countdown = 1;
    for (size_t i = 0; i < COUNT_OF(configs); i++)
        assert_fails(spirfft_plan_create(made.gpu, &configs[i], &made.plan, &error),
                     SPIRFFT_ERROR_TOO_LARGE, "");
    assert_int_equal(spy.countdown, 1);
    spy.countdown = 0;
    close_gpu(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_host_allocation_fails),
        cmocka_unit_test(each_vulkan_call_fails),
        cmocka_unit_test(the_device_is_lost_at_each_step),
        cmocka_unit_test(a_size_past_the_limits_allocates_nothing_on_the_device),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
