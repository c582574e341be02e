// Unsigned 64-bit integers as uvec2(low, high). With SF_INT64 the driver sees them whole, and can
// use its funnel shifts and wide multiplies. Shift counts are 0 to 63.
#ifndef SF_WORDS_GLSL
#define SF_WORDS_GLSL

#ifdef SF_INT64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

uvec2 sf_add64(uvec2 a, uvec2 b) { return unpackUint2x32(packUint2x32(a) + packUint2x32(b)); }
uvec2 sf_sub64(uvec2 a, uvec2 b) { return unpackUint2x32(packUint2x32(a) - packUint2x32(b)); }
uvec2 sf_shl64(uvec2 a, uint n) { return unpackUint2x32(packUint2x32(a) << n); }
uvec2 sf_shr64(uvec2 a, uint n) { return unpackUint2x32(packUint2x32(a) >> n); }
uvec2 sf_mul32(uint a, uint b) { return unpackUint2x32(uint64_t(a) * uint64_t(b)); }
bool sf_less64(uvec2 a, uvec2 b) { return packUint2x32(a) < packUint2x32(b); }

#else

uvec2 sf_add64(uvec2 a, uvec2 b)
{
    uint carry, low = uaddCarry(a.x, b.x, carry);
    return uvec2(low, a.y + b.y + carry);
}

uvec2 sf_sub64(uvec2 a, uvec2 b)
{
    uint borrow, low = usubBorrow(a.x, b.x, borrow);
    return uvec2(low, a.y - b.y - borrow);
}

// The bits that cross between the words move in two steps, because a shift by 32 is undefined.
uvec2 sf_shl64(uvec2 a, uint n)
{
    uvec2 moved = a << (n & 31u);
    return mix(uvec2(moved.x, moved.y | a.x >> 1 >> (~n & 31u)), uvec2(0, moved.x), bvec2(n > 31u));
}

uvec2 sf_shr64(uvec2 a, uint n)
{
    uvec2 moved = a >> (n & 31u);
    return mix(uvec2(moved.x | a.y << 1 << (~n & 31u), moved.y), uvec2(moved.y, 0), bvec2(n > 31u));
}

uvec2 sf_mul32(uint a, uint b)
{
    uint high, low;
    umulExtended(a, b, high, low);
    return uvec2(low, high);
}

bool sf_less64(uvec2 a, uvec2 b) { return mix(a.y < b.y, a.x < b.x, a.y == b.y); }

#endif

// A choice with no branch.
uvec2 sf_select64(bool first, uvec2 a, uvec2 b) { return mix(b, a, bvec2(first)); }

// Sets bit 0 if any bit is shifted out, which is all that rounding needs to know of them.
uvec2 sf_shr64_sticky(uvec2 a, uint n)
{
    uvec2 kept = sf_shr64(a, n);
    return uvec2(kept.x | uint(sf_shl64(kept, n) != a), kept.y);
}

// 64 for zero.
uint sf_clz64(uvec2 a)
{
    return uint(mix(31, 63, a.y == 0u) - findMSB(mix(a.y, a.x, a.y == 0u)));
}

// The whole product, lowest word first.
uvec4 sf_mul64(uvec2 a, uvec2 b)
{
    uvec2 low = sf_mul32(a.x, b.x);
    uvec2 left = sf_add64(sf_mul32(a.y, b.x), uvec2(low.y, 0));
    uvec2 right = sf_add64(sf_mul32(a.x, b.y), uvec2(left.x, 0));
    uvec2 high = sf_add64(sf_add64(sf_mul32(a.y, b.y), uvec2(left.y, 0)), uvec2(right.y, 0));
    return uvec4(low.x, right.x, high);
}

uvec2 sf_mul64_high(uvec2 a, uvec2 b) { return sf_mul64(a, b).zw; }

#endif
