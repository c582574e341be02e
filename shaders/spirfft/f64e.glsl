// IEEE 754 binary64 in integer code, for devices with no doubles: sf_f64e and sf_cf64e.
#ifndef SF_F64E_GLSL
#define SF_F64E_GLSL
#include "spirfft/f64e/compare.glsl"
#include "spirfft/f64e/convert.glsl"
#include "spirfft/f64e/core.glsl"
#include "spirfft/f64e/divide.glsl"
#include "spirfft/f64e/fma.glsl"
#include "spirfft/f64e/trig.glsl"
#endif
