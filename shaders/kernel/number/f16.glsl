// F16 execution: packed halves; or else floats, rounded whenever a value leaves its thread.
#ifdef SF_FLOAT16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "kernel/format/halves.glsl"
#define value f16vec2
#include "kernel/number/vector.glsl"

#define decode_f16(word) unpackFloat2x16(word)
#define encode_f16(a) packFloat2x16(a)
#define decode_f32(words) decode_f16(pack_halves(uintBitsToFloat(words)))
#define encode_f32(a) floatBitsToUint(unpack_halves(encode_f16(a)))
#define encode_odd_f32(a) encode_f32(a)
#define decode_root(word) decode_f16(word)
#else
#include "kernel/format/f16.glsl"
#include "kernel/number/float.glsl"

#define decode_root(word) unpackHalf2x16(word)
#endif

#define c_word(a, i) encode_f16(a)
#define c_from_words(word) decode_f16(word)
#define c_to_hook(a) sf_cf16(encode_f16(a))
#define c_from_hook(z) decode_f16((z).bits)
