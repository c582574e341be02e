/* A library that can be timed. Each engine holds one case at a time, and keeps its buffers from one
 * case to the next. */
#ifndef SPIRFFT_BENCH_ENGINE_H
#define SPIRFFT_BENCH_ENGINE_H

#include "tools/bench/check.h"
#include "tools/bench/measure.h"

typedef struct engine_options {
    spirfft_context *context;
    uint32_t plan_flags;
    bool warm_plans;
    bool explain;
    double fftw_seconds; /* of planning for each case */
} engine_options;

typedef struct engine {
    const char *name;
    /* Fails if the library or its device is not there. */
    spirfft_status (*open)(const engine_options *options, spirfft_error *error);
    /* Plans the case, repeats the block over the input, and fills the output with NaN. A peer that
     * has no such transform says SPIRFFT_ERROR_UNSUPPORTED. */
    spirfft_status (*prepare)(const workload *work, spirfft_error *error);
    round_timer *time_round; /* work->repeats transforms; takes no `user` */
    output_reader *read;
    void (*finish)(void); /* after prepare, whether or not that succeeded */
    void (*close)(void);  /* after a successful open; may be NULL */
} engine;

extern const engine spirfft_engine, cufft_engine, fftw_engine;

/* What spirfft_engine says of the case that it last prepared. */
typedef struct plan_facts {
    spirfft_plan_info info;
    double plan_ms;
} plan_facts;

plan_facts spirfft_engine_facts(void);

/* The size to give a buffer that must grow to hold `bytes`, with room for cases of like size. */
static inline uint64_t with_headroom(uint64_t bytes)
{
    return (bytes + bytes / 32 + 256) / 16 * 16;
}

#endif
