/* The order in which a lone pass takes its tiles. That is usually from first to last, but two other
 * orders find more in the cache:
 *
 *   backwards     The pass before has left its last results there, so this one begins with them.
 *   interleaved   A filter or a chirp is as long as an item, and a long item pushes it out before
 *                 the next comes to it. So the items take turns, and an entry is fetched once for
 *                 all. A turn is a run of tiles, since neighbouring tiles share pages of memory. */
#include "base/util.h"
#include "src/planner/flow/ops.h"
#include "src/planner/schedule/route.h"

enum { SHORTEST_RUN = 4, LONGEST_RUN = 32 };

static bool reads_long_table(const op_class *class)
{
    return class->reads_long_table;
}

static bool loses_its_table(const flow *f, const tile *t, int64_t item_lines)
{
    int64_t table_line_bytes = MIN(t->load.line_bytes, t->store.line_bytes);
    int64_t line_bytes = t->load.line_bytes + t->store.line_bytes + table_line_bytes;
    return steps_have(f, t->first, t->end, reads_long_table) &&
           (double)item_lines * (double)line_bytes > f->planner->profile->cache_bytes;
}

/* Gives 0 if the items should not take turns. */
static uint32_t interleaved_run(const route *r, const dispatch_plan *plan)
{
    int64_t item_lines = dispatch_line_total(r, plan).per_item;
    bool has_tiles_across_items = item_lines % plan->slab_lines != 0;
    if (r->chunk_items == 1 || has_tiles_across_items ||
        !loses_its_table(r->flow, plan->passes[0].tile, item_lines))
        return 0;
    int64_t item_tiles = item_lines / plan->slab_lines;
    for (uint32_t run = LONGEST_RUN; run >= SHORTEST_RUN; run--)
        if (item_tiles % run == 0)
            return run;
    return 0;
}

tile_order dispatch_tile_order(const route *r, const dispatch_plan *plan)
{
    tile_order order = {0};
    if (plan->pass_count > 1)
        return order;
    order.interleaved_run = interleaved_run(r, plan);
    if (order.interleaved_run == 0 && plan > r->dispatches)
        order.is_backwards = !dispatch_tile_order(r, plan - 1).is_backwards;
    return order;
}
