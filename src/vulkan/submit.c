#include "src/vulkan/submit.h"

#include "src/vulkan/context.h"
#include "src/vulkan/job.h"

static spirfft_status record_job(job *work, record_function *record, void *user, bool timed,
                                 spirfft_error *error)
{
    TRY(job_begin(work, timed, error));
    TRY(record(work->recorder, user, error));
    return job_end(work, error);
}

spirfft_status recording_create(spirfft_context *context, record_function *record, void *user,
                                bool timed, recording **result, spirfft_error *error)
{
    TRY(job_acquire(context, result, error));
    spirfft_status status = record_job(*result, record, user, timed, error);
    if (status != SPIRFFT_OK) {
        job_release(*result);
        *result = NULL;
    }
    return status;
}

spirfft_status recording_run(recording *commands, double *device_ms, spirfft_error *error)
{
    spirfft_context *context = commands->context;
    TRY(job_submit(commands, error));
    TRY(job_wait(commands, error));
    if (!device_ms)
        return SPIRFFT_OK;
    uint64_t ticks[2];
    TRY(VK_CALL(context, error, GetQueryPoolResults, commands->clock, 0, 2, sizeof ticks, ticks,
                sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    *device_ms = (double)((ticks[1] - ticks[0]) & context->timestamp_mask) * context->tick_ms;
    return SPIRFFT_OK;
}

void recording_destroy(recording *commands)
{
    job_release(commands);
}

spirfft_status submit_and_wait(spirfft_context *context, record_function *record, void *user,
                               double *device_ms, spirfft_error *error)
{
    recording *commands;
    TRY(recording_create(context, record, user, device_ms != NULL, &commands, error));
    spirfft_status status = recording_run(commands, device_ms, error);
    recording_destroy(commands);
    return status;
}
