/* From a checked VkFFTConfiguration to a spirfft_config. Each direction gets a plan of its own,
 * since VkFFT's inverse need not write where its forward transform read. */
#ifndef SPIRFFT_VKFFT_TRANSLATE_H
#define SPIRFFT_VKFFT_TRANSLATE_H

#include "vkFFT_checks.h"

#include <string.h>

/* ---- Buffers --------------------------------------------------------------------------------- */

static inline spirfft_vkfft_slot spirfft_vkfft_source(const VkFFTConfiguration *c, bool inverse)
{
    bool from_input = c->isInputFormatted && !(inverse && c->inverseReturnToInputBuffer);
    return from_input ? SPIRFFT_VKFFT_INPUT : SPIRFFT_VKFFT_MAIN;
}

static inline spirfft_vkfft_slot spirfft_vkfft_target(const VkFFTConfiguration *c, bool inverse)
{
    if (c->isOutputFormatted)
        return SPIRFFT_VKFFT_OUTPUT;
    return inverse && c->inverseReturnToInputBuffer ? SPIRFFT_VKFFT_INPUT : SPIRFFT_VKFFT_MAIN;
}

/* ---- Precision ------------------------------------------------------------------------------- */

typedef struct spirfft_vkfft_precisions {
    spirfft_precision signal, spectrum, execution;
} spirfft_vkfft_precisions;

static inline spirfft_vkfft_precisions spirfft_vkfft_precisions_of(const VkFFTConfiguration *c,
                                                                   bool inverse)
{
    const spirfft_precision unset = SPIRFFT_PRECISION_DEFAULT;
    const spirfft_precision named[] = {unset,       SPIRFFT_BF16, SPIRFFT_F16,
                                       SPIRFFT_F32, SPIRFFT_F64,  SPIRFFT_DOUBLE_DOUBLE};
    VkFFTPrecision execution = inverse ? c->inversePrecision : c->forwardPrecision;
    const struct {
        uint64_t chosen;
        spirfft_vkfft_precisions precisions;
    } choices[] = {
        {c->doublePrecision, {unset, SPIRFFT_F64, unset}},
        {c->doublePrecisionFloatMemory, {unset, SPIRFFT_F32, SPIRFFT_F64}},
        {c->halfPrecisionMemoryOnly, {SPIRFFT_F16, SPIRFFT_F32, unset}},
        {c->halfPrecision, {unset, SPIRFFT_F16, SPIRFFT_F32}},
        {c->quadDoubleDoublePrecision, {unset, SPIRFFT_DOUBLE_DOUBLE, unset}},
        {c->quadDoubleDoublePrecisionDoubleMemory, {unset, SPIRFFT_F64, SPIRFFT_DOUBLE_DOUBLE}},
        {1,
         {named[inverse ? c->outputPrecision : c->inputPrecision], named[c->precision],
          named[execution ? execution : c->execPrecision]}},
    };
    size_t first = 0;
    while (!choices[first].chosen)
        first++;
    return choices[first].precisions;
}

/* Vulkan cannot tell which features a device was made with. A program that asks for doubles or
 * halves in its arithmetic has enabled them if it could; nothing else can be assumed. */
static inline uint32_t spirfft_vkfft_implied_features(const VkFFTConfiguration *c, bool inverse)
{
    spirfft_vkfft_precisions asked = spirfft_vkfft_precisions_of(c, inverse);
    spirfft_precision execution = asked.execution ? asked.execution : asked.spectrum;
    if (execution == SPIRFFT_F64 || execution == SPIRFFT_DOUBLE_DOUBLE)
        return SPIRFFT_FEATURE_FLOAT64;
    return execution == SPIRFFT_F16 ? (uint32_t)SPIRFFT_FEATURE_FLOAT16 : 0;
}

/* ---- Shape and layout ------------------------------------------------------------------------ */

static inline uint64_t spirfft_vkfft_or_one(uint64_t value)
{
    return value ? value : 1;
}

