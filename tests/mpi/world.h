/* What the tests share. Every rank runs every test. */
#ifndef SPIRFFT_TESTS_MPI_WORLD_H
#define SPIRFFT_TESTS_MPI_WORLD_H

#include "tests/support/testing.h"

#include <spirfft/mpi.h>

extern int world_rank, world_size;
extern spirfft_context *gpu;

/* Collective. Fails the test on all ranks if it fails on one, as the rest would wait for ever. */
void assert_everywhere(bool holds, const char *complaint);

#define assert_ok_everywhere(call)                                                                 \
    do {                                                                                           \
        spirfft_error error = {0};                                                                 \
        assert_everywhere((call) == SPIRFFT_OK, error.message);                                    \
    } while (0)

spirfft_mpi_plan_info info_of(const spirfft_mpi_plan *plan);

int run_transform_tests(void);
int run_refusal_tests(void);

#endif
