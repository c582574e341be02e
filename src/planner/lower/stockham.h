/* Builds the stages of one tile into a kernel, wherever the tile's data come from. */
#ifndef SPIRFFT_PLANNER_STOCKHAM_H
#define SPIRFFT_PLANNER_STOCKHAM_H

#include "src/planner/flow/emitter.h"
#include "src/planner/schedule/route.h"

typedef struct tile_builder {
    emitter e;
    const tile *tile;
    const schedule *schedule;
    expr thread;         /* below the schedule's lines times its line_threads */
    uint32_t bank_cells; /* of its exchanges, that are likely to fill the banks once */

    /* The first point of one of the tile's lines. Past the data's end a thread either repeats the
     * last line (`clamp`), which costs one instruction in all, or must guard each read. */
    point (*line_point)(const struct tile_builder *b, expr line, bool clamp);
    const void *placement; /* for line_point */
} tile_builder;

void emit_tile(tile_builder *b);

/* Spreads an index over dims, fastest first. The last takes what is left. */
void spread_index(point *at, expr index, const dim_list *dims, const int64_t *extents);

#endif
