// Names the types of SF_PRECISION sf_real and sf_complex, so that one text serves every precision.
// That precision's own file comes first; arithmetic.glsl includes both.
#ifndef SF_SELECT_GLSL
#define SF_SELECT_GLSL
#include "spirfft/precisions.glsl"

#if SF_PRECISION == SF_BF16
#define sf_real sf_bf16
#define sf_complex sf_cbf16
#define sf_to_real sf_to_bf16
#elif SF_PRECISION == SF_F16
#define sf_real sf_f16
#define sf_complex sf_cf16
#define sf_to_real sf_to_f16
#elif SF_PRECISION == SF_F32
#define sf_real float
#define sf_complex vec2
#define sf_to_real sf_to_f32
#elif SF_PRECISION == SF_F64
#define sf_real double
#define sf_complex dvec2
#define sf_to_real sf_to_f64
#elif SF_PRECISION == SF_F64_EMULATED || SF_PRECISION == SF_F64_FIXED
#define sf_real sf_f64e
#define sf_complex sf_cf64e
#define sf_to_real sf_to_f64e
#elif SF_PRECISION == SF_DOUBLE_DOUBLE
#define sf_real sf_dd
#define sf_complex sf_cdd
#define sf_to_real sf_to_dd
#else
#error define SF_PRECISION as SF_BF16, SF_F16, SF_F32, SF_F64, SF_F64_EMULATED or SF_DOUBLE_DOUBLE
#endif

sf_complex sf_to_complex(vec2 z) { return sf_to_real(z); }

#include "spirfft/derived.glsl"

#endif
