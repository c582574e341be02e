// The values of SF_PRECISION, which are those of spirfft_precision.
#ifndef SF_PRECISIONS_GLSL
#define SF_PRECISIONS_GLSL
#define SF_BF16 1
#define SF_F16 2
#define SF_F32 3
#define SF_F64 4
#define SF_F64_EMULATED 5
#define SF_F64_FIXED 6
#define SF_DOUBLE_DOUBLE 7
#endif
