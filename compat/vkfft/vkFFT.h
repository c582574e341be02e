/* VkFFT's Vulkan interface, run by spirfft. Put this folder on the include path ahead of VkFFT's,
 * and link spirfft. docs/migrating.md lists the differences.
 *
 * After any failure, app->error.message names the cause. */
#ifndef SPIRFFT_VKFFT_H
#define SPIRFFT_VKFFT_H

#if defined(VKFFT_BACKEND) && VKFFT_BACKEND != 0
#error "spirfft offers only VkFFT's Vulkan backend, VKFFT_BACKEND=0"
#endif

/* VkFFT's header brings these, and programs rely on it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>
#if __has_include(<glslang/Include/glslang_c_interface.h>)
#include <glslang/Include/glslang_c_interface.h>
#endif

#include "vkFFT_recordings.h"
#include "vkFFT_translate.h"

/* ---- Internal -------------------------------------------------------------------------------- */

static inline VkFFTResult spirfft_vkfft_missing(VkFFTApplication *app, int slot, bool size)
{
    const char *names[] = {"bufferSize",      "buffer",      "tempBufferSize",   "tempBuffer",
                           "inputBufferSize", "inputBuffer", "outputBufferSize", "outputBuffer"};
    int index = 2 * slot + !size;
    return spirfft_vkfft_fail(app, (VkFFTResult)(VKFFT_ERROR_EMPTY_bufferSize + index),
                              names[index], "must be set");
}

/* Wraps each buffer anew, whatever its handle: a new VkBuffer may get the value of an old one. */
static inline VkFFTResult spirfft_vkfft_take_buffers(VkFFTApplication *app,
                                                     VkBuffer *const handles[SPIRFFT_VKFFT_SLOTS])
{
    for (int slot = 0; slot < SPIRFFT_VKFFT_SLOTS; slot++) {
        if (!handles[slot] || !app->buffer_bytes[slot])
            continue;
        spirfft_buffer_destroy(app->buffers[slot]);
        app->buffers[slot] = NULL;
        /* A program may point to a handle that it creates later and gives again at launch. */
        if (*handles[slot] &&
            spirfft_buffer_wrap(app->context, *handles[slot], 0, app->buffer_bytes[slot],
                                &app->buffers[slot], &app->error))
            return spirfft_vkfft_result(app->error.status);
    }
    return VKFFT_SUCCESS;
}

static inline VkFFTResult spirfft_vkfft_read_sizes(VkFFTApplication *app)
{
    const VkFFTConfiguration *c = &app->configuration;
    const uint64_t enabled[] = {1, c->userTempBuffer, c->isInputFormatted, c->isOutputFormatted};
    const uint64_t *sizes[] = {c->bufferSize, c->tempBufferSize, c->inputBufferSize,
                               c->outputBufferSize};
    for (int slot = 0; slot < SPIRFFT_VKFFT_SLOTS; slot++) {
        if (!enabled[slot])
            continue;
        if (!sizes[slot] || !*sizes[slot])
            return spirfft_vkfft_missing(app, slot, true);
        app->buffer_bytes[slot] = *sizes[slot];
    }
    return VKFFT_SUCCESS;
}

