/* The CUDA driver, for the peers that run on it. */
#ifndef SPIRFFT_BENCH_CUDA_DRIVER_H
#define SPIRFFT_BENCH_CUDA_DRIVER_H

#include "tools/bench/library.h"

#include <cuda.h>

/* clang-format off */
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit) X(cuGetErrorName) X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName)              \
    X(cuDevicePrimaryCtxRetain) X(cuCtxSetCurrent) X(cuCtxSynchronize)                             \
    X(cuMemAlloc) X(cuMemFree) X(cuMemcpyHtoD) X(cuMemcpyDtoH) X(cuMemcpyDtoD) X(cuMemsetD8)       \
    X(cuStreamCreate) X(cuStreamBeginCapture) X(cuStreamEndCapture)                                \
    X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) X(cuGraphExecDestroy) X(cuGraphDestroy)        \
    X(cuEventCreate) X(cuEventRecord) X(cuEventSynchronize) X(cuEventElapsedTime)                  \
    X(cuModuleLoadData) X(cuModuleGetFunction) X(cuLaunchKernel)
/* clang-format on */

typedef struct cuda_driver {
    CUDA_FUNCTIONS(FUNCTION_MEMBER)
    CUstream stream; /* for all timed work */
} cuda_driver;

extern cuda_driver cuda;

/* Makes current the CUDA device that has the name of the context's device. It stays open. */
spirfft_status cuda_open(const spirfft_context *context, spirfft_error *error);

/* Calls the driver, and returns from a function that has an `error` if that fails. */
#define TRY_CUDA(function, ...) TRY(cuda_status(cuda.function(__VA_ARGS__), #function, error))
spirfft_status cuda_status(CUresult result, const char *function, spirfft_error *error);

/* The device's time for what is put on the stream between these two. The second waits for it. */
spirfft_status cuda_timer_start(spirfft_error *error);
spirfft_status cuda_timer_stop(double *ms, spirfft_error *error);

/* Starts zeroed. Reserving more than it has drops its contents. */
typedef struct cuda_buffer {
    CUdeviceptr address;
    uint64_t bytes;
} cuda_buffer;

spirfft_status cuda_reserve(cuda_buffer *buffer, uint64_t bytes, spirfft_error *error);
void cuda_release(cuda_buffer *buffer);

/* The address as CUDA's libraries take it. */
void *cuda_pointer(const cuda_buffer *buffer);

#endif
