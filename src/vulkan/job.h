/* A command buffer with all that running it takes. The context keeps idle jobs for reuse, so each
 * thread works on its own and only the submission itself is locked. */
#ifndef SPIRFFT_VULKAN_JOB_H
#define SPIRFFT_VULKAN_JOB_H

#include "src/vulkan/recorder.h"

typedef struct job {
    struct job *next;
    spirfft_context *context;
    spirfft_recorder *recorder;
    VkCommandPool pool; /* null if the context was given one */
    VkFence fence;
    VkQueryPool clock;
    spirfft_buffer *staging;
    bool timed, running;
} job;

/* Its life: acquire, then any number of (begin, record, end, then submit and wait), then release.
 */
spirfft_status job_acquire(spirfft_context *context, job **result, spirfft_error *error);
spirfft_status job_begin(job *work, bool timed, spirfft_error *error);
spirfft_status job_end(job *work, spirfft_error *error);
spirfft_status job_submit(job *work, spirfft_error *error);
spirfft_status job_wait(job *work, spirfft_error *error);
void job_release(job *work); /* at any stage */

/* Frees the idle jobs' loans that are larger than `bytes`, or the idle jobs altogether. Both give
 * the bytes freed. */
uint64_t job_trim_idle(spirfft_context *context, uint64_t bytes);
uint64_t job_drop_idle(spirfft_context *context);

#endif
