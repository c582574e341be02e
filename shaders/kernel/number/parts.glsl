// Complex arithmetic on a `value` that is two reals of type c_part, given part_add and part_mul.
#define root value
#define c_zero() sf_make(PART_ZERO, PART_ZERO)
#define c_neg(a) sf_neg(a)
#define c_conj(a) sf_conj(a)
#define c_pack(a, b) sf_make(sf_re(a), sf_re(b))
#define c_sub(a, b) c_add(a, c_neg(b))
#define c_scale_apart(a, k) c_scale(a, k)
#define c_turn(a, w) c_mul(a, w)
#define root_mul(v, w) c_mul(v, w)

value c_rot(value a) { return sf_make(sf_im(a), sf_neg(sf_re(a))); }

#ifdef SF_FLOAT64

value c_add(value a, value b)
{
    return sf_make(part_add(sf_re(a), sf_re(b)), part_add(sf_im(a), sf_im(b)));
}

value c_scale(value a, c_part k) { return sf_make(part_mul(sf_re(a), k), part_mul(sf_im(a), k)); }
value c_mul(value a, value b) { return c_sub(c_scale(a, sf_re(b)), c_scale(c_rot(a), sf_im(b))); }

#else

// An emulated operation is a hundred instructions, and drivers inline every call. So each function
// here holds one copy, in a loop that takes the real parts and pushes their result in behind.
#define BOTH_PARTS [[dont_unroll]] for (int part = 0; part < 2; part++)

value c_push(value a, c_part last) { return sf_make(sf_im(a), last); }

value c_add(value a, value b)
{
    BOTH_PARTS {
        a = c_push(a, part_add(sf_re(a), sf_re(b)));
        b = c_push(b, sf_im(b));
    }
    return a;
}

// Replaces a and b by their sum and difference. It needs part_cross, which does so for reals.
void c_cross(inout value a, inout value b)
{
    BOTH_PARTS {
        c_part sum, difference;
        part_cross(sf_re(a), sf_re(b), sum, difference);
        a = c_push(a, sum);
        b = c_push(b, difference);
    }
}

// Part by part.
value c_times(value a, value b)
{
    BOTH_PARTS {
        a = c_push(a, part_mul(sf_re(a), sf_re(b)));
        b = c_push(b, sf_im(b));
    }
    return a;
}

value c_scale(value a, c_part k) { return c_times(a, sf_make(k, k)); }

value c_mul(value a, value b)
{
    value product = a;
    b = c_conj(b);
    BOTH_PARTS {
        value terms = c_times(a, b);
        product = c_push(product, part_add(sf_re(terms), sf_im(terms)));
        b = c_neg(c_rot(b));
    }
    return product;
}

#include "kernel/number/steps.glsl"

#endif
