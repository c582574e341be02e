#include "src/plan/schedule/machine.h"

#include "src/base/util.h"

#include <stddef.h>

#define MIB 1048576.0

static const machine MACHINES[] = {
    /* Not measured: a mid-range GPU with few registers to a thread. */
    {
        .units = 32,
        .lanes = 64,
        .unit_registers = 65536,
        .unit_shared_bytes = 65536,
        .unit_threads = 1024,
        .unit_groups = 16,
        .thread_words = 32,
        .tile_words = 16384,
        .base_registers = 24,
        .registers_per_word = 1.3,
        .memory_rate = 8,
        .cache_rate = 20,
        .burst_rate = 32,
        .run_bytes = 12,
        .latency = 1000,
        .barrier_cycles = 50,
        .launch_cycles = 6000,
        .issue_cost = 1.2,
        .thread_cost = 3,
        .sharpness = 5,
        .twiddle_bytes = 8192,
        .cache_bytes = 2 * MIB,
    },
    /* NVIDIA, fitted on an H100. */
    {
        .vendor = 0x10de,
        .units = 132,
        .lanes = 128,
        .unit_registers = 65536,
        .unit_shared_bytes = 53000,
        .unit_threads = 2048,
        .unit_groups = 32,
        .thread_words = 72,
        .tile_words = 32768,
        .base_registers = 20,
        .registers_per_word = 1.3,
        .memory_rate = 12.9,
        .cache_rate = 19,
        .burst_rate = 40,
        .run_bytes = 7,
        .latency = 1200,
        .barrier_cycles = 40,
        .launch_cycles = 2500,
        .issue_cost = 1.2,
        .thread_cost = 2.5,
        .sharpness = 6,
        .twiddle_bytes = 8192,
        .cache_bytes = 24 * MIB,
        .relay_near_bytes = 9 * MIB,
        .relay_far_bytes = 17 * MIB,
        .relay_margin_bytes = 6 * MIB,
        .relay_latency = 2500,
    },
};

const machine *machine_for(uint32_t vendor)
{
    for (size_t i = 1; i < COUNT_OF(MACHINES); i++)
        if (MACHINES[i].vendor == vendor)
            return &MACHINES[i];
    return &MACHINES[0];
}
