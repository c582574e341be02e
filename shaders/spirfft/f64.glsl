// Native binary64: double and dvec2. Nothing is contracted, so sums and products have the bits of
// emulated binary64, and double-double can be built on them. Even a negation must be `precise`:
// without it, double-double loses its low parts on NVIDIA.
#ifndef SF_F64_GLSL
#define SF_F64_GLSL

// No form takes a double, so a literal such as 0.1 is rounded to float, as in other precisions.
double sf_to_f64(float x) { return x; }
double sf_to_f64(int n) { return n; }
double sf_to_f64(uint n) { return n; }
dvec2 sf_to_f64(vec2 z) { return z; }
float sf_float(double x) { return float(x); }
vec2 sf_vec2(dvec2 z) { return vec2(z); }

precise double sf_add(double a, double b) { return a + b; }
precise double sf_sub(double a, double b) { return a - b; }
precise double sf_mul(double a, double b) { return a * b; }
precise double sf_div(double a, double b) { return a / b; }
precise double sf_neg(double a) { return -a; }
double sf_abs(double a) { return abs(a); }
double sf_sqrt(double a) { return sqrt(a); }
bool sf_equal(double a, double b) { return a == b; }
bool sf_less(double a, double b) { return a < b; }

int sf_exponent(double a) { return int(unpackDouble2x32(a).y >> 20 & 0x7ffu) - 1023; }
bool sf_is_finite(double a) { return sf_exponent(a) < 1024; }

// In three steps, because 2^n may not be a double.
precise double sf_ldexp(double a, int n)
{
    n = clamp(n, -3060, 3060);
    double third = packDouble2x32(uvec2(0, n / 3 + 1023 << 20));
    return a * packDouble2x32(uvec2(0, n - n / 3 * 2 + 1023 << 20)) * third * third;
}

dvec2 sf_make(double re, double im) { return dvec2(re, im); }
double sf_re(dvec2 z) { return z.x; }
double sf_im(dvec2 z) { return z.y; }
precise dvec2 sf_neg(dvec2 z) { return -z; }
precise dvec2 sf_conj(dvec2 z) { return dvec2(z.x, -z.y); }
precise dvec2 sf_add(dvec2 z, dvec2 w) { return z + w; }
precise dvec2 sf_sub(dvec2 z, dvec2 w) { return z - w; }
precise dvec2 sf_mul(dvec2 z, double b) { return z * b; }
precise dvec2 sf_mul(dvec2 z, dvec2 w) { return z.x * w + z.y * dvec2(-w.y, w.x); }

#endif
