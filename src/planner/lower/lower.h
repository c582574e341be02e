#ifndef SPIRFFT_PLANNER_LOWER_H
#define SPIRFFT_PLANNER_LOWER_H

#include "src/planner/lower/dispatch.h"
#include "src/planner/schedule/route.h"

/* What a shader's exchanges have to work with. */
typedef struct shared_room {
    uint32_t bytes, banks, threads;
    uint32_t value_words;
    uint32_t most_cell_words; /* 1, 2 or 4 */
    bool has_short_offsets;   /* an access cannot reach all of it by a constant offset */
} shared_room;

/* Builds and prints one dispatch. */
dispatch lower_dispatch(const route *r, const dispatch_plan *plan);

/* The kernel of one of its passes. */
kernel *lower_pass(const route *r, const dispatch_plan *plan, uint32_t which,
                   const shared_room *room);

/* The tables that the planner has placed so far, for the printer. */
table_list list_tables(const planner *planner);

/* The widest cell that divides a value, and lets an exchange of so many go in one round. */
uint32_t widest_cell_words(const shared_room *room, int64_t values);

/* Chooses the strides and turns of the kernels' exchanges, and so the array that they need. */
shared_array arrange_shared_memory(kernel *const *kernels, uint32_t count, const shared_room *room);

#endif
