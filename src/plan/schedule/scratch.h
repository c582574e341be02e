/* The size and layout of the scratch, and the rounds in which a batch goes through it. */
#ifndef SPIRFFT_PLAN_SCRATCH_H
#define SPIRFFT_PLAN_SCRATCH_H

#include "src/plan/schedule/route.h"

enum { SCRATCH_ALIGNMENT = 256 };

/* Until the scratch is laid out, an array's offset is its region, or REGION_RINGS plus bytes. */
typedef enum region { REGION_A, REGION_B, REGION_RINGS } region;

/* Sets the route's round_items and scratch_bytes, and turns those offsets into real ones. */
void lay_out_scratch(route *r, uint64_t ring_bytes);

uint64_t leg_counter_bytes(const route *r, const leg *l);

#endif
