/* What a VkFFTConfiguration must have, and what it may not. */
#ifndef SPIRFFT_VKFFT_CHECKS_H
#define SPIRFFT_VKFFT_CHECKS_H

#include "vkFFT_results.h"
#include "vkFFT_types.h"

#include <stdio.h>

static inline VkFFTResult spirfft_vkfft_fail(VkFFTApplication *app, VkFFTResult result,
                                             const char *field, const char *cause)
{
    app->error.status = SPIRFFT_ERROR_INVALID_ARGUMENT;
    snprintf(app->error.message, sizeof app->error.message, "%s %s", field, cause);
    return result;
}

static inline VkFFTResult spirfft_vkfft_refuse(VkFFTApplication *app, const char *field)
{
    return spirfft_vkfft_fail(app, VKFFT_ERROR_UNSUPPORTED_FIELD, field,
                              "has a value that spirfft cannot honour; leave it 0");
}

static inline VkFFTResult spirfft_vkfft_invalid(VkFFTApplication *app, const char *field,
                                                const char *cause)
{
    return spirfft_vkfft_fail(app, VKFFT_ERROR_INVALID_CONFIGURATION, field, cause);
}

static inline VkFFTResult spirfft_vkfft_result(spirfft_status status)
{
    switch (status) {
    case SPIRFFT_OK:
        return VKFFT_SUCCESS;
    case SPIRFFT_ERROR_INVALID_ARGUMENT:
    case SPIRFFT_ERROR_UNSUPPORTED:
        return VKFFT_ERROR_INVALID_CONFIGURATION;
    case SPIRFFT_ERROR_TOO_LARGE:
        return VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH;
    case SPIRFFT_ERROR_OUT_OF_MEMORY:
        return VKFFT_ERROR_FAILED_TO_ALLOCATE;
    case SPIRFFT_ERROR_COMPILE:
        return VKFFT_ERROR_FAILED_SHADER_PARSE;
    default:
        return VKFFT_ERROR_FAILED_TO_INITIALIZE;
    }
}

static inline bool spirfft_vkfft_any(const uint64_t *list)
{
    for (int i = 0; i < VKFFT_MAX_FFT_DIMENSIONS; i++)
        if (list[i])
            return true;
    return false;
}

