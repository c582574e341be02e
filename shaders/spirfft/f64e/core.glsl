// Emulated binary64: all that a transform needs.
#ifndef SF_F64E_CORE_GLSL
#define SF_F64E_CORE_GLSL
#include "spirfft/f64e/add.glsl"
#include "spirfft/f64e/multiply.glsl"
#endif
