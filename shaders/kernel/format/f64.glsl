// F64 memory, by way of F32, with no need of doubles.
#include "spirfft/f64e/convert.glsl"

#define decode_f64(words) decode_f32(floatBitsToUint(sf_vec2(sf_cf64e(words))))
#define encode_f64(a) sf_to_f64e(uintBitsToFloat(encode_f32(a))).bits
