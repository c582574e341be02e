/* What goes wrong on the last rank alone must come back on all, and leave them able to go on. */
#include "tests/mpi/world.h"

#include <stdio.h>

#define BAD SPIRFFT_ERROR_INVALID_ARGUMENT

enum { ROWS = 4, COLUMNS = 4 };

static const spirfft_mpi_config good = {sizeof good, .rank = 2, .shape = {ROWS, COLUMNS}};

static bool is_last(void)
{
    return world_rank == world_size - 1;
}

static void assert_refusal(spirfft_status status, const spirfft_error *error,
                           spirfft_status expected, const char *words)
{
    assert_everywhere(status == expected && error->status == expected &&
                          strstr(error->message, words),
                      error->message);
}

static void assert_blames_last(const spirfft_error *error)
{
    char prefix[32];
    snprintf(prefix, sizeof prefix, "on rank %d: ", world_size - 1);
    assert_everywhere(strstr(error->message, prefix) == error->message, error->message);
}

static spirfft_error refuse_plan(spirfft_context *context, const spirfft_mpi_config *config,
                                 spirfft_status expected, const char *words)
{
    spirfft_error error = {0};
    spirfft_mpi_plan *plan;
    spirfft_status status = spirfft_mpi_plan_create(context, MPI_COMM_WORLD, config, &plan, &error);
    assert_refusal(status, &error, expected, words);
    assert_everywhere(!plan, "a refused plan is not NULL");
    return error;
}

#define refuse_change(change, expected, words)                                                     \
    do {                                                                                           \
        spirfft_mpi_config config = good;                                                          \
        config.change;                                                                             \
        refuse_plan(gpu, is_last() ? &config : &good, expected, words);                            \
    } while (0)

TEST(a_bad_config_on_one_rank)
{
    refuse_change(struct_size = 0, BAD, "struct_size is 0");
    refuse_change(rank = 1, BAD, "rank is 1");
    refuse_change(shape[1] = 0, BAD, "shape[1] is 0");
    refuse_change(shape[2] = 5, BAD, "shape[2] is 5");
    refuse_change(shape[0] = UINT64_MAX, SPIRFFT_ERROR_TOO_LARGE, "shape[0]");
    refuse_change(kind = SPIRFFT_DCT2, BAD, "kind is");
    refuse_change(precision = 99, BAD, "precision is 99");
    refuse_change(grid[0] = 5, BAD, "grid is {5, 0}");
    refuse_plan(gpu, is_last() ? NULL : &good, BAD, "config is NULL");
    spirfft_error cause = refuse_plan(is_last() ? NULL : gpu, &good, BAD, "context is NULL");
    assert_blames_last(&cause);

    spirfft_mpi_plan *plan;
    assert_fails(spirfft_mpi_plan_create(gpu, MPI_COMM_NULL, &good, &plan, &error), BAD, "NULL");
    assert_int_equal(spirfft_mpi_plan_create(gpu, MPI_COMM_WORLD, NULL, &plan, NULL), BAD);
}

TEST(configs_that_differ)
{
    if (world_size > 1) {
        refuse_change(shape[1] = 9, BAD, "shape[1] is 4 on one rank and 9 on another");
        refuse_change(transposed = true, BAD, "transposed is 0 on one rank");
    }
}

TEST(a_device_that_cannot_do_its_part)
{
    spirfft_context *weak = NULL;
    spirfft_context_options options = SPIRFFT_CONTEXT_OPTIONS(.disable = SPIRFFT_FEATURE_FLOAT64);
    assert_ok_everywhere(is_last() ? spirfft_context_create(&options, &weak, &error) : SPIRFFT_OK);
    spirfft_mpi_config config = good;
    config.exec_precision = SPIRFFT_F64;
    spirfft_error cause = refuse_plan(weak ? weak : gpu, &config, SPIRFFT_ERROR_UNSUPPORTED, "F64");
    assert_blames_last(&cause);
    spirfft_context_destroy(weak);

    config = SPIRFFT_MPI_CONFIG(.rank = 3, .shape = {65536, 65536, 65536});
    refuse_plan(gpu, &config, SPIRFFT_ERROR_TOO_LARGE, "on rank 0");
}

TEST(a_bad_execution_on_one_rank)
{
    static float data[ROWS][COLUMNS][2];
    spirfft_error cause = {0};
    spirfft_mpi_plan *plan;
    spirfft_view view = {0};
    assert_ok_everywhere(spirfft_mpi_plan_create(gpu, MPI_COMM_WORLD, &good, &plan, &error));
    assert_ok_everywhere(spirfft_buffer_create(gpu, 2 * sizeof data, &view.buffer, &error));

    spirfft_status status = spirfft_mpi_execute_host(plan, SPIRFFT_FORWARD, data, sizeof data, data,
                                                     is_last() ? 8 : sizeof data, &cause);
    assert_refusal(status, &cause, BAD, "output has room for 8 bytes");
    assert_blames_last(&cause);

    /* Only the local transform finds this, when the other ranks are on their way to the exchange.
     */
    spirfft_view crooked = {view.buffer, is_last()};
    status = spirfft_mpi_execute(plan, SPIRFFT_FORWARD, crooked, view, &cause);
    assert_refusal(status, &cause, BAD, "offset");
    assert_blames_last(&cause);

    if (world_size > 1) {
        spirfft_direction direction = is_last() ? SPIRFFT_INVERSE : SPIRFFT_FORWARD;
        status = spirfft_mpi_execute(plan, direction, view, view, &cause);
        assert_refusal(status, &cause, BAD, "direction is 0 on one rank and 1 on another");
    }

    data[0][0][0] = world_rank == 0;
    assert_ok_everywhere(spirfft_mpi_execute_host(plan, SPIRFFT_FORWARD, data, sizeof data, data,
                                                  sizeof data, &error));
    assert_everywhere(data[0][COLUMNS - 1][0] == 1, "an impulse did not become ones");
    spirfft_mpi_plan_info info = info_of(plan);
    assert_everywhere(info.transform_seconds > 0 && info.staging_seconds > 0 &&
                          info.exchange_seconds > 0,
                      "a part of the time went uncounted");
    spirfft_buffer_destroy(view.buffer);
    spirfft_mpi_plan_destroy(plan);
}

int run_refusal_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_config_on_one_rank),
        cmocka_unit_test(configs_that_differ),
        cmocka_unit_test(a_device_that_cannot_do_its_part),
        cmocka_unit_test(a_bad_execution_on_one_rank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
