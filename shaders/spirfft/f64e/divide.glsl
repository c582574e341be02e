// Emulated binary64: division and square root, by long division in large digits. A float
// estimates each digit half a unit low, so the remainder stays positive and below two divisors.
// The remainder is exact, so the bits do not depend on how the device rounds floats.
#ifndef SF_F64E_DIVIDE_GLSL
#define SF_F64E_DIVIDE_GLSL
#include "spirfft/f64e/format.glsl"

// a / 2^26, for a below 2^58.
float sf_f64e_estimate(uvec2 a) { return float(sf_shr64(a, 26u).x); }

// remainder * 2^shift - digit * divisor. The result is small, so the terms may wrap.
uvec2 sf_f64e_take(uvec2 remainder, uint shift, uint digit, uvec2 divisor)
{
    uvec2 taken = sf_mul32(digit, divisor.x) + uvec2(0, digit * divisor.y);
    return sf_sub64(sf_shl64(remainder, shift), taken);
}

// Settles the last unit of `result`, which costs `unit` of the remainder, and appends a sticky bit.
uvec2 sf_f64e_settle(uvec2 result, uvec2 remainder, uvec2 unit)
{
    uint up = sf_less64(remainder, unit) ? 0u : 2u;
    uint inexact = uint(remainder != uvec2(0) && remainder != unit);
    return sf_add64(sf_shl64(result, 1u), uvec2(up | inexact, 0));
}

sf_f64e sf_div(sf_f64e a, sf_f64e b)
{
    uint sign = (a.bits.y ^ b.bits.y) & SF_SIGN;
    uint a_size = sf_f64e_size(a), b_size = sf_f64e_size(b);
    if (a_size >= SF_INFINITY || b_size > SF_INFINITY || b_size == 0u)
        return sf_f64e_not_finite(sf_f64e_first_nan(a, b), a_size == b_size, sign);
    if (a_size == 0u || b_size == SF_INFINITY)
        return sf_f64e(uvec2(0, sign));

    sf_f64e_parts x = sf_f64e_split(a), y = sf_f64e_split(b);
    uvec2 remainder = sf_shr64(x.significand, 8u), divisor = sf_shr64(y.significand, 8u);
    float scale = 16384.0 / sf_f64e_estimate(divisor);
    uvec2 quotient = uvec2(0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        uint digit = uint(sf_f64e_estimate(remainder) * scale - 0.5);
        remainder = sf_f64e_take(remainder, 14u, digit, divisor);
        quotient = sf_add64(sf_shl64(quotient, 14u), uvec2(digit, 0));
    }
    return sf_f64e_round(sign, x.exponent - y.exponent + 1023 + 62 - 57,
                         sf_f64e_settle(quotient, remainder, divisor));
}

sf_f64e sf_sqrt(sf_f64e a)
{
    if (sf_f64e_size(a) == 0u)
        return a;
    if (a.bits.y >= SF_INFINITY)
        return sf_f64e_not_finite(a, a.bits.y >= SF_SIGN, 0u);

    // `root` grows to the 54-bit root of square * 2^54. With `place` bits still to find,
    // `remainder` is (square * 2^54 - root^2) / 2^place.
    sf_f64e_parts x = sf_f64e_split(a);
    uvec2 square = sf_shr64(x.significand, 9u + uint(x.exponent & 1));
    uint digit = uint(sqrt(sf_f64e_estimate(square)) * 16.0 - 0.5);
    uvec2 root = uvec2(0, digit << 4);
    uvec2 remainder = sf_f64e_take(square, 18u, digit, root);
    float scale = 2048.0 / sf_f64e_estimate(root);
    [[unroll]] for (int place = 24; place >= 0; place -= 12) {
        digit = uint(sf_f64e_estimate(remainder) * scale - 0.5);
        uvec2 next = sf_add64(root, sf_shl64(uvec2(digit, 0), uint(place)));
        remainder = sf_f64e_take(remainder, 12u, digit, sf_add64(root, next));
        root = next;
    }
    return sf_f64e_round(0u, (x.exponent + 1023 >> 1) + 62 - 54,
                         sf_f64e_settle(root, remainder, sf_shl64(root, 1u) | uvec2(1, 0)));
}

#endif
