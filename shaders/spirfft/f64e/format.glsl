// Emulated binary64: its types, and the steps that every operation shares.
#ifndef SF_F64E_FORMAT_GLSL
#define SF_F64E_FORMAT_GLSL
#extension GL_EXT_control_flow_attributes : require
#include "spirfft/words.glsl"

// The size and alignment of double and dvec2. The low word comes first.
struct sf_f64e { uvec2 bits; };
struct sf_cf64e { uvec4 bits; };

// Parts of the high word.
const uint SF_SIGN = 0x80000000u;
const uint SF_INFINITY = 0x7ff00000u;
const uint SF_HIDDEN = 0x00100000u;
const uint SF_QUIET = 0x00080000u;

sf_cf64e sf_make(sf_f64e re, sf_f64e im) { return sf_cf64e(uvec4(re.bits, im.bits)); }
sf_f64e sf_re(sf_cf64e z) { return sf_f64e(z.bits.xy); }
sf_f64e sf_im(sf_cf64e z) { return sf_f64e(z.bits.zw); }
sf_f64e sf_neg(sf_f64e a) { return sf_f64e(a.bits ^ uvec2(0, SF_SIGN)); }
sf_f64e sf_abs(sf_f64e a) { return sf_f64e(a.bits & ~uvec2(0, SF_SIGN)); }
sf_cf64e sf_neg(sf_cf64e z) { return sf_cf64e(z.bits ^ uvec4(0, SF_SIGN, 0, SF_SIGN)); }
sf_cf64e sf_conj(sf_cf64e z) { return sf_cf64e(z.bits ^ uvec4(0, 0, 0, SF_SIGN)); }

// The magnitude in one word: 0 only for zero, SF_INFINITY only for infinity, and more for a NaN.
uint sf_f64e_size(sf_f64e a) { return a.bits.y & ~SF_SIGN | min(a.bits.x, 1u); }

bool sf_is_nan(sf_f64e a) { return sf_f64e_size(a) > SF_INFINITY; }
bool sf_is_finite(sf_f64e a) { return (a.bits.y & ~SF_SIGN) < SF_INFINITY; }

// ARM64 passes on the first signalling NaN, or else the first quiet one.
sf_f64e sf_f64e_first_nan(sf_f64e a, sf_f64e b)
{
    bool only_b_signals = (a.bits.y & ~b.bits.y & SF_QUIET) != 0u;
    bool second = mix(false, mix(true, only_b_signals, sf_is_nan(a)), sf_is_nan(b));
    return sf_f64e(sf_select64(second, b.bits, a.bits));
}

// The result where `operand` may be a NaN: that, made quiet; or else a new NaN or an infinity.
sf_f64e sf_f64e_not_finite(sf_f64e operand, bool invalid, uint sign)
{
    uvec2 fresh = uvec2(0, mix(sign | SF_INFINITY, SF_INFINITY | SF_QUIET, invalid));
    return sf_f64e(sf_select64(sf_is_nan(operand), operand.bits | uvec2(0, SF_QUIET), fresh));
}

// The magnitude of a finite value is significand * 2^(exponent - 1023 - 62).
struct sf_f64e_parts {
    uvec2 significand; // its top bit is bit 62, unless it is zero
    int exponent;
};

sf_f64e_parts sf_f64e_normalize(int exponent, uvec2 significand)
{
    uint shift = sf_clz64(significand) - 1u;
    return sf_f64e_parts(sf_shl64(significand, shift), exponent - int(shift));
}

sf_f64e_parts sf_f64e_split(sf_f64e a)
{
    uint high = a.bits.y & ~SF_SIGN, exponent = max(high >> 20, 1u);
    return sf_f64e_normalize(int(exponent) + 10, uvec2(a.bits.x, high - (exponent - 1u << 20)));
}

// Rounds off ten bits, to nearest even. The top bit, and a carry out of it, add to the exponent.
uvec2 sf_f64e_pack(uint exponent, uvec2 significand)
{
    significand.x |= significand.x >> 10 & 1u;
    return sf_shr64(sf_add64(significand, uvec2(0x1ff, 0)), 10u) + uvec2(0, exponent << 20);
}

// The value nearest to significand * 2^(exponent - 1023 - 62), for a significand below 2^63.
sf_f64e sf_f64e_round(uint sign, int exponent, uvec2 significand)
{
    sf_f64e_parts x = sf_f64e_normalize(exponent, significand);
    int biased = mix(x.exponent, 1, significand == uvec2(0));
    uvec2 bits = sf_f64e_pack(uint(max(biased - 1, 0)),
                              sf_shr64_sticky(x.significand, uint(clamp(1 - biased, 0, 63))));
    return sf_f64e(sf_select64(biased > 0x7fe, uvec2(0, SF_INFINITY), bits) | uvec2(0, sign));
}

#endif
