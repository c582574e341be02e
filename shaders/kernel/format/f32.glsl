// F32 memory, by way of F64. A value rounded to odd first is in effect rounded only once.
#include "spirfft/f64e/convert.glsl"

#define decode_f32(words) decode_f64(sf_to_f64e(uintBitsToFloat(words)).bits)
#define encode_f32(a) floatBitsToUint(sf_vec2(sf_cf64e(encode_odd_f64(a))))
