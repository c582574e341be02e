// Emulated binary64: sums. Only terms of 2^1023 or more, and NaNs, leave the straight path.
#ifndef SF_F64E_ADD_GLSL
#define SF_F64E_ADD_GLSL
#include "spirfft/f64e/format.glsl"

// Two magnitudes on one scale, with nine bits to spare below and one above.
struct sf_f64e_terms {
    uvec2 larger, smaller;
    uint exponent;
    bool swapped; // the larger is the second
};

sf_f64e_terms sf_f64e_align(sf_f64e a, sf_f64e b)
{
    uvec2 first = sf_abs(a).bits, second = sf_abs(b).bits;
    bool swapped = sf_less64(first, second);
    uvec2 larger = sf_select64(swapped, second, first);
    uvec2 smaller = sf_select64(swapped, first, second);

    // Taking away all of the exponent but 1 leaves the hidden bit, and nothing in a subnormal.
    uint above = max(larger.y, SF_HIDDEN) >> 20, below = max(smaller.y, SF_HIDDEN) >> 20;
    larger = sf_shl64(larger, 9u) - uvec2(0, above - 1u << 29);
    smaller = sf_shl64(smaller, 9u) - uvec2(0, below - 1u << 29);
    return sf_f64e_terms(larger, sf_shr64_sticky(smaller, min(above - below, 63u)), above, swapped);
}

// A total that may have lost any number of leading bits. The shift stops at the subnormals.
uvec2 sf_f64e_round_total(uint exponent, uvec2 total)
{
    uint shift = min(sf_clz64(total) - 1u, exponent);
    return sf_f64e_pack(mix(exponent - shift, 0u, total == uvec2(0)), sf_shl64(total, shift));
}

// Corrects a result that was worked out as if the highest exponent were an ordinary one. Only
// infinities that cancel leave a zero there.
uvec2 sf_f64e_mend(uint sign, uvec2 size, uint exponent, sf_f64e operand)
{
    return sf_select64(max(exponent << 20, size.y) < SF_INFINITY, size | uvec2(0, sign),
                       sf_f64e_not_finite(operand, size.y == 0u, sign).bits);
}

// `flip` is SF_SIGN for a difference. A NaN in b keeps its sign.
sf_f64e sf_f64e_sum(sf_f64e a, sf_f64e b, uint flip)
{
    sf_f64e_terms terms = sf_f64e_align(a, b);
    uint b_high = b.bits.y ^ flip;
    uint opposed = uint(int(a.bits.y ^ b_high) >> 31);
    uvec2 total = sf_add64(terms.larger, sf_sub64(terms.smaller ^ opposed, uvec2(opposed)));
    uvec2 size = sf_f64e_round_total(terms.exponent, total);
    uint sign = mix(mix(a.bits.y, b_high, terms.swapped), a.bits.y & b_high, total == uvec2(0));

    sf_f64e sum = sf_f64e(size | uvec2(0, sign & SF_SIGN));
    [[dont_flatten]] if (terms.exponent >= 0x7feu)
        sum.bits = sf_f64e_mend(sign & SF_SIGN, size, terms.exponent, sf_f64e_first_nan(a, b));
    return sum;
}

sf_f64e sf_add(sf_f64e a, sf_f64e b) { return sf_f64e_sum(a, b, 0u); }
sf_f64e sf_sub(sf_f64e a, sf_f64e b) { return sf_f64e_sum(a, b, SF_SIGN); }

// a + b and a - b for little more than the price of one: whatever the signs, one of them adds the
// magnitudes and the other subtracts them.
void sf_add_sub(sf_f64e a, sf_f64e b, out sf_f64e sum, out sf_f64e difference)
{
    sf_f64e_terms terms = sf_f64e_align(a, b);
    uvec2 total = sf_add64(terms.larger, terms.smaller);
    uvec2 gap = sf_sub64(terms.larger, terms.smaller);
    uint shift = 1u - (total.y >> 30);
    uvec2 far_size = sf_f64e_pack(terms.exponent - shift, sf_shl64(total, shift));
    uvec2 near_size = sf_f64e_round_total(terms.exponent, gap);

    uint far_sign = a.bits.y & SF_SIGN;
    uint near_sign = mix(mix(far_sign, far_sign ^ SF_SIGN, terms.swapped), 0u, gap == uvec2(0));
    uvec2 far = far_size | uvec2(0, far_sign), near = near_size | uvec2(0, near_sign);
    [[dont_flatten]] if (terms.exponent >= 0x7feu) {
        sf_f64e operand = sf_f64e_first_nan(a, b);
        far = sf_f64e_mend(far_sign, far_size, terms.exponent, operand);
        near = sf_f64e_mend(near_sign, near_size, terms.exponent, operand);
    }

    bool opposed = int(a.bits.y ^ b.bits.y) < 0;
    sum = sf_f64e(sf_select64(opposed, near, far));
    difference = sf_f64e(sf_select64(opposed, far, near));
}

sf_cf64e sf_add(sf_cf64e a, sf_cf64e b)
{
    return sf_make(sf_add(sf_re(a), sf_re(b)), sf_add(sf_im(a), sf_im(b)));
}

sf_cf64e sf_sub(sf_cf64e a, sf_cf64e b)
{
    return sf_make(sf_sub(sf_re(a), sf_re(b)), sf_sub(sf_im(a), sf_im(b)));
}

void sf_add_sub(sf_cf64e a, sf_cf64e b, out sf_cf64e sum, out sf_cf64e difference)
{
    sf_f64e sum_re, sum_im, difference_re, difference_im;
    sf_add_sub(sf_re(a), sf_re(b), sum_re, difference_re);
    sf_add_sub(sf_im(a), sf_im(b), sum_im, difference_im);
    sum = sf_make(sum_re, sum_im);
    difference = sf_make(difference_re, difference_im);
}

#endif
