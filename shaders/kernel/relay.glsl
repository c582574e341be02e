// Hands slabs from one pass to the next within a dispatch. A workgroup waits only for lower
// tickets, which have started, and it never gives up.
//
// Under the Vulkan memory model, a store of one pass happens before a load of the next by this chain,
// and is a data race if any link is missing:
//
//   the store, a barrier in its workgroup, a release that adds to the slab's counter,
//   a read of the full counter and an acquire, a barrier in the reader's workgroup, the load

#define counter(i) Shared1(sf_scratch).at[i]
#define order_workgroup() controlBarrier( \
    gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease)

shared uint drawn_ticket;

uint draw_ticket()
{
    if (gl_LocalInvocationIndex == 0u)
        drawn_ticket = atomicAdd(counter(0), 1u);
    barrier();
    return drawn_ticket;
}

// An acquire is a fence across the whole device, and slow. So the polling is relaxed, and one
// acquire follows it.
void await_tiles(uint which, uint tiles)
{
    if (gl_LocalInvocationIndex == 0u) {
        while (atomicLoad(counter(which), gl_ScopeDevice, 0, 0) < tiles) {}
        memoryBarrier(gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire);
    }
    order_workgroup();
}

void finish_tile(uint which)
{
    order_workgroup();
    if (gl_LocalInvocationIndex == 0u)
        atomicAdd(counter(which), 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
