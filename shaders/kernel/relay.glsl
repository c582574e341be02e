// Hands slabs from one pass to the next within a dispatch. A workgroup waits only for lower
// tickets, which have started, and it never gives up.

#define counter(i) Shared1(sf_scratch).at[i]
#define order_buffers(semantics) \
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, semantics)

shared uint drawn_ticket;

uint draw_ticket()
{
    if (gl_LocalInvocationIndex == 0u)
        drawn_ticket = atomicAdd(counter(0), 1u);
    barrier();
    return drawn_ticket;
}

void await_tiles(uint which, uint tiles)
{
    if (gl_LocalInvocationIndex == 0u)
        while (atomicLoad(counter(which), gl_ScopeDevice, 0, 0) < tiles) {}
    barrier();
}

void finish_tile(uint which)
{
    order_buffers(gl_SemanticsAcquireRelease);
    if (gl_LocalInvocationIndex == 0u)
        atomicAdd(counter(which), 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
