// F16 memory, by way of F32. A value rounded to odd first is in effect rounded only once.
#include "kernel/format/halves.glsl"

#define decode_f16(word) decode_f32(floatBitsToUint(unpack_halves(word)))
#define encode_f16(a) pack_halves(uintBitsToFloat(encode_odd_f32(a)))
