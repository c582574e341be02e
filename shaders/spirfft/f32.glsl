// Native binary32: float and vec2.
#ifndef SF_F32_GLSL
#define SF_F32_GLSL

// `precise` forbids contraction, at a price on some devices.
#ifdef SF_REPRODUCIBLE
#define SF_F32_RESULT precise
#else
#define SF_F32_RESULT
#endif

float sf_to_f32(float x) { return x; }
vec2 sf_to_f32(vec2 z) { return z; }
float sf_float(float x) { return x; }
vec2 sf_vec2(vec2 z) { return z; }

SF_F32_RESULT float sf_add(float a, float b) { return a + b; }
SF_F32_RESULT float sf_sub(float a, float b) { return a - b; }
SF_F32_RESULT float sf_mul(float a, float b) { return a * b; }
SF_F32_RESULT float sf_div(float a, float b) { return a / b; }
float sf_neg(float a) { return -a; }
float sf_abs(float a) { return abs(a); }
float sf_sqrt(float a) { return sqrt(a); }
bool sf_equal(float a, float b) { return a == b; }
bool sf_less(float a, float b) { return a < b; }

// floor(log2(|a|)) for a normal value, one less than the least of those below, and one more above.
int sf_exponent(float a) { return bitfieldExtract(floatBitsToInt(a) & 0x7fffffff, 23, 9) - 127; }
bool sf_is_finite(float a) { return sf_exponent(a) < 128; }

// GLSL's own ldexp is undefined where 2^n is not a float.
precise float sf_ldexp(float a, int n)
{
    n = clamp(n, -372, 372);
    float third = intBitsToFloat(n / 3 + 127 << 23);
    return a * intBitsToFloat(n - n / 3 * 2 + 127 << 23) * third * third;
}

vec2 sf_make(float re, float im) { return vec2(re, im); }
float sf_re(vec2 z) { return z.x; }
float sf_im(vec2 z) { return z.y; }
vec2 sf_neg(vec2 z) { return -z; }
vec2 sf_conj(vec2 z) { return vec2(z.x, -z.y); }
SF_F32_RESULT vec2 sf_add(vec2 z, vec2 w) { return z + w; }
SF_F32_RESULT vec2 sf_sub(vec2 z, vec2 w) { return z - w; }
SF_F32_RESULT vec2 sf_mul(vec2 z, float b) { return z * b; }
SF_F32_RESULT vec2 sf_mul(vec2 z, vec2 w) { return z.x * w + z.y * vec2(-w.y, w.x); }

#endif
