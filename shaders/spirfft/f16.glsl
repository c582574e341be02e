// binary16: sf_f16 and sf_cf16. With SF_FLOAT16 the arithmetic is packed half; without it, float
// rounded after each operation.
#ifndef SF_F16_GLSL
#define SF_F16_GLSL
#ifdef SF_FLOAT16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#endif
#include "spirfft/f32.glsl"
#include "spirfft/half/bits.glsl"

// Whole words, so that buffers of them need no 16-bit feature. A real fills the low half.
struct sf_f16 { uint bits; };
struct sf_cf16 { uint bits; };

sf_f16 sf_to_f16(float x) { return sf_f16(sf_f16_bits(x)); }
sf_cf16 sf_to_f16(vec2 z) { return sf_cf16(sf_f16_bits(z.x) | sf_f16_bits(z.y) << 16); }
float sf_float(sf_f16 a) { return sf_f16_value(a.bits); }
vec2 sf_vec2(sf_cf16 z) { return vec2(sf_f16_value(z.bits), sf_f16_value(z.bits >> 16)); }

#define SF_HALF sf_f16
#define SF_HALF2 sf_cf16
#define SF_ROUND(x) sf_to_f16(x)
#ifdef SF_FLOAT16
#define SF_OPEN(z) unpackFloat2x16((z).bits)
#define SF_CLOSE(v) packFloat2x16(v)
#else
#define SF_OPEN(z) sf_vec2(sf_cf16((z).bits))
#define SF_CLOSE(v) sf_to_f16(v).bits
#endif
#include "spirfft/half/operations.glsl"

#endif
