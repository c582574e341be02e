/* Runs a case on spirfft and on each peer. */
#ifndef SPIRFFT_BENCH_RUN_H
#define SPIRFFT_BENCH_RUN_H

#include "tools/bench/engine.h"
#include "tools/bench/yardstick.h"

enum { MAX_PEERS = 4 };

typedef struct testbed {
    yardstick *copy;
    const engine *peers[MAX_PEERS]; /* open ones */
    size_t peer_count;
} testbed;

/* Times are of one transform of the whole batch, and 0 where there is none. */
typedef struct result {
    const bench_case *spec;
    double copy_ms, ms, peer_ms[MAX_PEERS];
    double relative_error;
    double clock; /* the copy's speed, the lower of just before and just after */
    plan_facts plan;
    bool failed; /* an engine gave an error or a wrong result */
} result;

/* Prints the cause of any failure on stderr. */
result run_case(const testbed *bed, const bench_case *spec);

#endif
