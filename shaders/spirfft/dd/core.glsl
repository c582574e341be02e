// Double-double: sums and products. Include f64.glsl first or, without SF_FLOAT64, f64e/core.glsl
// and f64e/fma.glsl.
#ifndef SF_DD_CORE_GLSL
#define SF_DD_CORE_GLSL

#ifdef SF_FLOAT64
#define sf_double double
#else
#define sf_double sf_f64e
#endif

// The value is hi + lo, and hi is the double nearest to it.
struct sf_dd { sf_double hi, lo; };
struct sf_cdd { sf_dd re, im; };

// These three are exact. The first needs |a| >= |b|.
sf_dd sf_fast_two_sum(sf_double a, sf_double b)
{
    sf_double sum = sf_add(a, b);
    return sf_dd(sum, sf_sub(b, sf_sub(sum, a)));
}

sf_dd sf_two_sum(sf_double a, sf_double b)
{
    sf_double sum = sf_add(a, b), from_b = sf_sub(sum, a);
    return sf_dd(sum, sf_add(sf_sub(a, sf_sub(sum, from_b)), sf_sub(b, from_b)));
}

#if !defined(SF_FLOAT64)

sf_dd sf_two_product(sf_f64e a, sf_f64e b)
{
    sf_f64e product = sf_mul(a, b);
    return sf_dd(product, sf_fma(a, b, sf_neg(product)));
}

#elif defined(SF_FMA)

sf_dd sf_two_product(double a, double b)
{
    precise double product = a * b, error = fma(a, b, -product);
    return sf_dd(product, error);
}

#else

// Rounds to 26 bits in integers, which unlike Veltkamp's product does not overflow at 2^996.
double sf_dd_upper_half(double a)
{
    uvec2 bits = unpackDouble2x32(a);
    uint carry, low = uaddCarry(bits.x, 0x04000000u, carry);
    return packDouble2x32(uvec2(low & 0xf8000000u, bits.y + carry));
}

// Dekker's: products of halves are exact.
sf_dd sf_two_product(double a, double b)
{
    double a1 = sf_dd_upper_half(a), b1 = sf_dd_upper_half(b);
    precise double product = a * b, a0 = a - a1, b0 = b - b1;
    precise double error = a1 * b1 - product + a1 * b0 + a0 * b1 + a0 * b0;
    return sf_dd(product, error);
}

#endif

sf_dd sf_neg(sf_dd a) { return sf_dd(sf_neg(a.hi), sf_neg(a.lo)); }

// The low parts are summed exactly too, so the error is relative even where the high parts cancel.
sf_dd sf_add(sf_dd a, sf_dd b)
{
    sf_dd high = sf_two_sum(a.hi, b.hi), low = sf_two_sum(a.lo, b.lo);
    high = sf_fast_two_sum(high.hi, sf_add(high.lo, low.hi));
    return sf_fast_two_sum(high.hi, sf_add(high.lo, low.lo));
}

sf_dd sf_sub(sf_dd a, sf_dd b) { return sf_add(a, sf_neg(b)); }

sf_dd sf_mul(sf_dd a, sf_dd b)
{
    sf_dd high = sf_two_product(a.hi, b.hi);
    sf_double cross_terms = sf_add(sf_mul(a.hi, b.lo), sf_mul(a.lo, b.hi));
    return sf_fast_two_sum(high.hi, sf_add(high.lo, cross_terms));
}

sf_cdd sf_make(sf_dd re, sf_dd im) { return sf_cdd(re, im); }
sf_dd sf_re(sf_cdd z) { return z.re; }
sf_dd sf_im(sf_cdd z) { return z.im; }
sf_cdd sf_neg(sf_cdd z) { return sf_cdd(sf_neg(z.re), sf_neg(z.im)); }
sf_cdd sf_conj(sf_cdd z) { return sf_cdd(z.re, sf_neg(z.im)); }
sf_cdd sf_add(sf_cdd z, sf_cdd w) { return sf_cdd(sf_add(z.re, w.re), sf_add(z.im, w.im)); }
sf_cdd sf_sub(sf_cdd z, sf_cdd w) { return sf_cdd(sf_sub(z.re, w.re), sf_sub(z.im, w.im)); }
sf_cdd sf_mul(sf_cdd z, sf_dd b) { return sf_cdd(sf_mul(z.re, b), sf_mul(z.im, b)); }

sf_cdd sf_mul(sf_cdd z, sf_cdd w)
{
    return sf_cdd(sf_sub(sf_mul(z.re, w.re), sf_mul(z.im, w.im)),
                  sf_add(sf_mul(z.re, w.im), sf_mul(z.im, w.re)));
}

#endif
