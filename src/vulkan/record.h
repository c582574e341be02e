/* Commands. To a barrier they all look like compute work, and none is ordered after an earlier one
 * unless it says so. Buffers, plans and pipelines must outlive the commands that use them. */
#ifndef SPIRFFT_VULKAN_RECORD_H
#define SPIRFFT_VULKAN_RECORD_H

#include "codegen/interface.h"
#include "src/vulkan/pipeline.h"

/* A command buffer being recorded, with the scratch and descriptors that its commands borrow. */
typedef struct spirfft_recorder spirfft_recorder;

typedef struct launch {
    spirfft_view views[SLOT_COUNT]; /* unused slots have no buffer */
    uint64_t groups;                /* laid out in x and y as codegen/interface.h says */
    uint32_t batch, first_item;
    const void *constants; /* for push_constants.hook_constants */
    size_t constant_bytes;
} launch;

spirfft_status record_dispatch(spirfft_recorder *recorder, const pipeline *shader,
                               const launch *work, spirfft_error *error);

/* Checks the run as spirfft_execute does, and records it with no barrier before or after. If it
 * fails, it has recorded nothing. */
spirfft_status record_run(spirfft_recorder *recorder, const spirfft_plan *plan,
                          const spirfft_run *run, spirfft_error *error);

/* Later commands wait for earlier ones, and see what they wrote. */
void record_barrier(spirfft_recorder *recorder);

/* These two have a barrier on either side. Zeroing takes multiples of 4 bytes. */
void record_zero(spirfft_recorder *recorder, spirfft_view target, uint64_t bytes);
void record_copy(spirfft_recorder *recorder, spirfft_view source, spirfft_view target,
                 uint64_t bytes);

#endif
