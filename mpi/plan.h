#ifndef SPIRFFT_MPI_PLAN_H
#define SPIRFFT_MPI_PLAN_H

#include "mpi/exchange.h"

typedef struct seconds {
    double transform, staging, exchange;
} seconds;

struct spirfft_mpi_plan {
    MPI_Comm grid;
    route way;
    spirfft_mpi_box boxes[MAX_STEPS + 1]; /* this rank's part of each layout */
    spirfft_plan *transforms[MAX_STEPS];  /* NULL for an exchange, and for an empty box */
    exchange exchanges[MAX_STEPS];

    /* A step reads one of a pair and writes the other. Each holds the largest box. */
    spirfft_buffer *device[2];
    void *host[2];

    seconds latest;
};

#endif
