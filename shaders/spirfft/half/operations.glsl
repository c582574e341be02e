// The operations of a 16-bit format. f16.glsl and bf16.glsl each include this file, once they have
// defined their conversions and these names:
//
//   SF_HALF, SF_HALF2    the real and complex types
//   SF_ROUND(x)          one of them from a float or vec2
//   SF_OPEN(z)           a two-part vector to compute with, from the bits of either type
//   SF_CLOSE(v)          the bits of such a vector

SF_HALF sf_neg(SF_HALF a) { return SF_HALF(a.bits ^ 0x8000u); }
SF_HALF sf_abs(SF_HALF a) { return SF_HALF(a.bits & 0x7fffu); }
SF_HALF sf_add(SF_HALF a, SF_HALF b) { return SF_HALF(SF_CLOSE(SF_OPEN(a) + SF_OPEN(b))); }
SF_HALF sf_sub(SF_HALF a, SF_HALF b) { return SF_HALF(SF_CLOSE(SF_OPEN(a) - SF_OPEN(b))); }
SF_HALF sf_mul(SF_HALF a, SF_HALF b) { return SF_HALF(SF_CLOSE(SF_OPEN(a) * SF_OPEN(b))); }
SF_HALF sf_div(SF_HALF a, SF_HALF b) { return SF_ROUND(sf_float(a) / sf_float(b)); }
SF_HALF sf_sqrt(SF_HALF a) { return SF_ROUND(sqrt(sf_float(a))); }
SF_HALF sf_ldexp(SF_HALF a, int n) { return SF_ROUND(sf_ldexp(sf_float(a), n)); }
int sf_exponent(SF_HALF a) { return sf_exponent(sf_float(a)); }
bool sf_is_finite(SF_HALF a) { return sf_is_finite(sf_float(a)); }
bool sf_equal(SF_HALF a, SF_HALF b) { return sf_float(a) == sf_float(b); }
bool sf_less(SF_HALF a, SF_HALF b) { return sf_float(a) < sf_float(b); }

SF_HALF2 sf_make(SF_HALF re, SF_HALF im) { return SF_HALF2(re.bits & 0xffffu | im.bits << 16); }
SF_HALF sf_re(SF_HALF2 z) { return SF_HALF(z.bits & 0xffffu); }
SF_HALF sf_im(SF_HALF2 z) { return SF_HALF(z.bits >> 16); }
SF_HALF2 sf_neg(SF_HALF2 z) { return SF_HALF2(z.bits ^ 0x80008000u); }
SF_HALF2 sf_conj(SF_HALF2 z) { return SF_HALF2(z.bits ^ 0x80000000u); }
SF_HALF2 sf_add(SF_HALF2 z, SF_HALF2 w) { return SF_HALF2(SF_CLOSE(SF_OPEN(z) + SF_OPEN(w))); }
SF_HALF2 sf_sub(SF_HALF2 z, SF_HALF2 w) { return SF_HALF2(SF_CLOSE(SF_OPEN(z) - SF_OPEN(w))); }
SF_HALF2 sf_mul(SF_HALF2 z, SF_HALF b) { return SF_HALF2(SF_CLOSE(SF_OPEN(z) * SF_OPEN(b).x)); }

SF_HALF2 sf_mul(SF_HALF2 z, SF_HALF2 w)
{
    return SF_HALF2(SF_CLOSE(SF_OPEN(z).x * SF_OPEN(w) + SF_OPEN(z).y * SF_OPEN(sf_conj(w)).yx));
}

#undef SF_HALF
#undef SF_HALF2
#undef SF_ROUND
#undef SF_OPEN
#undef SF_CLOSE
