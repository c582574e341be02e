/* The structs of VkFFT's interface. Fields keep VkFFT's order, which C++ designated initializers
 * depend on. Lists by axis begin with the fastest. */
#ifndef SPIRFFT_VKFFT_TYPES_H
#define SPIRFFT_VKFFT_TYPES_H

#include <spirfft/vulkan.h>

#ifndef VKFFT_MAX_FFT_DIMENSIONS
#define VKFFT_MAX_FFT_DIMENSIONS 4
#endif

typedef uint64_t pfUINT;
typedef int64_t pfINT;
typedef uint64_t spirfft_vkfft_list[VKFFT_MAX_FFT_DIMENSIONS];

typedef enum VkFFTPrecision {
    VKFFT_PREC_UNDEF = 0,
    VKFFT_PREC_BF16,
    VKFFT_PREC_F16,
    VKFFT_PREC_F32,
    VKFFT_PREC_F64,
    VKFFT_PREC_F128, /* double-double */
} VkFFTPrecision;

/* Fields marked "refused" steer VkFFT's own kernels, or ask for what this header does not offer.
 * They exist so that programs compile, and any value but 0 is VKFFT_ERROR_UNSUPPORTED_FIELD. */
typedef struct VkFFTConfiguration {
    uint64_t FFTdim;
    spirfft_vkfft_list size;

    VkPhysicalDevice *physicalDevice;
    VkDevice *device;
    VkQueue *queue;
    VkCommandPool *commandPool;
    VkFence *fence;                 /* not needed */
    uint64_t isCompilerInitialized; /* either way, your glslang is left alone */

    uint64_t userTempBuffer;
    uint64_t bufferNum, tempBufferNum, inputBufferNum, outputBufferNum, kernelNum; /* at most 1 */
    uint64_t *bufferSize, *tempBufferSize, *inputBufferSize, *outputBufferSize;
    uint64_t *kernelSize; /* refused */
    VkBuffer *buffer, *tempBuffer, *inputBuffer, *outputBuffer;
    VkBuffer *kernel; /* refused */
    uint64_t bufferOffset, tempBufferOffset, inputBufferOffset, outputBufferOffset;
    uint64_t kernelOffset; /* refused */
    uint64_t specifyOffsetsAtLaunch;

    /* Refused. */
    VkPipelineCache *pipelineCache;
    VkBuffer *stagingBuffer;
    VkDeviceMemory *stagingBufferMemory;
    uint64_t coalescedMemory, aimThreads, numSharedBanks;

    uint64_t inverseReturnToInputBuffer;
    uint64_t numberBatches;
    uint64_t useUint64; /* offsets are always 64-bit */
    spirfft_vkfft_list omitDimension;
    int64_t performBandwidthBoost;   /* refused */
    spirfft_vkfft_list groupedBatch; /* refused */

    /* Any of these six overrides all of the VkFFTPrecision fields. */
    uint64_t doublePrecision;
    uint64_t quadDoubleDoublePrecision, quadDoubleDoublePrecisionDoubleMemory;
    uint64_t halfPrecision, halfPrecisionMemoryOnly;
    uint64_t doublePrecisionFloatMemory;

    uint64_t performR2C, performDCT, performDST;
    uint64_t disableMergeSequencesR2C, forceCallbackVersionRealTransforms; /* refused */
    uint64_t normalize;
    uint64_t disableReorderFourStep; /* allows any order, and gets the natural one */
    int64_t useLUT, useLUT_4step;    /* twiddles always come from tables, so -1 is refused */
    uint64_t makeForwardPlanOnly, makeInversePlanOnly;

    spirfft_vkfft_list bufferStride;
    uint64_t isInputFormatted, isOutputFormatted;
    spirfft_vkfft_list inputBufferStride, outputBufferStride;

    /* Refused. */
    uint64_t swapTo2Stage4Step, swapTo3Stage4Step, considerAllAxesStrided;
    uint64_t keepShaderCode, printMemoryLayout;
    uint64_t saveApplicationToString, loadApplicationFromString;
    void *loadApplicationString;

    uint64_t disableSetLocale; /* the locale is never set */

    /* Refused. */
    uint64_t fixMaxRadixBluestein, forceBluesteinSequenceSize, useCustomBluesteinPaddingPattern;
    uint64_t *primeSizes, *paddedSizes;
    uint64_t fixMinRaderPrimeMult, fixMaxRaderPrimeMult, fixMinRaderPrimeFFT, fixMaxRaderPrimeFFT;

    spirfft_vkfft_list performZeropadding, fft_zeropad_left, fft_zeropad_right;
    uint64_t frequencyZeroPadding;

    uint64_t performConvolution, conjugateConvolution,
        crossPowerSpectrumNormalization; /* refused */
    uint64_t coordinateFeatures;
    uint64_t matrixConvolution; /* at most 1 */
    uint64_t symmetricKernel;   /* refused */
    uint64_t numberKernels;     /* at most 1 */

    /* Refused. */
    uint64_t kernelConvolution;
    uint64_t registerBoost, registerBoostNonPow2, registerBoost4Step;
    uint64_t devicePageSize, localPageSize;
    spirfft_vkfft_list maxComputeWorkGroupCount, maxComputeWorkGroupSize;

    uint64_t maxThreadsNum;
    uint64_t sharedMemorySizeStatic; /* refused */
    uint64_t sharedMemorySize;
    uint64_t sharedMemorySizePow2, warpSize, halfThreads; /* refused */
    uint64_t reorderFourStep;                             /* always so */
    int64_t maxCodeLength, maxTempLength;                 /* there is room for any kernel */

    /*     inputPrecision --forward--> precision --inverse--> outputPrecision
     *
     * `precision` is F32 if unset, and the default for the other five. execPrecision is that of
     * the arithmetic, and forwardPrecision and inversePrecision override it for one direction. */
    VkFFTPrecision precision;
    VkFFTPrecision execPrecision, forwardPrecision, inversePrecision;
    VkFFTPrecision inputPrecision, outputPrecision;
} VkFFTConfiguration;

