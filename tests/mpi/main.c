#include "tests/mpi/world.h"

#include <fftw3-mpi.h>
#include <stdlib.h>

int world_rank, world_size;
spirfft_context *gpu;

void assert_everywhere(bool holds, const char *complaint)
{
    int everywhere = holds;
    MPI_Allreduce(MPI_IN_PLACE, &everywhere, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (!everywhere)
        fail_msg("rank %d: %s", world_rank, holds ? "another rank failed" : complaint);
}

spirfft_mpi_plan_info info_of(const spirfft_mpi_plan *plan)
{
    spirfft_mpi_plan_info info = {.struct_size = sizeof info};
    assert_ok_everywhere(spirfft_mpi_plan_get_info(plan, &info, &error));
    return info;
}

TEST(a_plan_needs_mpi_to_be_running)
{
    spirfft_mpi_plan *plan;
    assert_fails(spirfft_mpi_plan_create(gpu, MPI_COMM_WORLD, NULL, &plan, &error),
                 SPIRFFT_ERROR_INVALID_ARGUMENT, "MPI is not running");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest outside_mpi[] = {cmocka_unit_test(a_plan_needs_mpi_to_be_running)};
    int failures = cmocka_run_group_tests(outside_mpi, NULL, NULL);

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    fftwl_mpi_init();
    spirfft_error error;
    if (spirfft_context_create(NULL, &gpu, &error)) {
        print_error("%s\n", error.message);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    failures += run_transform_tests();
    failures += run_refusal_tests();
    spirfft_context_destroy(gpu);
    MPI_Finalize();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