/* The first field that is set and cannot be honoured, or NULL. */
static inline const char *spirfft_vkfft_refused_field(const VkFFTConfiguration *c)
{
#define SPIRFFT_VKFFT_SET(field)                                                                   \
    {                                                                                              \
#field, c->field != 0                                                                      \
    }
#define SPIRFFT_VKFFT_ANY(field)                                                                   \
    {                                                                                              \
#field, spirfft_vkfft_any(c->field)                                                        \
    }
#define SPIRFFT_VKFFT_MANY(field)                                                                  \
    {                                                                                              \
#field, c->field> 1                                                                        \
    }
    const struct {
        const char *name;
        bool refused;
    } fields[] = {
        SPIRFFT_VKFFT_SET(performConvolution),
        SPIRFFT_VKFFT_SET(kernelConvolution),
        SPIRFFT_VKFFT_SET(conjugateConvolution),
        SPIRFFT_VKFFT_SET(crossPowerSpectrumNormalization),
        SPIRFFT_VKFFT_SET(symmetricKernel),
        SPIRFFT_VKFFT_SET(kernel),
        SPIRFFT_VKFFT_SET(kernelSize),
        SPIRFFT_VKFFT_SET(kernelOffset),
        SPIRFFT_VKFFT_SET(saveApplicationToString),
        SPIRFFT_VKFFT_SET(loadApplicationFromString),
        SPIRFFT_VKFFT_SET(loadApplicationString),
        SPIRFFT_VKFFT_SET(pipelineCache),
        SPIRFFT_VKFFT_SET(stagingBuffer),
        SPIRFFT_VKFFT_SET(stagingBufferMemory),
        SPIRFFT_VKFFT_SET(keepShaderCode),
        SPIRFFT_VKFFT_SET(printMemoryLayout),
        SPIRFFT_VKFFT_SET(coalescedMemory),
        SPIRFFT_VKFFT_SET(aimThreads),
        SPIRFFT_VKFFT_SET(numSharedBanks),
        SPIRFFT_VKFFT_SET(performBandwidthBoost),
        SPIRFFT_VKFFT_SET(disableMergeSequencesR2C),
        SPIRFFT_VKFFT_SET(forceCallbackVersionRealTransforms),
        SPIRFFT_VKFFT_SET(swapTo2Stage4Step),
        SPIRFFT_VKFFT_SET(swapTo3Stage4Step),
        SPIRFFT_VKFFT_SET(considerAllAxesStrided),
        SPIRFFT_VKFFT_SET(fixMaxRadixBluestein),
        SPIRFFT_VKFFT_SET(forceBluesteinSequenceSize),
        SPIRFFT_VKFFT_SET(useCustomBluesteinPaddingPattern),
        SPIRFFT_VKFFT_SET(primeSizes),
        SPIRFFT_VKFFT_SET(paddedSizes),
        SPIRFFT_VKFFT_SET(fixMinRaderPrimeMult),
        SPIRFFT_VKFFT_SET(fixMaxRaderPrimeMult),
        SPIRFFT_VKFFT_SET(fixMinRaderPrimeFFT),
        SPIRFFT_VKFFT_SET(fixMaxRaderPrimeFFT),
        SPIRFFT_VKFFT_SET(registerBoost),
        SPIRFFT_VKFFT_SET(registerBoostNonPow2),
        SPIRFFT_VKFFT_SET(registerBoost4Step),
        SPIRFFT_VKFFT_SET(devicePageSize),
        SPIRFFT_VKFFT_SET(localPageSize),
        SPIRFFT_VKFFT_SET(sharedMemorySizeStatic),
        SPIRFFT_VKFFT_SET(sharedMemorySizePow2),
        SPIRFFT_VKFFT_SET(warpSize),
        SPIRFFT_VKFFT_SET(halfThreads),
        SPIRFFT_VKFFT_ANY(groupedBatch),
        SPIRFFT_VKFFT_ANY(maxComputeWorkGroupCount),
        SPIRFFT_VKFFT_ANY(maxComputeWorkGroupSize),
        SPIRFFT_VKFFT_MANY(bufferNum),
        SPIRFFT_VKFFT_MANY(tempBufferNum),
        SPIRFFT_VKFFT_MANY(inputBufferNum),
        SPIRFFT_VKFFT_MANY(outputBufferNum),
        SPIRFFT_VKFFT_MANY(kernelNum),
        SPIRFFT_VKFFT_MANY(matrixConvolution),
        SPIRFFT_VKFFT_MANY(numberKernels),
        {"useLUT", c->useLUT < 0},
        {"useLUT_4step", c->useLUT_4step < 0},
    };
#undef SPIRFFT_VKFFT_SET
#undef SPIRFFT_VKFFT_ANY
#undef SPIRFFT_VKFFT_MANY
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++)
        if (fields[i].refused)
            return fields[i].name;
    return NULL;
}

static inline VkFFTResult spirfft_vkfft_check_required(VkFFTApplication *app)
{
    const VkFFTConfiguration *c = &app->configuration;
    const struct {
        const char *name;
        bool given;
        VkFFTResult result;
    } fields[] = {
        {"physicalDevice", c->physicalDevice != NULL, VKFFT_ERROR_INVALID_PHYSICAL_DEVICE},
        {"device", c->device != NULL, VKFFT_ERROR_INVALID_DEVICE},
        {"queue", c->queue != NULL, VKFFT_ERROR_INVALID_QUEUE},
        {"commandPool", c->commandPool != NULL, VKFFT_ERROR_INVALID_COMMAND_POOL},
        {"FFTdim", c->FFTdim != 0, VKFFT_ERROR_EMPTY_FFTdim},
        {"size[0]", c->size[0] != 0, VKFFT_ERROR_EMPTY_size},
    };
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++)
        if (!fields[i].given)
            return spirfft_vkfft_fail(app, fields[i].result, fields[i].name, "must be set");
    return VKFFT_SUCCESS;
}

