// bfloat16: sf_bf16 and sf_cbf16. The arithmetic is float, rounded after each operation.
#ifndef SF_BF16_GLSL
#define SF_BF16_GLSL
#include "spirfft/f32.glsl"
#include "spirfft/half/bits.glsl"

// Whole words, so that buffers of them need no 16-bit feature. A real fills the low half.
struct sf_bf16 { uint bits; };
struct sf_cbf16 { uint bits; };

sf_bf16 sf_to_bf16(float x) { return sf_bf16(sf_bf16_bits(x)); }
sf_cbf16 sf_to_bf16(vec2 z) { return sf_cbf16(sf_bf16_bits(z.x) | sf_bf16_bits(z.y) << 16); }
float sf_float(sf_bf16 a) { return sf_bf16_value(a.bits); }
vec2 sf_vec2(sf_cbf16 z) { return vec2(sf_bf16_value(z.bits), sf_bf16_value(z.bits >> 16)); }

#define SF_HALF sf_bf16
#define SF_HALF2 sf_cbf16
#define SF_ROUND(x) sf_to_bf16(x)
#define SF_OPEN(z) sf_vec2(sf_cbf16((z).bits))
#define SF_CLOSE(v) sf_to_bf16(v).bits
#include "spirfft/half/operations.glsl"

#endif
