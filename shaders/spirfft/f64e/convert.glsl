// Emulated binary64: conversions and powers of two, all in integer code.
#ifndef SF_F64E_CONVERT_GLSL
#define SF_F64E_CONVERT_GLSL
#include "spirfft/f64e/format.glsl"

sf_f64e sf_to_f64e(uint n) { return sf_f64e_round(0u, 1023 + 62, uvec2(n, 0)); }

sf_f64e sf_to_f64e(int n)
{
    return sf_f64e_round(uint(n) & SF_SIGN, 1023 + 62, uvec2(mix(uint(n), -uint(n), n < 0), 0));
}

sf_f64e sf_to_f64e(float x)
{
    uint bits = floatBitsToUint(x), sign = bits & SF_SIGN, size = bits & ~SF_SIGN;
    uint exponent = max(size >> 23, 1u);
    if (exponent == 0xffu) {
        uint quiet = mix(0u, SF_QUIET, size > 0x7f800000u);
        return sf_f64e(uvec2(size << 29, sign | SF_INFINITY | quiet | size >> 3));
    }
    uvec2 significand = uvec2(size - (exponent - 1u << 23), 0);
    return sf_f64e_round(sign, int(exponent) + 1023 - 127 + 62 - 23, significand);
}

sf_cf64e sf_to_f64e(vec2 z) { return sf_make(sf_to_f64e(z.x), sf_to_f64e(z.y)); }

// To nearest even.
float sf_float(sf_f64e a)
{
    // Seven bits lie below the float's last. A zero or subnormal is shifted out whole.
    int exponent = int(a.bits.y >> 20 & 0x7ffu) - (1023 - 127);
    uvec2 significand = uvec2(a.bits.x, a.bits.y & SF_HIDDEN - 1u | SF_HIDDEN);
    uint kept = sf_shr64_sticky(significand, uint(clamp(23 - exponent, 22, 63))).x;
    uint bits = (uint(max(exponent - 1, 0)) << 23) + (kept + 0x3fu + (kept >> 7 & 1u) >> 7);
    uint beyond = mix(0x7f800000u, 0x7fc00000u | kept >> 7, sf_is_nan(a));
    return uintBitsToFloat(a.bits.y & SF_SIGN | mix(bits, beyond, exponent > 0xfe));
}

vec2 sf_vec2(sf_cf64e z) { return vec2(sf_float(sf_re(z)), sf_float(sf_im(z))); }

// These two round toward zero and stop at the ends of the range. A NaN gives 0.
uint sf_uint(sf_f64e a)
{
    if (a.bits.y >= SF_SIGN || sf_is_nan(a))
        return 0u;
    int shift = 1023 + 52 - int(a.bits.y >> 20);
    uvec2 significand = uvec2(a.bits.x, a.bits.y & SF_HIDDEN - 1u | SF_HIDDEN);
    return shift < 21 ? ~0u : sf_shr64(significand, uint(min(shift, 63))).x;
}

int sf_int(sf_f64e a)
{
    uint size = sf_uint(sf_abs(a));
    return int(a.bits.y >= SF_SIGN ? -min(size, SF_SIGN) : min(size, ~SF_SIGN));
}

int sf_exponent(sf_f64e a) { return int(a.bits.y >> 20 & 0x7ffu) - 1023; }

sf_f64e sf_ldexp(sf_f64e a, int n)
{
    sf_f64e_parts x = sf_f64e_split(a);
    uint sign = a.bits.y & SF_SIGN;
    if (!sf_is_finite(a))
        return sf_f64e_not_finite(a, false, sign);
    return sf_f64e_round(sign, x.exponent + clamp(n, -4096, 4096), x.significand);
}

#endif
