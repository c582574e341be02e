/* A profile is all that the planner knows of a device. People read and edit it as text, one
 * `key = value` a line, whose keys are the names of these fields; see docs/profiles.md.
 *
 * A unit is what runs a workgroup: an SM, a CU, an Xe core or a shader core. Times are in its clock
 * cycles, rates are in bytes for each cycle and unit, and a word is 32 bits. */
#ifndef SPIRFFT_PLANNER_PROFILE_H
#define SPIRFFT_PLANNER_PROFILE_H

#include "base/error.h"
#include "codegen/limits.h"

#include <stddef.h>

enum { PROFILE_NAME_BYTES = 64, MOST_PROFILE_BYTES = 64 << 10 };
enum { ANY_SPILLS = 1000000 }; /* as tolerated_spills: the driver is never asked */

typedef struct profile {
    char name[PROFILE_NAME_BYTES];
    bool measured; /* its rates and times, on such a device; otherwise they are estimates */

    /* ---- What Vulkan reports. On a real device, plans keep to the lower of each limit. ---- */
    uint32_t features; /* spirfft_feature bits; a real device's own are used in their place */
    double max_threads, max_shared_bytes;
    double max_buffer_bytes, memory_bytes;
    double subgroup_size;

    /* ---- A unit ---- */
    double units;
    double clock_mhz;
    double lanes;               /* F32 instructions that it starts in a cycle */
    double float64_cost;        /* 1 if doubles run at half the rate of floats, 32 if at a 64th */
    double shared_banks;        /* of a word each; exchanges are padded to spread over them */
    double shared_offset_bytes; /* a constant offset up to this needs no register of its own */
    double shared_rate; /* words that shared memory and the first-level cache move in a cycle */
    double unit_registers, unit_shared_bytes, unit_threads, unit_groups;
    bool wide_multiply;      /* the upper half of a 32-bit product takes one instruction */
    double thread_registers; /* the most that one thread can have */

    /* ---- Its compiler ---- */
    double thread_words, tile_words; /* the most data to give one thread, and one workgroup */
    double base_registers, registers_per_word; /* that it takes for a thread if it is free to */
    double tight_base_registers, tight_registers_per_word; /* and with fewer than these it spills */
    double spill_cost;        /* instructions and words of traffic, for each word that spills */
    double tolerated_spills;  /* as the driver counts them: so many are cheaper than a pass */
    double code_instructions; /* a dispatch this long takes twice the time for each */
    double twiddle_bytes;     /* a stage's larger tables are replaced by products */

    /* ---- Memory ---- */
    double memory_rate, cache_rate; /* the cache is the last level */
    double burst_rate;              /* of one unit while the others are busy computing */
    double cache_bytes;             /* data up to this size stay in the cache */
    double cache_fade;              /* and some do until they are larger by so many times that */
    double sector_bytes;            /* the least that the cache moves */
    double cache_line_bytes;

    /* What a short contiguous run costs on top of its own bytes. */
    double memory_run_bytes;                /* in memory */
    double load_run_bytes, store_run_bytes; /* in the cache */
    double misaligned_run_bytes;            /* if it does not start on a sector */
    double fill_run_bytes;  /* if it is also a store, whose end sectors must first be fetched */
    double strip_run_bytes; /* if its neighbours in memory are not read at about the same time */
    double misaligned_strip_cost; /* how many times that, if it is misaligned too */
    double straddled_lines;       /* more cache lines that a misaligned access touches */

    /* ---- Time ---- */
    double launch_cycles; /* of a dispatch, and the barrier after it */
    double chunk_cycles;  /* that one more chunk of a batch adds, as the device drains and fills */
    double latency;       /* from a workgroup's start to its first data */
    double split_sector_cost;    /* how many times that, if its runs are shorter than a sector */
    double barrier_cycles;       /* of each barrier */
    double first_barrier_cycles; /* more for each in a unit's first workgroup */
    double issue_cost;      /* cycles that an instruction takes in practice, for each in theory */
    double thread_cost;     /* cycles between two instructions of one thread */
    double access_cost;     /* instructions for a load or a store, with its address */
    double exchange_cost;   /* words through shared memory, for each that is exchanged */
    double round_holding;   /* how many times the words a thread holds, if it exchanges in rounds */
    double local_exposure;  /* the share of shared memory's time that a workgroup itself waits */
    double occupancy_loss;  /* workgroups lost because registers come in whole blocks */
    double drain_occupancy; /* workgroups gained as one starts while another's stores drain */

    /* ---- Relays ---- */
    double relay_reach_bytes;    /* at this distance between passes, nothing is left in the cache;
                                  * 0 for a device that gets no relays */
    double relay_margin_bytes;   /* how far the last pass stays behind the slab that it waits for */
    double relay_slab_bytes;     /* the least */
    double relay_slabs_in_reach; /* the fewest slabs between two passes that the reach must hold */
    double relay_memory_share;   /* of a typical relay's bytes, which go beyond the cache */
    double relay_light_words, relay_medium_words; /* bounds on a thread's data that it tries */
    double relay_ring_lags; /* the length of a ring, in distances from first pass to last */
    double relay_ring_cost, relay_short_run_cost; /* as shares of its time */
    double relay_latency;                         /* more than a plain pass's */
    double relay_start_cycles; /* lost as it fills and drains, when only some of its passes run */
} profile;

/* The device that a profile describes, to plan for without having it. It points to the profile. */
device_limits profile_limits(const profile *device);

/* Takes on what a real device reports, but for a lower limit on threads. */
void profile_adopt_limits(profile *device, const device_limits *limits);

/* Brings each number to where it can be read back. */
void profile_keep_within_bounds(profile *device);

/* ---- As text: profile_text.c ---- */

/* How people spell the spirfft_feature bits, from the lowest. */
enum { FEATURE_COUNT = 7 };
extern const char *const feature_words[FEATURE_COUNT];

/* Reads a built-in profile if `name` is one's, and else the file at that path. */
spirfft_status profile_open(const char *name, profile *result, spirfft_error *error);

/* What the text leaves out is as in the built-in profile that its first key, `like`, names, or else
 * as in `generic`. Messages start with `origin` and the line. */
spirfft_status profile_parse(const char *chars, size_t length, const char *origin, profile *result,
                             spirfft_error *error);

typedef struct profile_chars {
    char chars[4096];
    size_t length;
} profile_chars;

/* With every key. */
profile_chars profile_text(const profile *device);

/* One of the numbers above, for code that goes through them all. */
typedef struct profile_key {
    const char *name;
    size_t offset;
    double least, most;
    const char *heading; /* if it starts a section */
} profile_key;

extern const profile_key profile_keys[]; /* ends with a NULL name */

static inline double *profile_number(profile *device, const profile_key *key)
{
    return (double *)(void *)((char *)device + key->offset);
}

/* ---- Built in: builtin.c and family.c ---- */

typedef struct builtin_profile {
    const char *name, *summary, *text;
} builtin_profile;

extern const builtin_profile builtin_profiles[]; /* ends with a NULL name */

/* What Vulkan says of a device, as far as it shows the family. Unknown numbers are 0. */
typedef struct device_identity {
    uint32_t vendor; /* its PCI id */
    const char *name;
    bool is_gpu, is_integrated;
    uint32_t units, least_subgroup_size;
} device_identity;

/* The built-in profile of the device's family, with the device's own figures filled in. */
spirfft_status profile_of_family(const device_identity *identity, const device_limits *limits,
                                 profile *result, spirfft_error *error);

#endif
