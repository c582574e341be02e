// Float arithmetic.
#define value vec2
#include "kernel/number/vector.glsl"

#define decode_f32(words) uintBitsToFloat(words)
#define encode_f32(a) floatBitsToUint(a)
#define encode_odd_f32(a) encode_f32(a)
