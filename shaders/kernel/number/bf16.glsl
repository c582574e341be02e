// BF16 execution: float arithmetic, rounded whenever a value leaves its thread.
#include "kernel/format/bf16.glsl"
#include "kernel/number/float.glsl"

#define c_word(a, i) encode_bf16(a)
#define c_from_words(word) decode_bf16(word)
#define decode_root(words) decode_f32(words)
#define c_to_hook(a) sf_cbf16(encode_bf16(a))
#define c_from_hook(z) decode_bf16((z).bits)
