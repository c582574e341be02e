#include "src/vulkan/job.h"

#include "src/vulkan/context.h"

#include <stdlib.h>

static void destroy(job *work)
{
    spirfft_context *context = work->context;
    spirfft_buffer_destroy(work->staging);
    spirfft_recorder_destroy(work->recorder);
    VK_DESTROY(context, QueryPool, work->clock);
    VK_DESTROY(context, Fence, work->fence);
    VK_DESTROY(context, CommandPool, work->pool);
    free(work);
}

static spirfft_status set_up(job *work, spirfft_error *error)
{
    spirfft_context *context = work->context;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = context->host.queue_family};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!context->host.command_pool)
        TRY_CREATE(context, error, CommandPool, &pool, work->pool);
    TRY_CREATE(context, error, Fence, &fence, work->fence);
    return spirfft_recorder_create(context, &work->recorder, error);
}

spirfft_status job_acquire(spirfft_context *context, job **result, spirfft_error *error)
{
    *result = NULL;
    TRY(context_check(context, error));
    pthread_mutex_lock(&context->lock);
    job *work = context->idle_jobs;
    if (work)
        context->idle_jobs = work->next;
    pthread_mutex_unlock(&context->lock);

    if (!work) {
        work = calloc(1, sizeof *work);
        if (!work)
            return out_of_host_memory(error);
        work->context = context;
        spirfft_status status = set_up(work, error);
        if (status != SPIRFFT_OK) {
            destroy(work);
            return status;
        }
    }
    *result = work;
    return SPIRFFT_OK;
}

static VkCommandPool command_pool(const job *work)
{
    return work->pool ? work->pool : work->context->host.command_pool;
}

static void forget_commands(job *work)
{
    const spirfft_context *context = work->context;
    if (work->recorder->commands)
        context->vk.FreeCommandBuffers(context->host.device, command_pool(work), 1,
                                       &work->recorder->commands);
    work->recorder->commands = NULL;
    spirfft_recorder_reset(work->recorder);
}

static void stamp(const job *work, uint32_t index)
{
    work->context->vk.CmdWriteTimestamp(work->recorder->commands,
                                        VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, work->clock, index);
}

static spirfft_status start_clock(job *work, spirfft_error *error)
{
    spirfft_context *context = work->context;
    if (context->timestamp_mask == 0)
        return fail(error, SPIRFFT_ERROR_UNSUPPORTED, "the queue has no timestamps to time with");
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = 2};
    if (!work->clock)
        TRY_CREATE(context, error, QueryPool, &info, work->clock);
    context->vk.CmdResetQueryPool(work->recorder->commands, work->clock, 0, 2);
    stamp(work, 0);
    return SPIRFFT_OK;
}

spirfft_status job_begin(job *work, bool timed, spirfft_error *error)
{
    spirfft_context *context = work->context;
    forget_commands(work);
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = command_pool(work),
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    TRY(VK_CALL(context, error, AllocateCommandBuffers, &info, &commands));
    work->recorder->commands = commands;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    TRY(context_status(context, context->vk.BeginCommandBuffer(commands, &begin),
                       "BeginCommandBuffer", error));
    work->timed = timed;
    return timed ? start_clock(work, error) : SPIRFFT_OK;
}

spirfft_status job_end(job *work, spirfft_error *error)
{
    spirfft_context *context = work->context;
    if (work->timed)
        stamp(work, 1);
    return context_status(context, context->vk.EndCommandBuffer(work->recorder->commands),
                          "EndCommandBuffer", error);
}

spirfft_status job_submit(job *work, spirfft_error *error)
{
    spirfft_context *context = work->context;
    TRY(context_check(context, error));
    TRY(VK_CALL(context, error, ResetFences, 1, &work->fence));
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &work->recorder->commands};
    context_lock_queue(context);
    VkResult result = context->vk.QueueSubmit(context->host.queue, 1, &info, work->fence);
    context_unlock_queue(context);
    work->running = result == VK_SUCCESS;
    return context_status(context, result, "QueueSubmit", error);
}

spirfft_status job_wait(job *work, spirfft_error *error)
{
    spirfft_context *context = work->context;
    if (!work->running)
        return SPIRFFT_OK;
    work->running = false;
    VkResult result;
    do
        result =
            context->vk.WaitForFences(context->host.device, 1, &work->fence, VK_TRUE, UINT64_MAX);
    while (result == VK_TIMEOUT);
    /* After any failure here, nobody can know what the device is still doing. */
    return context_status(context, result == VK_SUCCESS ? result : VK_ERROR_DEVICE_LOST,
                          "WaitForFences", error);
}

void job_release(job *work)
{
    if (!work)
        return;
    spirfft_context *context = work->context;
    job_wait(work, NULL);
    forget_commands(work);
    pthread_mutex_lock(&context->lock);
    work->next = context->idle_jobs;
    context->idle_jobs = work;
    pthread_mutex_unlock(&context->lock);
}

uint64_t job_trim_idle(spirfft_context *context, uint64_t bytes)
{
    uint64_t freed = 0;
    pthread_mutex_lock(&context->lock);
    for (job *work = context->idle_jobs; work; work = work->next)
        freed += recorder_trim(work->recorder, bytes);
    pthread_mutex_unlock(&context->lock);
    return freed;
}

uint64_t job_drop_idle(spirfft_context *context)
{
    pthread_mutex_lock(&context->lock);
    job *idle = context->idle_jobs;
    context->idle_jobs = NULL;
    pthread_mutex_unlock(&context->lock);

    uint64_t freed = 0;
    while (idle) {
        job *next = idle->next;
        freed += recorder_trim(idle->recorder, 0) + spirfft_buffer_size(idle->staging);
        destroy(idle);
        idle = next;
    }
    return freed;
}
