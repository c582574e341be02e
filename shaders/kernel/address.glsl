// Addresses are pairs of words, so that no kernel needs 64-bit integers.

uvec2 sf_step_address(uvec2 base, uint count, uvec2 stride)
{
    uint high, low, carry;
    umulExtended(count, stride.x, high, low);
    low = uaddCarry(base.x, low, carry);
    return uvec2(low, base.y + high + carry + count * stride.y);
}

// A 16-bit real shares its word with a neighbour that another thread may be writing. Both steps of
// a store use the new bits, so that in place neither can be moved before the load of the old.
#define word_of(p) uvec2(p.x & ~3u, p.y)
#define shift_of(p) ((p.x & 2u) * 8u)
#define store_half(word, shift, bits) \
    atomicAnd(word, ~((~bits & 0xffffu) << shift)), atomicOr(word, (bits & 0xffffu) << shift)
