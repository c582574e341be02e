#include "src/planner/device/profile.h"

#include "base/util.h"

enum { LEAST_VULKAN_GROUPS = 65535 };

device_limits profile_limits(const profile *device)
{
    return (device_limits){
        .features = device->features,
        .max_shared_bytes = (uint32_t)device->max_shared_bytes,
        .max_threads = (uint32_t)device->max_threads,
        .max_groups = LEAST_VULKAN_GROUPS,
        .subgroup_size = (uint32_t)device->subgroup_size,
        .max_buffer_bytes = (uint64_t)device->max_buffer_bytes,
        .memory_bytes = (uint64_t)device->memory_bytes,
        .profile = device,
    };
}

void profile_adopt_limits(profile *device, const device_limits *limits)
{
    device->features = limits->features;
    device->max_threads = MIN(device->max_threads, limits->max_threads);
    device->max_shared_bytes = limits->max_shared_bytes;
    device->unit_shared_bytes = MAX(device->unit_shared_bytes, limits->max_shared_bytes);
    if (limits->memory_bytes > 0) {
        device->memory_bytes = (double)limits->memory_bytes;
        device->max_buffer_bytes = (double)limits->max_buffer_bytes;
    }
    if (limits->subgroup_size > 0)
        device->subgroup_size = limits->subgroup_size;
    profile_keep_within_bounds(device);
}

void profile_keep_within_bounds(profile *device)
{
    for (const profile_key *key = profile_keys; key->name; key++) {
        double *number = profile_number(device, key);
        *number = MIN(MAX(*number, key->least), key->most);
    }
}

#define KIB 1024.0
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define KEY(field) #field, offsetof(profile, field)

/* Within these bounds the planner ends soon and divides by no zero, whatever people type. */
const profile_key profile_keys[] = {
    {KEY(max_threads), 16, 1024, NULL},
    {KEY(max_shared_bytes), 1 * KIB, 1 * MIB, NULL},
    {KEY(max_buffer_bytes), 1 * MIB, 65536 * GIB, NULL},
    {KEY(memory_bytes), 1 * MIB, 65536 * GIB, NULL},
    {KEY(subgroup_size), 1, 128, NULL},

    {KEY(units), 1, 4096, "A unit: an SM, a CU, an Xe core or a shader core"},
    {KEY(clock_mhz), 1, 1e5, NULL},
    {KEY(lanes), 1, 4096, NULL},
    {KEY(float64_cost), 0.1, 1000, NULL},
    {KEY(shared_banks), 1, 1024, NULL},
    {KEY(shared_offset_bytes), 0, GIB, NULL},
    {KEY(shared_rate), 1, 1024, NULL},
    {KEY(unit_registers), 1024, 1e7, NULL},
    {KEY(unit_shared_bytes), 1 * KIB, 16 * MIB, NULL},
    {KEY(unit_threads), 16, 65536, NULL},
    {KEY(unit_groups), 1, 1024, NULL},
    {KEY(thread_registers), 16, 4096, NULL},

    {KEY(thread_words), 8, 128, "Its compiler"},
    {KEY(tile_words), 512, 65536, NULL},
    {KEY(base_registers), 1, 256, NULL},
    {KEY(registers_per_word), 0.1, 16, NULL},
    {KEY(tight_base_registers), 0, 256, NULL},
    {KEY(tight_registers_per_word), 0, 16, NULL},
    {KEY(spill_cost), 0, 1e6, NULL},
    {KEY(tolerated_spills), 0, ANY_SPILLS, NULL},
    {KEY(code_instructions), 100, 1e7, NULL},
    {KEY(twiddle_bytes), 0, 1 * GIB, NULL},

    {KEY(memory_rate), 0.001, 1e4, "Memory; rates are in bytes for each cycle and unit"},
    {KEY(cache_rate), 0.001, 1e4, NULL},
    {KEY(burst_rate), 0.001, 1e4, NULL},
    {KEY(cache_bytes), 0, 16 * GIB, NULL},
    {KEY(cache_fade), 0, 2, NULL},
    {KEY(sector_bytes), 4, 256, NULL},
    {KEY(cache_line_bytes), 16, 1024, NULL},
    {KEY(memory_run_bytes), 0, 4096, NULL},
    {KEY(load_run_bytes), 0, 4096, NULL},
    {KEY(store_run_bytes), 0, 4096, NULL},
    {KEY(misaligned_run_bytes), 0, 4096, NULL},
    {KEY(fill_run_bytes), 0, 4096, NULL},
    {KEY(strip_run_bytes), 0, 4096, NULL},
    {KEY(misaligned_strip_cost), 0, 100, NULL},
    {KEY(straddled_lines), 0, 16, NULL},

    {KEY(launch_cycles), 0, 1e8, "Time, in cycles"},
    {KEY(chunk_cycles), 0, 1e8, NULL},
    {KEY(latency), 0, 1e7, NULL},
    {KEY(split_sector_cost), 0.1, 100, NULL},
    {KEY(barrier_cycles), 0, 1e6, NULL},
    {KEY(first_barrier_cycles), 0, 1e6, NULL},
    {KEY(issue_cost), 0.01, 1000, NULL},
    {KEY(thread_cost), 0.01, 1000, NULL},
    {KEY(access_cost), 0, 100, NULL},
    {KEY(exchange_cost), 0, 100, NULL},
    {KEY(round_holding), 1, 4, NULL},
    {KEY(local_exposure), 0, 100, NULL},
    {KEY(occupancy_loss), 0, 4, NULL},
    {KEY(drain_occupancy), 0, 4, NULL},

    {KEY(relay_reach_bytes), 0, 1 * GIB, "Relays; a reach of 0 allows none"},
    {KEY(relay_margin_bytes), 0, 256 * MIB, NULL},
    {KEY(relay_slab_bytes), 1 * KIB, 64 * MIB, NULL},
    {KEY(relay_slabs_in_reach), 1, 100, NULL},
    {KEY(relay_memory_share), 0, 1, NULL},
    {KEY(relay_light_words), 0, 1024, NULL},
    {KEY(relay_medium_words), 0, 1024, NULL},
    {KEY(relay_ring_lags), 1, 16, NULL},
    {KEY(relay_ring_cost), 0, 100, NULL},
    {KEY(relay_short_run_cost), 0, 100, NULL},
    {KEY(relay_latency), 0, 1e7, NULL},
    {KEY(relay_start_cycles), 0, 1e9, NULL},
    {0},
};
