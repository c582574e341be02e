/* The cost model's constants for one vendor. A unit is what runs a workgroup: an SM or a CU. Times
 * are in its clock cycles, and rates in bytes for each cycle and unit. */
#ifndef SPIRFFT_PLAN_MACHINE_H
#define SPIRFFT_PLAN_MACHINE_H

#include <stdint.h>

typedef struct machine {
    uint32_t vendor;
    double units, lanes; /* lanes: F32 instructions a cycle */
    double unit_registers, unit_shared_bytes, unit_threads, unit_groups;
    double thread_words; /* of data that one thread can hold without spilling */
    double tile_words;   /* and one workgroup */
    double base_registers, registers_per_word;

    double memory_rate, cache_rate;
    double burst_rate; /* of one unit while the others are busy computing */
    double run_bytes;  /* what each contiguous run costs, on top of its own bytes */
    double latency, barrier_cycles, launch_cycles;
    double issue_cost;  /* cycles that an instruction takes in practice, for each in theory */
    double thread_cost; /* cycles between two instructions of one thread */
    double sharpness;   /* of the maximum over the limits above: a p-norm's p */

    double twiddle_bytes; /* a stage's larger tables are replaced by products */
    double cache_bytes;   /* data up to this size stay in the last-level cache */

    /* A relay finds its input in the cache up to the first distance, and never past the second. */
    double relay_near_bytes, relay_far_bytes;
    double relay_margin_bytes; /* how far each pass stays behind the end of the slab it waits for */
    double relay_latency;
} machine;

/* An unknown vendor gets cautious constants. */
const machine *machine_for(uint32_t vendor);

#endif
