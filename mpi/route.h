/* The way from a distributed signal to its spectrum: transforms of the axes that a rank holds
 * whole, and exchanges that make other axes whole. Nothing here communicates. */
#ifndef SPIRFFT_MPI_ROUTE_H
#define SPIRFFT_MPI_ROUTE_H

#include <spirfft/mpi.h>

enum { AXES = SPIRFFT_MPI_MAX_RANK, GRID_AXES = 2, MAX_STEPS = 6 };

/* The whole array at one point of the way. */
typedef struct layout {
    uint64_t shape[AXES];
    int grid[GRID_AXES];
    uint32_t cut[GRID_AXES]; /* the array's axis that each axis of the grid cuts */
    spirfft_precision precision;
    bool real;
} layout;

/* Step i leads from layouts[i] to layouts[i + 1]. It is an exchange if they are cut differently. */
typedef struct route {
    layout layouts[MAX_STEPS + 1];
    uint32_t transformed[MAX_STEPS]; /* a bit for each axis; none in an exchange */
    uint32_t step_count;
} route;

/* Checks the caller's config for so many ranks, and copies it with its defaults filled in. */
spirfft_status config_resolve(const spirfft_mpi_config *given, int ranks,
                              spirfft_mpi_config *config, spirfft_error *error);

route route_of(const spirfft_mpi_config *config);

uint32_t element_bytes(const layout *array);
spirfft_mpi_box box_at(const layout *array, const int place[GRID_AXES]);

#endif