static inline VkFFTResult spirfft_vkfft_check_transform(VkFFTApplication *app)
{
    const VkFFTConfiguration *c = &app->configuration;
    if (c->FFTdim > VKFFT_MAX_FFT_DIMENSIONS || c->FFTdim > SPIRFFT_MAX_RANK)
        return spirfft_vkfft_fail(app, VKFFT_ERROR_FFTdim_GT_MAX_FFT_DIMENSIONS, "FFTdim",
                                  "is above VKFFT_MAX_FFT_DIMENSIONS, which may be up to 8");
    if ((c->performR2C != 0) + (c->performDCT != 0) + (c->performDST != 0) > 1)
        return spirfft_vkfft_invalid(app, "performR2C, performDCT and performDST",
                                     "exclude each other");
    if (c->performDCT > 4 || c->performDST > 4)
        return spirfft_vkfft_invalid(app, "performDCT and performDST", "take the types 1 to 4");
    if (c->performR2C && c->omitDimension[0])
        return spirfft_vkfft_fail(app, VKFFT_ERROR_UNSUPPORTED_FFT_OMIT, "omitDimension[0]",
                                  "cannot be set with performR2C");
    if (c->makeForwardPlanOnly && c->makeInversePlanOnly)
        return spirfft_vkfft_invalid(app, "makeForwardPlanOnly and makeInversePlanOnly",
                                     "exclude each other");
    if (c->inverseReturnToInputBuffer && !c->isInputFormatted)
        return spirfft_vkfft_invalid(app, "inverseReturnToInputBuffer", "needs isInputFormatted");
    for (int i = 0; i < VKFFT_MAX_FFT_DIMENSIONS; i++)
        if (c->performZeropadding[i] && c->fft_zeropad_left[i] > c->fft_zeropad_right[i])
            return spirfft_vkfft_invalid(app, "fft_zeropad_left", "is above fft_zeropad_right");
    return VKFFT_SUCCESS;
}

static inline VkFFTResult spirfft_vkfft_check_precision(VkFFTApplication *app)
{
    const VkFFTConfiguration *c = &app->configuration;
    if ((c->doublePrecision != 0) + (c->doublePrecisionFloatMemory != 0) + (c->halfPrecision != 0) +
            (c->quadDoubleDoublePrecision != 0) + (c->quadDoubleDoublePrecisionDoubleMemory != 0) >
        1)
        return spirfft_vkfft_invalid(app, "doublePrecision, halfPrecision and the other such flags",
                                     "exclude each other");
    if (c->halfPrecisionMemoryOnly && !c->halfPrecision)
        return spirfft_vkfft_invalid(app, "halfPrecisionMemoryOnly", "needs halfPrecision");

    const VkFFTPrecision given[] = {c->precision,        c->execPrecision,  c->forwardPrecision,
                                    c->inversePrecision, c->inputPrecision, c->outputPrecision};
    for (size_t i = 0; i < sizeof given / sizeof given[0]; i++)
        if ((unsigned)given[i] > VKFFT_PREC_F128)
            return spirfft_vkfft_invalid(app, "precision and the five fields after it",
                                         "take VKFFT_PREC_UNDEF to VKFFT_PREC_F128");
    return VKFFT_SUCCESS;
}

/* VkFFT says that some of these switch the caller's scratch on, so they are never passed over. */
static inline VkFFTResult spirfft_vkfft_check_temp(VkFFTApplication *app, bool given)
{
    if (given && !app->configuration.userTempBuffer)
        return spirfft_vkfft_invalid(app, "userTempBuffer",
                                     "must be set to give a tempBuffer, its size or its offset");
    return VKFFT_SUCCESS;
}

static inline VkFFTResult spirfft_vkfft_check(VkFFTApplication *app)
{
    const VkFFTConfiguration *c = &app->configuration;
    const char *refused = spirfft_vkfft_refused_field(c);
    VkFFTResult result =
        refused ? spirfft_vkfft_refuse(app, refused) : spirfft_vkfft_check_required(app);
    if (!result)
        result = spirfft_vkfft_check_transform(app);
    if (!result)
        result = spirfft_vkfft_check_temp(app, c->tempBuffer || c->tempBufferSize ||
                                                   c->tempBufferOffset);
    return result ? result : spirfft_vkfft_check_precision(app);
}

#endif
