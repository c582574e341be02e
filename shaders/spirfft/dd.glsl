// Double-double, about 106 bits: sf_dd and sf_cdd. Include f64.glsl first or, without SF_FLOAT64,
// f64e.glsl.
#ifndef SF_DD_GLSL
#define SF_DD_GLSL
#include "spirfft/dd/core.glsl"

#ifdef SF_FLOAT64
#define sf_to_double sf_to_f64
#define SF_DOUBLE_ZERO 0.0LF
#else
#define sf_to_double sf_to_f64e
#define SF_DOUBLE_ZERO sf_f64e(uvec2(0))
#endif

sf_dd sf_to_dd(sf_double x) { return sf_dd(x, SF_DOUBLE_ZERO); }
sf_dd sf_to_dd(float x) { return sf_to_dd(sf_to_double(x)); }
sf_dd sf_to_dd(int n) { return sf_to_dd(sf_to_double(n)); }
sf_dd sf_to_dd(uint n) { return sf_to_dd(sf_to_double(n)); }
sf_cdd sf_to_dd(vec2 z) { return sf_cdd(sf_to_dd(z.x), sf_to_dd(z.y)); }
float sf_float(sf_dd a) { return sf_float(a.hi); }
vec2 sf_vec2(sf_cdd z) { return vec2(sf_float(z.re), sf_float(z.im)); }

bool sf_equal(sf_dd a, sf_dd b) { return sf_equal(a.hi, b.hi) && sf_equal(a.lo, b.lo); }

bool sf_less(sf_dd a, sf_dd b)
{
    return sf_equal(a.hi, b.hi) ? sf_less(a.lo, b.lo) : sf_less(a.hi, b.hi);
}

sf_dd sf_abs(sf_dd a)
{
    return sf_dd(sf_abs(a.hi), sf_less(a.hi, SF_DOUBLE_ZERO) ? sf_neg(a.lo) : a.lo);
}

int sf_exponent(sf_dd a) { return sf_exponent(a.hi); }
bool sf_is_finite(sf_dd a) { return sf_is_finite(a.hi); }
sf_dd sf_ldexp(sf_dd a, int n) { return sf_dd(sf_ldexp(a.hi, n), sf_ldexp(a.lo, n)); }

// a - product, where the high parts agree in nearly all their bits.
sf_double sf_dd_residual(sf_dd a, sf_dd product)
{
    return sf_add(sf_sub(sf_sub(a.hi, product.hi), product.lo), a.lo);
}

// Division and the square root each correct a double's answer by one step of Newton's.
sf_dd sf_div(sf_dd a, sf_dd b)
{
    sf_double guess = sf_div(a.hi, b.hi);
    sf_double residual = sf_dd_residual(a, sf_two_product(guess, b.hi));
    return sf_fast_two_sum(guess, sf_div(sf_sub(residual, sf_mul(guess, b.lo)), b.hi));
}

sf_dd sf_sqrt(sf_dd a)
{
    if (sf_equal(a.hi, SF_DOUBLE_ZERO))
        return a;
    sf_double guess = sf_sqrt(a.hi);
    sf_double residual = sf_dd_residual(a, sf_two_product(guess, guess));
    return sf_fast_two_sum(guess, sf_div(residual, sf_add(guess, guess)));
}

#endif
