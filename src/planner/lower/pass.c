/* A pass of a dispatch: which of the data's lines its workgroup takes. */
#include "base/util.h"
#include "src/planner/lower/lower.h"
#include "src/planner/lower/stockham.h"

/* A line has an index along the dims that the dispatch's passes share, which picks its slab, and
 * one along the pass's own. */
typedef struct placement {
    const route *route;
    const dispatch_plan *dispatch;
    dim_list own_dims;
    int64_t own_count;
    expr is_active, slab, tile, batch;
} placement;

/* Notes whether index < count. With `clamp`, returns an index that is. */
static expr keep_below(point *at, expr index, expr count, bool clamp)
{
    at->in_data = ix_and(at->in_data, ix_less(index, count));
    return clamp ? ix_min(index, ix_plus(count, -1)) : index;
}

static void place_shared_dims(const tile_builder *b, point *at, expr index, bool clamp)
{
    const placement *p = b->placement;
    line_total total = dispatch_line_total(p->route, p->dispatch);
    shape extents = b->e.flow->steps[b->tile->first].shape;
    extents.extents[DIM_BATCH] = (int64_t)p->route->chunk_items;
    if (total.fixed || total.per_item % p->dispatch->slab_lines != 0) {
        expr count = ix_plus(ix_times(p->batch, total.per_item), total.fixed);
        index = keep_below(at, index, count, clamp);
    }
    spread_index(at, index, &p->dispatch->shared, extents.extents);
    if (total.fixed)
        at->at[DIM_BATCH] = keep_below(at, at->at[DIM_BATCH], p->batch, clamp);
    /* In chunks of one the item is always 0. Folded to that, it would hide a distance that leaves
     * later chunks too badly aligned for two reals to be moved as one. */
    if (p->route->chunk_items == 1 && b->e.planner->task->batch > 1)
        at->at[DIM_BATCH] = ix_plus(p->batch, -1);
}

static point line_point(const tile_builder *b, expr line, bool clamp)
{
    const placement *p = b->placement;
    point at = {.guard = ix(1), .line = line, .owner = p->is_active, .in_data = ix(1)};
    int64_t slab_lines = p->dispatch->slab_lines;
    expr index = ix_add(ix_times(p->tile, b->schedule->lines), line);
    index = keep_below(&at, index, ix(slab_lines * p->own_count), clamp);

    /* In a strip, neighbouring lines in memory differ in a shared dim. */
    bool is_strip = dispatch_shared_dims(p->dispatch) & dim_bit(b->tile->line_order.dims[0]);
    expr in_slab = is_strip ? ix_mod(index, slab_lines) : ix_div(index, p->own_count);
    expr own = is_strip ? ix_div(index, slab_lines) : ix_mod(index, p->own_count);
    spread_index(&at, own, &p->own_dims, b->e.flow->steps[b->tile->first].shape.extents);
    place_shared_dims(b, &at, ix_add(ix_times(p->slab, slab_lines), in_slab), clamp);
    at.at[DIM_RING_LINE] = in_slab;
    at.at[DIM_RING_SLAB] = ix_mod(p->slab, MAX(p->dispatch->ring_slabs, 1));
    at.readable = clamp ? ix(1) : at.in_data;
    return at;
}

static void declare_variables(tile_builder *b, placement *p, uint32_t which, uint32_t threads)
{
    index_pool *pool = &b->e.k->indices;
    line_total total = dispatch_line_total(p->route, p->dispatch);
    int64_t items = total.per_item ? MOST_LINES / total.per_item : (int64_t)p->route->chunk_items;
    int64_t slabs = (int64_t)divide_up((uint64_t)(total.fixed + total.per_item * items),
                                       (uint64_t)p->dispatch->slab_lines);
    int64_t tiles = dispatch_slab_tiles(b->e.flow, p->dispatch, which);
    int64_t used = (int64_t)b->schedule->lines * b->schedule->line_threads;
    bool is_relay = p->dispatch->pass_count > 1;
    ENSURE(pool->memory, used <= threads && (is_relay || tiles == 1));

    expr thread = ix_variable(pool, VARIABLE_THREAD, 0, threads - 1);
    b->e.k->thread = thread;
    b->thread = ix_min(thread, ix(used - 1));
    p->is_active = ix_less(thread, ix(used));
    p->slab = ix_variable(pool, is_relay ? VARIABLE_SLAB : VARIABLE_TILE, 0, slabs - 1);
    p->tile = ix_variable(pool, VARIABLE_TILE, 0, tiles - 1);
    p->batch = ix_variable(pool, VARIABLE_BATCH, 1, MAX(items, 2));
    b->e.first_item = ix_variable(pool, VARIABLE_FIRST_ITEM, 0, UINT32_MAX);
}

static int64_t largest_tile(const dispatch_plan *plan)
{
    int64_t points = 0;
    for (const pass *p = plan->passes; p < plan->passes + plan->pass_count; p++)
        points = MAX(points, p->tile->line_points * p->schedule.lines);
    return points;
}

kernel *lower_pass(const route *r, const dispatch_plan *plan, uint32_t which,
                   const shared_room *room)
{
    const flow *f = r->flow;
    arena *memory = f->planner->memory;
    const tile *t = plan->passes[which].tile;
    placement p = {.route = r, .dispatch = plan, .own_count = dispatch_own_lines(f, plan, which)};
    for (uint32_t i = 0; i < t->line_order.count; i++)
        if (!(dispatch_shared_dims(plan) & dim_bit(t->line_order.dims[i])))
            p.own_dims.dims[p.own_dims.count++] = t->line_order.dims[i];

    tile_builder b = {
        .e = {.planner = f->planner,
              .flow = f,
              .k = kernel_create(memory),
              .lines = t->lines,
              .exchanges = ARENA_NEW(memory, exchange *, f->array_count),
              .first_array = dispatch_first(plan),
              .last_array = dispatch_end(plan),
              .detour_ring_items = (int64_t)r->detour_ring_items},
        .tile = t,
        .schedule = &plan->passes[which].schedule,
        .bank_cells = room->banks / widest_cell_words(room, largest_tile(plan)),
        .line_point = line_point,
        .placement = &p,
    };
    declare_variables(&b, &p, which, room->threads);
    emit_tile(&b);
    return b.e.k;
}