typedef struct VkFFTLaunchParams {
    VkCommandBuffer *commandBuffer;
    /* Each replaces the application's buffer from this call on. */
    VkBuffer *buffer, *tempBuffer, *inputBuffer, *outputBuffer;
    VkBuffer *kernel; /* refused */
    /* These need specifyOffsetsAtLaunch. */
    uint64_t bufferOffset, tempBufferOffset, inputBufferOffset, outputBufferOffset;
    uint64_t kernelOffset; /* refused */
} VkFFTLaunchParams;

/* A configuration's buffers, in the order of their fields and of their result codes. */
typedef enum spirfft_vkfft_slot {
    SPIRFFT_VKFFT_MAIN,
    SPIRFFT_VKFFT_TEMP,
    SPIRFFT_VKFFT_INPUT,
    SPIRFFT_VKFFT_OUTPUT,
    SPIRFFT_VKFFT_SLOTS,
} spirfft_vkfft_slot;

/* Zero it before initializeVkFFT. Use it from one thread at a time. */
typedef struct VkFFTApplication {
    VkFFTConfiguration configuration;
    void *saveApplicationString; /* always NULL */
    uint64_t applicationStringSize;

    spirfft_error error; /* after a failure, error.message names the cause */
    spirfft_context *context;
    VkDevice device;
    spirfft_recorder *recorder;                 /* until a launch gives a buffer */
    struct spirfft_vkfft_recording *recordings; /* from then on */
    spirfft_plan *plans[2];                     /* forward and inverse */
    uint64_t scratch_bytes[2];
    spirfft_buffer *buffers[SPIRFFT_VKFFT_SLOTS];
    uint64_t buffer_bytes[SPIRFFT_VKFFT_SLOTS];
} VkFFTApplication;

#endif
