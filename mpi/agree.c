#include "mpi/agree.h"

#include <inttypes.h>
#include <limits.h>

spirfft_status status_of_mpi(int code, spirfft_error *error)
{
    if (code == MPI_SUCCESS)
        return SPIRFFT_OK;
    char reason[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, reason, &length);
    return fail(error, SPIRFFT_ERROR_MPI, "%s", reason);
}

spirfft_status agree_on_status(MPI_Comm ranks, spirfft_status status, spirfft_error *error)
{
    int culprit = INT_MAX;
    if (status != SPIRFFT_OK)
        MPI_Comm_rank(ranks, &culprit);
    TRY(status_of_mpi(MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, ranks), error));
    if (culprit == INT_MAX)
        return status;

    spirfft_error cause = *error;
    TRY(status_of_mpi(MPI_Bcast(&cause, sizeof cause, MPI_BYTE, culprit, ranks), error));
    return fail(error, cause.status, "on rank %d: %s", culprit, cause.message);
}

spirfft_status agree_on_value(MPI_Comm ranks, const char *name, int64_t value, spirfft_error *error)
{
    int64_t most[] = {value, -value};
    TRY(status_of_mpi(MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_INT64_T, MPI_MAX, ranks), error));
    if (most[0] != -most[1])
        return fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT,
                    "%s is %" PRId64 " on one rank and %" PRId64 " on another; give all the same",
                    name, -most[1], most[0]);
    return SPIRFFT_OK;
}