/* Stops at UINT64_MAX, which spirfft refuses. */
static inline uint64_t spirfft_vkfft_product(uint64_t a, uint64_t b)
{
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

/* Lengths past FFTdim count, as axes that are not transformed. */
static inline uint32_t spirfft_vkfft_rank(const VkFFTConfiguration *c)
{
    uint32_t rank = VKFFT_MAX_FFT_DIMENSIONS;
    while (rank > c->FFTdim && c->size[rank - 1] <= 1)
        rank--;
    return rank;
}

static inline spirfft_kind spirfft_vkfft_kind(const VkFFTConfiguration *c)
{
    if (c->performDCT)
        return (spirfft_kind)(SPIRFFT_DCT1 + c->performDCT - 1);
    if (c->performDST)
        return (spirfft_kind)(SPIRFFT_DST1 + c->performDST - 1);
    return c->performR2C ? SPIRFFT_R2C : SPIRFFT_C2C;
}

static inline spirfft_gap spirfft_vkfft_gap(const VkFFTConfiguration *c, uint32_t i)
{
    uint64_t length = spirfft_vkfft_or_one(c->size[i]);
    if (i == 0 && c->performR2C && c->frequencyZeroPadding)
        length = length / 2 + 1;
    uint64_t end = c->fft_zeropad_right[i] < length ? c->fft_zeropad_right[i] : length;
    spirfft_gap gap = {0, 0, false};
    if (c->performZeropadding[i] && c->fft_zeropad_left[i] < end) {
        gap.start = c->fft_zeropad_left[i];
        gap.length = end - gap.start;
        gap.in_memory = true;
    }
    return gap;
}

static inline void spirfft_vkfft_set_axes(const VkFFTConfiguration *c, spirfft_config *config)
{
    spirfft_gap *gaps = c->frequencyZeroPadding ? config->spectrum_gaps : config->signal_gaps;
    for (uint32_t i = 0; i < config->rank; i++) {
        uint32_t axis = config->rank - 1 - i;
        bool trivial = c->size[i] <= 1 && !(i == 0 && c->performR2C);
        config->shape[axis] = spirfft_vkfft_or_one(c->size[i]);
        if (i >= c->FFTdim || c->omitDimension[i] || trivial)
            config->axes[axis] = SPIRFFT_AXIS_SKIP;
        gaps[axis] = spirfft_vkfft_gap(c, i);
    }
}

static inline bool spirfft_vkfft_has_one_row(const spirfft_config *config)
{
    for (uint32_t axis = 0; axis + 1 < config->rank; axis++)
        if (config->shape[axis] > 1)
            return false;
    return config->batch == 1;
}

/* VkFFT's stride i steps along axis i + 1, and the last along the batch. For R2C those of the main
 * buffer count complex values, on the real side too. */
static inline VkFFTResult spirfft_vkfft_set_layout(VkFFTApplication *app, spirfft_vkfft_slot slot,
                                                   bool signal, spirfft_config *config)
{
    const VkFFTConfiguration *c = &app->configuration;
    const uint64_t *lists[] = {c->bufferStride, NULL, c->inputBufferStride, c->outputBufferStride};
    const char *names[] = {"bufferStride", NULL, "inputBufferStride", "outputBufferStride"};
    const uint64_t *given = lists[slot];
    bool main_of_r2c = c->performR2C && slot == SPIRFFT_VKFFT_MAIN;
    if (c->performR2C && !main_of_r2c && !given[0] && !spirfft_vkfft_has_one_row(config))
        return spirfft_vkfft_invalid(
            app, names[slot],
            "must be set with performR2C, since versions of VkFFT differ in its default");

    uint64_t *strides = signal ? config->signal_strides : config->spectrum_strides;
    uint64_t *distance = signal ? &config->signal_distance : &config->spectrum_distance;
    uint64_t stride = 1;
    *distance = 1;
    for (uint32_t i = 0; i < config->rank; i++) {
        uint32_t axis = config->rank - 1 - i;
        uint64_t length = i == 0 && main_of_r2c ? c->size[0] / 2 + 1 : config->shape[axis];
        strides[axis] = *distance;
        stride = given[i] ? given[i] : spirfft_vkfft_product(stride, length);
        *distance = spirfft_vkfft_product(stride, main_of_r2c && signal ? 2 : 1);
    }
    for (uint32_t i = config->rank; i < VKFFT_MAX_FFT_DIMENSIONS; i++)
        if (config->batch > 1 && given[i] && given[i] != stride)
            return spirfft_vkfft_invalid(
                app, names[slot],
                "has a second batch stride; give that one at index FFTdim - 1 alone");
    return VKFFT_SUCCESS;
}

/* ---- The whole ------------------------------------------------------------------------------- */

static inline VkFFTResult spirfft_vkfft_translate(VkFFTApplication *app, bool inverse,
                                                  spirfft_config *config)
{
    const VkFFTConfiguration *c = &app->configuration;
    memset(config, 0, sizeof *config);
    config->struct_size = sizeof *config;
    config->rank = spirfft_vkfft_rank(c);
    if (config->rank > SPIRFFT_MAX_RANK)
        return spirfft_vkfft_invalid(app, "size", "has more than 8 axes");
    config->kind = spirfft_vkfft_kind(c);
    config->batch = spirfft_vkfft_product(spirfft_vkfft_or_one(c->numberBatches),
                                          spirfft_vkfft_or_one(c->coordinateFeatures));
    config->normalization = inverse && c->normalize ? SPIRFFT_NORM_BACKWARD : SPIRFFT_NORM_NONE;
    spirfft_vkfft_set_axes(c, config);

    spirfft_vkfft_precisions precisions = spirfft_vkfft_precisions_of(c, inverse);
    *(inverse ? &config->output_precision : &config->input_precision) = precisions.signal;
    config->precision = precisions.spectrum;
    config->exec_precision = precisions.execution;

    spirfft_vkfft_slot source = spirfft_vkfft_source(c, inverse);
    spirfft_vkfft_slot target = spirfft_vkfft_target(c, inverse);
    config->flags = inverse ? SPIRFFT_INVERSE_ONLY : SPIRFFT_FORWARD_ONLY;
    if (source == target)
        config->flags |= SPIRFFT_IN_PLACE;
    VkFFTResult result = spirfft_vkfft_set_layout(app, source, !inverse, config);
    return result ? result : spirfft_vkfft_set_layout(app, target, inverse, config);
}

/* An outputBuffer with rows sized for half spectra cannot hold the rows of reals that the inverse
 * would write. Such a program only ever goes forward. */
static inline bool spirfft_vkfft_has_direction(const VkFFTConfiguration *c, bool inverse)
{
    if (c->makeForwardPlanOnly || c->makeInversePlanOnly)
        return inverse == (c->makeInversePlanOnly != 0);
    uint64_t row = c->outputBufferStride[0];
    return !(inverse && c->performR2C && c->isOutputFormatted && row > 0 && row < c->size[0]);
}

#endif
