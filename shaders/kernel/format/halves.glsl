// Two floats to and from two halves, exactly as IEEE 754 has it.
#ifdef SF_HALF_PACKING
#define pack_halves(z) packHalf2x16(z)
#define unpack_halves(word) unpackHalf2x16(word)
#else
#include "spirfft/half/bits.glsl"
uint pack_halves(vec2 z) { return sf_f16_bits(z.x) | sf_f16_bits(z.y) << 16; }
vec2 unpack_halves(uint word) { return vec2(sf_f16_value(word), sf_f16_value(word >> 16)); }
#endif
