// Signed 64-bit integers, of type c_whole. Shift counts are 0 to 63.
#include "spirfft/words.glsl"

#ifdef SF_INT64
#define c_whole int64_t
#define whole_of(words) int64_t(packUint2x32(words))
#define whole_words(a) unpackUint2x32(uint64_t(a))
#define whole_add(a, b) ((a) + (b))
#define whole_sub(a, b) ((a) - (b))
#define whole_neg(a) (-(a))
#define whole_shl(a, n) ((a) << (n))
#define whole_shr(a, n) ((a) >> (n))
#define whole_mad(x, y, a) (int64_t(x) * int64_t(y) + (a))
#else
#define c_whole uvec2
#define whole_of(words) (words)
#define whole_words(a) (a)
#define whole_add(a, b) sf_add64(a, b)
#define whole_sub(a, b) sf_sub64(a, b)
#define whole_neg(a) sf_sub64(uvec2(0), a)
#define whole_shl(a, n) sf_shl64(a, uint(n))

uvec2 whole_shr(uvec2 a, int n)
{
    uint high = uint(int(a.y) >> (n & 31)), low = a.x >> (n & 31) | a.y << 1 << (~n & 31);
    return mix(uvec2(low, high), uvec2(high, int(a.y) >> 31), bvec2(n > 31));
}

uvec2 whole_mad(int x, int y, uvec2 a)
{
    int high, low;
    imulExtended(x, y, high, low);
    return sf_add64(uvec2(low, high), a);
}
#endif

#define whole_high(a) int(whole_words(a).y)

// -a if the sign bit of `word` is set.
c_whole whole_flip(c_whole a, uint word)
{
    uvec2 mask = uvec2(int(word) >> 31);
    return whole_sub(whole_of(whole_words(a) ^ mask), whole_of(mask));
}

// As (low, high), both signed, for products: a = high * 2^32 + low.
ivec2 whole_limbs(c_whole a)
{
    uvec2 words = whole_words(a);
    return ivec2(words.x, words.y + (words.x >> 31));
}
