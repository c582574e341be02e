// Emulated binary64: comparisons. The two zeros are equal, and a NaN is unordered.
#ifndef SF_F64E_COMPARE_GLSL
#define SF_F64E_COMPARE_GLSL
#include "spirfft/f64e/format.glsl"

// An unsigned integer in the same order as the value.
uvec2 sf_f64e_rank(sf_f64e a)
{
    uvec2 zero = uvec2(0, SF_SIGN), size = sf_abs(a).bits;
    return sf_select64(a.bits.y >= SF_SIGN, sf_sub64(zero, size), zero | size);
}

bool sf_f64e_are_ordered(sf_f64e a, sf_f64e b)
{
    return max(sf_f64e_size(a), sf_f64e_size(b)) <= SF_INFINITY;
}

bool sf_equal(sf_f64e a, sf_f64e b)
{
    return sf_f64e_are_ordered(a, b) && sf_f64e_rank(a) == sf_f64e_rank(b);
}

bool sf_less(sf_f64e a, sf_f64e b)
{
    return sf_f64e_are_ordered(a, b) && sf_less64(sf_f64e_rank(a), sf_f64e_rank(b));
}

#endif