static inline uint32_t spirfft_vkfft_limit(uint64_t value)
{
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static inline VkFFTResult spirfft_vkfft_open(VkFFTApplication *app)
{
    const VkFFTConfiguration *c = &app->configuration;
    spirfft_vulkan_device device;
    memset(&device, 0, sizeof device);
    device.struct_size = sizeof device;
    device.physical_device = *c->physicalDevice;
    device.device = app->device = *c->device;
    device.queue = *c->queue;
    device.command_pool = *c->commandPool;

    VkPhysicalDeviceFeatures core;
    VkPhysicalDeviceVulkan12Features vulkan12;
    if (spirfft_vulkan_query_features(&device, &core, &vulkan12, &app->error))
        return spirfft_vkfft_result(app->error.status);
    uint32_t implied = 0;
    for (int inverse = 0; inverse < 2; inverse++)
        if (spirfft_vkfft_has_direction(c, inverse))
            implied |= spirfft_vkfft_implied_features(c, inverse);
    device.features &= implied;

    spirfft_context_options options;
    memset(&options, 0, sizeof options);
    options.struct_size = sizeof options;
    options.max_shared_bytes = spirfft_vkfft_limit(c->sharedMemorySize);
    options.max_threads = spirfft_vkfft_limit(c->maxThreadsNum);
    if (spirfft_context_import(&device, &options, &app->context, &app->error) ||
        spirfft_recorder_create(app->context, &app->recorder, &app->error))
        return spirfft_vkfft_result(app->error.status);
    return VKFFT_SUCCESS;
}

static inline VkFFTResult spirfft_vkfft_plan(VkFFTApplication *app, bool inverse)
{
    spirfft_config config;
    VkFFTResult result = spirfft_vkfft_translate(app, inverse, &config);
    if (result)
        return result;
    spirfft_plan_info info;
    info.struct_size = sizeof info;
    if (spirfft_plan_create(app->context, &config, &app->plans[inverse], &app->error) ||
        spirfft_plan_get_info(app->plans[inverse], inverse ? SPIRFFT_INVERSE : SPIRFFT_FORWARD,
                              &info, &app->error))
        return spirfft_vkfft_result(app->error.status);
    app->scratch_bytes[inverse] = info.scratch_bytes;
    return VKFFT_SUCCESS;
}

static inline VkFFTResult spirfft_vkfft_provide_scratch(VkFFTApplication *app)
{
    const uint64_t *each = app->scratch_bytes;
    uint64_t bytes = each[0] > each[1] ? each[0] : each[1];
    if (bytes <= app->buffer_bytes[SPIRFFT_VKFFT_TEMP])
        return VKFFT_SUCCESS;
    if (!app->configuration.userTempBuffer)
        return spirfft_vkfft_result(spirfft_buffer_create(
            app->context, bytes, &app->buffers[SPIRFFT_VKFFT_TEMP], &app->error));
    char cause[64];
    snprintf(cause, sizeof cause, "must be at least %" PRIu64, bytes);
    return spirfft_vkfft_fail(app, VKFFT_ERROR_INVALID_user_tempBuffer_too_small, "tempBufferSize",
                              cause);
}

static inline VkFFTResult spirfft_vkfft_build(VkFFTApplication *app)
{
    const VkFFTConfiguration *c = &app->configuration;
    VkFFTResult result = spirfft_vkfft_check(app);
    if (!result)
        result = spirfft_vkfft_read_sizes(app);
    if (!result)
        result = spirfft_vkfft_open(app);
    for (int inverse = 0; !result && inverse < 2; inverse++)
        if (spirfft_vkfft_has_direction(c, inverse))
            result = spirfft_vkfft_plan(app, inverse);
    if (!result)
        result = spirfft_vkfft_provide_scratch(app);
    VkBuffer *const handles[] = {c->buffer, c->tempBuffer, c->inputBuffer, c->outputBuffer};
    return result ? result : spirfft_vkfft_take_buffers(app, handles);
}

static inline VkFFTResult spirfft_vkfft_check_launch(VkFFTApplication *app, bool inverse,
                                                     const VkFFTLaunchParams *launch)
{
    if (!app->context)
        return spirfft_vkfft_fail(app, VKFFT_ERROR_PLAN_NOT_INITIALIZED, "app",
                                  "has not been through initializeVkFFT");
    if (!app->plans[inverse])
        return spirfft_vkfft_fail(app,
                                  inverse ? VKFFT_ERROR_ONLY_FORWARD_FFT_INITIALIZED
                                          : VKFFT_ERROR_ONLY_INVERSE_FFT_INITIALIZED,
                                  "app", "has a plan for the other direction only");
    if (!launch || !launch->commandBuffer)
        return spirfft_vkfft_invalid(app, "commandBuffer", "must be set");
    if (launch->kernel || launch->kernelOffset)
        return spirfft_vkfft_refuse(app, launch->kernel ? "kernel" : "kernelOffset");
    if (!app->configuration.specifyOffsetsAtLaunch &&
        (launch->bufferOffset || launch->tempBufferOffset || launch->inputBufferOffset ||
         launch->outputBufferOffset))
        return spirfft_vkfft_invalid(app, "specifyOffsetsAtLaunch",
                                     "must be set to give offsets at launch");
    return spirfft_vkfft_check_temp(app, launch->tempBuffer || launch->tempBufferOffset);
}

static inline VkFFTResult spirfft_vkfft_view(VkFFTApplication *app, const VkFFTLaunchParams *launch,
                                             spirfft_vkfft_slot slot, spirfft_view *view)
{
    const VkFFTConfiguration *c = &app->configuration;
    const uint64_t planned[] = {c->bufferOffset, c->tempBufferOffset, c->inputBufferOffset,
                                c->outputBufferOffset};
    const uint64_t launched[] = {launch->bufferOffset, launch->tempBufferOffset,
                                 launch->inputBufferOffset, launch->outputBufferOffset};
    view->buffer = app->buffers[slot];
    view->offset = c->specifyOffsetsAtLaunch ? launched[slot] : planned[slot];
    return view->buffer ? VKFFT_SUCCESS : spirfft_vkfft_missing(app, slot, false);
}

static inline VkFFTResult spirfft_vkfft_prepare_run(VkFFTApplication *app, bool inverse,
                                                    const VkFFTLaunchParams *launch,
                                                    spirfft_run *run)
{
    const VkFFTConfiguration *c = &app->configuration;
    memset(run, 0, sizeof *run);
    run->struct_size = sizeof *run;
    run->direction = inverse ? SPIRFFT_INVERSE : SPIRFFT_FORWARD;
    VkBuffer *const handles[] = {launch->buffer, launch->tempBuffer, launch->inputBuffer,
                                 launch->outputBuffer};
    VkFFTResult result = spirfft_vkfft_take_buffers(app, handles);
    if (!result)
        result = spirfft_vkfft_view(app, launch, spirfft_vkfft_source(c, inverse), &run->input);
    if (!result)
        result = spirfft_vkfft_view(app, launch, spirfft_vkfft_target(c, inverse), &run->output);
    if (!result && app->scratch_bytes[inverse] > 0)
        result = spirfft_vkfft_view(app, launch, SPIRFFT_VKFFT_TEMP, &run->scratch);
    return result;
}

static inline VkFFTResult
spirfft_vkfft_record(VkFFTApplication *app, const VkFFTLaunchParams *launch, const spirfft_run *run)
{
    VkCommandBuffer commands = *launch->commandBuffer;
    spirfft_vkfft_recording *recording = NULL;
    if (app->recordings || launch->buffer || launch->tempBuffer || launch->inputBuffer ||
        launch->outputBuffer) {
        recording = spirfft_vkfft_recording_of(app, commands);
        if (!recording)
            return spirfft_vkfft_fail(app, VKFFT_ERROR_FAILED_TO_ALLOCATE, "memory", "has run out");
    }
    if (spirfft_record(recording ? recording->recorder : app->recorder, commands,
                       app->plans[run->direction], run, &app->error))
        return spirfft_vkfft_result(app->error.status);

    const VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_SHADER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    /* Two settings of one event need a full barrier between them. */
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, recording ? all : compute, compute, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
    if (recording)
        vkCmdSetEvent(commands, recording->has_run, compute);
    return VKFFT_SUCCESS;
}

/* ---- VkFFT's functions ----------------------------------------------------------------------- */

/* The version of VkFFT whose names these are. */
static inline int VkFFTGetVersion(void)
{
    return 10304;
}

/* Call it once no command buffer that the application went into is running, or will run again. */
static inline void deleteVkFFT(VkFFTApplication *app)
{
    if (!app)
        return;
    spirfft_vkfft_delete_recordings(app);
    spirfft_recorder_destroy(app->recorder);
    for (int slot = 0; slot < SPIRFFT_VKFFT_SLOTS; slot++)
        spirfft_buffer_destroy(app->buffers[slot]);
    spirfft_plan_destroy(app->plans[0]);
    spirfft_plan_destroy(app->plans[1]);
    spirfft_context_destroy(app->context);
    memset(app, 0, sizeof *app);
}

/* Uses the queue and the command pool. A failure leaves nothing to delete. */
static inline VkFFTResult initializeVkFFT(VkFFTApplication *app, VkFFTConfiguration configuration)
{
    if (!app)
        return VKFFT_ERROR_EMPTY_app;
    if (app->context)
        return spirfft_vkfft_fail(app, VKFFT_ERROR_NONZERO_APP_INITIALIZATION, "app",
                                  "must be zeroed or deleted first");
    memset(app, 0, sizeof *app);
    app->configuration = configuration;
    VkFFTResult result = spirfft_vkfft_build(app);
    if (result) {
        spirfft_error cause = app->error;
        deleteVkFFT(app);
        app->error = cause;
    }
    return result;
}

/* Records the inverse transform if `inverse` is 1, and else the forward one, then a barrier for
 * the compute shaders that follow. A failure records nothing. */
static inline VkFFTResult VkFFTAppend(VkFFTApplication *app, int inverse,
                                      VkFFTLaunchParams *launchParams)
{
    if (!app)
        return VKFFT_ERROR_EMPTY_app;
    bool back = inverse == 1;
    spirfft_run run;
    VkFFTResult result = spirfft_vkfft_check_launch(app, back, launchParams);
    if (!result)
        result = spirfft_vkfft_prepare_run(app, back, launchParams, &run);
    return result ? result : spirfft_vkfft_record(app, launchParams, &run);
}

#endif
