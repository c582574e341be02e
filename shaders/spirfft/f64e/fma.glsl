// Emulated binary64: a * b + c with one rounding, in 128-bit integers (lowest word first).
#ifndef SF_F64E_FMA_GLSL
#define SF_F64E_FMA_GLSL
#include "spirfft/f64e/format.glsl"

uvec4 sf_add128(uvec4 a, uvec4 b)
{
    uvec2 low = sf_add64(a.xy, b.xy);
    return uvec4(low, sf_add64(sf_add64(a.zw, b.zw), uvec2(sf_less64(low, a.xy), 0)));
}

uvec4 sf_negate128_if(bool negate, uvec4 a)
{
    return mix(a, sf_add128(~a, uvec4(1, 0, 0, 0)), bvec4(negate));
}

// For n from 0 to 127.
uvec4 sf_shr128_sticky(uvec4 a, uint n)
{
    a = mix(a, uvec4(a.z | min(a.x | a.y, 1u), a.w, 0, 0), bvec4(n > 63u));
    uvec2 crossing = sf_shl64(sf_shl64(a.zw, 1u), ~n & 63u);
    return uvec4(sf_shr64_sticky(a.xy, n & 63u) | crossing, sf_shr64(a.zw, n & 63u));
}

sf_f64e sf_f64e_fma_not_finite(sf_f64e a, sf_f64e b, sf_f64e c, uint product_sign)
{
    uint larger = max(sf_f64e_size(a), sf_f64e_size(b));
    uint smaller = min(sf_f64e_size(a), sf_f64e_size(b));
    bool infinite = larger == SF_INFINITY, no_product = infinite && smaller == 0u;
    bool cancels = infinite && c.bits == uvec2(0, product_sign ^ SF_SIGN | SF_INFINITY);

    // ARM64 looks at c first, but 0 * infinity overrides a quiet NaN there.
    c.bits = sf_select64(no_product && (c.bits.y & SF_QUIET) != 0u, uvec2(0), c.bits);
    return sf_f64e_not_finite(sf_f64e_first_nan(c, sf_f64e_first_nan(a, b)), no_product || cancels,
                              mix(c.bits.y & SF_SIGN, product_sign, infinite));
}

sf_f64e sf_fma(sf_f64e a, sf_f64e b, sf_f64e c)
{
    uint product_sign = (a.bits.y ^ b.bits.y) & SF_SIGN, c_sign = c.bits.y & SF_SIGN;
    sf_f64e_parts x = sf_f64e_split(a), y = sf_f64e_split(b), z = sf_f64e_split(c);

    // The exponents are those of bit 124. A zero gets one so low that it never sets the scale.
    uvec4 product = sf_mul64(x.significand, y.significand);
    uvec4 addend = uvec4(0, 0, sf_shr64(z.significand, 2u));
    int product_exponent = mix(x.exponent + y.exponent - 1023, -4096, product.w == 0u);
    int addend_exponent = mix(z.exponent, -4096, addend.w == 0u);

    bool swapped = product_exponent < addend_exponent;
    uint gap = uint(min(abs(product_exponent - addend_exponent), 127));
    uvec4 shifted = sf_shr128_sticky(mix(addend, product, bvec4(swapped)), gap);
    uvec4 total = sf_add128(mix(product, addend, bvec4(swapped)),
                            sf_negate128_if(product_sign != c_sign, shifted));
    uint sign = mix(product_sign, c_sign, swapped) ^ total.w & SF_SIGN;
    total = sf_negate128_if(total.w >= SF_SIGN, total);

    uint excess = mix(65u - sf_clz64(total.zw), 1u, total.zw == uvec2(0));
    sf_f64e result = sf_f64e_round(mix(sign, product_sign & c_sign, total == uvec4(0)),
                                   max(product_exponent, addend_exponent) + int(excess) - 62,
                                   sf_shr128_sticky(total, excess).xy);
    [[dont_flatten]] if (!all(bvec3(sf_is_finite(a), sf_is_finite(b), sf_is_finite(c))))
        result = sf_f64e_fma_not_finite(a, b, c, product_sign);
    return result;
}

#endif
