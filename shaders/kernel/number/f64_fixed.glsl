// Block fixed point. A value is two 64-bit integers and their exponent. A butterfly brings its
// inputs to one exponent and then works in plain integers, so values meet only where the transform
// itself adds them. Integers move right just as far as their measured size demands, and never left:
// that could bring back no lost bit.
#include "spirfft/f64e/format.glsl"
#include "kernel/number/whole.glsl"

// The modulus of a value's term never passes 2^62.5.
struct c_term { c_whole re, im; };

// term * 2^(exponent - 1023 - 62)
#define value c_value
struct value { c_term term; int exponent; };

// No sum, and no product of a few values, brings the first of these below the second.
const int C_NOT_FINITE = 1 << 24, C_LAST_FINITE = 1 << 20;

// The limbs of both parts, times 2^62. No low limb is -2^31, so that each can be negated.
#define root ivec4

c_term c_add(c_term a, c_term b) { return c_term(whole_add(a.re, b.re), whole_add(a.im, b.im)); }
c_term c_sub(c_term a, c_term b) { return c_term(whole_sub(a.re, b.re), whole_sub(a.im, b.im)); }
c_term c_rot(c_term a) { return c_term(a.im, whole_neg(a.re)); }
c_term c_shr(c_term a, int n) { return c_term(whole_shr(a.re, n), whole_shr(a.im, n)); }

// (a * j + b * k) / 2^62, all in limbs. The products of two low limbs, about 1/2, are left out.
// The shift comes last: NVIDIA's compiler gets the sign of (x * 2^29) << 2 wrong.
c_whole c_dot(ivec2 a, ivec2 j, ivec2 b, ivec2 k)
{
    c_whole middle = whole_mad(a.y, j.x, whole_mad(a.x, j.y, whole_of(uvec2(1 << 29, 0))));
    middle = whole_mad(b.y, k.x, whole_mad(b.x, k.y, middle));
    uvec2 high = whole_words(whole_mad(a.y, j.y, whole_mad(b.y, k.y, whole_shr(middle, 32))));
    return whole_of(high << 2 | uvec2(whole_words(middle).x, high.x) >> 30);
}

c_term c_scale(c_term a, ivec2 k)
{
    return c_term(c_dot(whole_limbs(a.re), k, ivec2(0), ivec2(0)),
                  c_dot(whole_limbs(a.im), k, ivec2(0), ivec2(0)));
}

c_term c_turn(c_term a, root w)
{
    ivec2 re = whole_limbs(a.re), im = whole_limbs(a.im);
    return c_term(c_dot(re, w.xy, im, -w.zw), c_dot(re, w.zw, im, w.xy));
}

root c_as_root(c_term a) { return max(root(whole_limbs(a.re), whole_limbs(a.im)), -0x7fffffff); }

root root_mul(root v, root w)
{
    uvec4 words = uvec4(v.x, v.y + (v.x >> 31), v.z, v.w + (v.z >> 31));
    return c_as_root(c_turn(c_term(whole_of(words.xy), whole_of(words.zw)), w));
}

// The least exponent, from a's own up, at which its parts can grow by so many bits.
int c_room(value a, int bits)
{
    int top = max(findMSB(whole_high(a.term.re)), findMSB(whole_high(a.term.im)));
    return a.exponent + max(top, 29 - bits) - (29 - bits);
}

c_term c_align(value a, int exponent) { return c_shr(a.term, min(exponent - a.exponent, 63)); }

value c_zero() { return value(c_term(whole_of(uvec2(0)), whole_of(uvec2(0))), -(1 << 16)); }
value c_rot(value a) { return value(c_rot(a.term), a.exponent); }
value c_neg(value a) { return c_rot(c_rot(a)); }
value c_conj(value a) { return value(c_term(a.term.re, whole_neg(a.term.im)), a.exponent); }
value c_scale(value a, ivec2 k) { return value(c_scale(a.term, k), a.exponent); }
value c_ldexp(value a, int n) { return value(a.term, a.exponent + n); }
value c_turn(value a, root w) { return value(c_turn(a.term, w), a.exponent); }

value c_add(value a, value b)
{
    int exponent = max(c_room(a, 1), c_room(b, 1));
    return value(c_add(c_align(a, exponent), c_align(b, exponent)), exponent);
}

value c_sub(value a, value b)
{
    int exponent = max(c_room(a, 1), c_room(b, 1));
    return value(c_sub(c_align(a, exponent), c_align(b, exponent)), exponent);
}

value c_pack(value a, value b)
{
    int exponent = max(c_room(a, 0), c_room(b, 0));
    return value(c_term(c_align(a, exponent).re, c_align(b, exponent).re), exponent);
}

// With its larger part just below 2^(63 - spare). Only a product of two values needs this.
value c_normalize(value a, int spare)
{
    uvec2 re = whole_words(a.term.re), im = whole_words(a.term.im);
    int n = int(sf_clz64(re ^ uint(int(re.y) >> 31) | im ^ uint(int(im.y) >> 31))) - 1;
    c_term full = c_term(whole_shl(a.term.re, n), whole_shl(a.term.im, n));
    return value(c_shr(full, spare), a.exponent - n + spare);
}

value c_mul(value a, value b)
{
    a = c_normalize(a, 1);
    b = c_normalize(b, 2);
    int exponent = clamp(a.exponent + b.exponent - 1023, -C_LAST_FINITE, C_NOT_FINITE);
    return value(c_turn(a.term, c_as_root(b.term)), exponent);
}

#define c_word(a, i) \
    ((i) == 4 ? uint((a).exponent) : whole_words((i) < 2 ? (a).term.re : (a).term.im)[(i) % 2])
#define c_from_words(a, b, c, d, e) \
    value(c_term(whole_of(uvec2(a, b)), whole_of(uvec2(c, d))), int(e))
#define decode_root(words) root(words)
#define c_to_hook(a) sf_cf64e(encode_f64(a))
#define c_from_hook(z) decode_f64((z).bits)

#include "kernel/format/block.glsl"
