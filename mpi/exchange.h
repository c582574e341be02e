/* A redistribution as one MPI_Alltoallw over subarray types, which leaves all packing to MPI: the
 * method of Dalcin, Mortensen and Keyes. */
#ifndef SPIRFFT_MPI_EXCHANGE_H
#define SPIRFFT_MPI_EXCHANGE_H

#include "mpi/route.h"

/* For each peer, the part of this rank's box that lies in the peer's box on the other side. */
typedef struct overlaps {
    int *counts; /* 1, or 0 where there is none */
    MPI_Datatype *types;
} overlaps;

/* Starts zeroed. */
typedef struct exchange {
    MPI_Comm peers;
    int peer_count;
    int *zeros; /* the displacements: a type holds its own */
    overlaps before, after;
} exchange;

/* Collective over the Cartesian communicator `grid`, though it may fail on some ranks only.
 * Destroy the exchange whether or not this succeeds. */
spirfft_status exchange_create(MPI_Comm grid, const int place[GRID_AXES], const layout *before,
                               const layout *after, exchange *result, spirfft_error *error);
void exchange_destroy(exchange *swap);

/* Collective. SPIRFFT_INVERSE leads from `after` to `before`. */
spirfft_status exchange_run(const exchange *swap, spirfft_direction direction, const void *input,
                            void *output, spirfft_error *error);

#endif
