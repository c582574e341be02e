// Emulated binary64: products. Factors of moderate size take a short path, and all others a long
// one to the same bits.
#ifndef SF_F64E_MULTIPLY_GLSL
#define SF_F64E_MULTIPLY_GLSL
#include "spirfft/f64e/add.glsl"

// Zero, or from 2^-511 to below 2^512: the product of two such is zero or normal.
bool sf_f64e_is_moderate(sf_f64e a)
{
    uint high = a.bits.y & ~SF_SIGN;
    return mix(high - 0x20000000u < 0x3ff00000u, true, (high | a.bits.x) == 0u);
}

uvec2 sf_f64e_mul_moderate(uvec2 a, uvec2 b)
{
    // With 21-bit high words, the two cross terms cannot overflow together.
    uint a_field = a.y & SF_INFINITY, a_high = a.y & SF_HIDDEN - 1u | min(a_field, SF_HIDDEN);
    uint b_field = b.y & SF_INFINITY, b_high = b.y & SF_HIDDEN - 1u | min(b_field, SF_HIDDEN);
    uvec2 low = sf_mul32(a.x, b.x);
    uvec2 middle = sf_add64(sf_mul32(a_high, b.x), uvec2(low.y, 0));
    middle = sf_add64(sf_mul32(a.x, b_high), middle);
    uvec2 high = sf_add64(sf_mul32(a_high, b_high), uvec2(middle.y, 0));

    uint doubled = high.y >> 9, shift = 12u - doubled; // the product of the significands is >= 2
    uvec2 cut = sf_shl64(uvec2(middle.x, high.x), shift);
    uvec2 bits = uvec2(cut.y, sf_shl64(high, shift).y);

    // Up if the rest is above a half; an odd last bit, or any low bit, breaks a tie.
    uint up = uint((cut.x | bits.x & 1u | min(low.x, 1u)) > 0x80000000u);
    uint exponent = mix(a_field + b_field + (doubled - 1024u << 20), 0u, high.y == 0u);
    return sf_add64(bits, uvec2(up, exponent)) | uvec2(0, (a.y ^ b.y) & SF_SIGN);
}

uvec2 sf_f64e_mul_any(sf_f64e a, sf_f64e b)
{
    uint sign = (a.bits.y ^ b.bits.y) & SF_SIGN;
    uint a_size = sf_f64e_size(a), b_size = sf_f64e_size(b);
    sf_f64e_parts x = sf_f64e_split(a), y = sf_f64e_split(b);
    uvec4 product = sf_mul64(x.significand, y.significand);
    product.z |= min(product.x | product.y, 1u);
    return sf_select64(
        max(a_size, b_size) < SF_INFINITY,
        sf_f64e_round(sign, x.exponent + y.exponent - 1021, product.zw).bits,
        sf_f64e_not_finite(sf_f64e_first_nan(a, b), min(a_size, b_size) == 0u, sign).bits);
}

sf_f64e sf_mul(sf_f64e a, sf_f64e b)
{
    uvec2 bits = sf_f64e_mul_moderate(a.bits, b.bits);
    [[dont_flatten]] if (!all(bvec2(sf_f64e_is_moderate(a), sf_f64e_is_moderate(b))))
        bits = sf_f64e_mul_any(a, b);
    return sf_f64e(bits);
}

sf_cf64e sf_mul(sf_cf64e z, sf_f64e b) { return sf_make(sf_mul(sf_re(z), b), sf_mul(sf_im(z), b)); }

// (a + bi)(c + di) = (ac - bd) + (ad + bc)i, with each of the six operations rounded.
sf_cf64e sf_mul(sf_cf64e z, sf_cf64e w)
{
    sf_f64e a = sf_re(z), b = sf_im(z), c = sf_re(w), d = sf_im(w);
    uvec2 ac = sf_f64e_mul_moderate(a.bits, c.bits), ad = sf_f64e_mul_moderate(a.bits, d.bits);
    uvec2 bc = sf_f64e_mul_moderate(b.bits, c.bits), bd = sf_f64e_mul_moderate(b.bits, d.bits);

    // Drivers inline every call, so the four products share one copy of the long path.
    [[dont_flatten]] if (!all(bvec4(sf_f64e_is_moderate(a), sf_f64e_is_moderate(b),
                                    sf_f64e_is_moderate(c), sf_f64e_is_moderate(d)))) {
        [[dont_unroll]] for (uint i = 0u; i < 4u; i++) {
            ac = ad;
            ad = bc;
            bc = bd;
            bd = sf_f64e_mul_any(sf_f64e(sf_select64(i < 2u, a.bits, b.bits)),
                                 sf_f64e(sf_select64((i & 1u) == 0u, c.bits, d.bits)));
        }
    }
    return sf_make(sf_sub(sf_f64e(ac), sf_f64e(bd)), sf_add(sf_f64e(ad), sf_f64e(bc)));
}

#endif
