// How the solver's kernels find their thread and reach their arrays. The includer defines
// SF_THREADS and declares the push constants, which begin with `uvec2 sf_slots[]`.
//
//   SF_ARRAY(name, type, bytes, slot)  declares an array whose elements have so many bytes
//   SF_AT(name, index)                 is an element, to read or to assign to

layout(local_size_x = SF_THREADS) in;

#ifdef SF_ADDRESSES

// The address moves in 64 bits, so an array may pass 4 GiB.
uvec2 sf_advance(uvec2 address, uint index, uint bytes)
{
    uint carry;
    uint low = uaddCarry(address.x, index * bytes, carry);
    return uvec2(low, address.y + (index >> (32 - findLSB(bytes))) + carry);
}

#define SF_ARRAY(name, type, bytes, slot)                                                          \
    layout(buffer_reference, std430, buffer_reference_align = bytes < 16 ? bytes : 16)             \
    buffer name##_element { type sf_value; };                                                      \
    const uint name##_slot = slot, name##_bytes = bytes
#define SF_AT(name, index)                                                                         \
    name##_element(sf_advance(sf_slots[name##_slot], index, name##_bytes)).sf_value

#else

#define SF_ARRAY(name, type, bytes, slot)                                                          \
    layout(binding = slot, std430) buffer name##_block { type name[]; };                           \
    const uint name##_slot = slot, name##_bytes = bytes
#define SF_AT(name, index) name[sf_slots[name##_slot].x / name##_bytes + (index)]

#endif

// False for all but the first `count` threads of the dispatch.
bool sf_find_thread(uint count, out uint thread)
{
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    thread = group * SF_THREADS + gl_LocalInvocationID.x;
    return group <= count / SF_THREADS && thread < count;
}

void sf_clear(out sf_real x)
{
    x = sf_to_real(0.0);
}

void sf_clear(out sf_complex z)
{
    z = sf_to_complex(vec2(0.0));
}
