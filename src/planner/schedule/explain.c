#include "src/planner/flow/ops.h"
#include "src/planner/schedule/route.h"
#include "src/problem/direction.h"

static void separate(text *out, const char *word)
{
    text_printf(out, "%s%s", out->length ? ", " : "", word);
}

/* A read chain starts at the step, but the data come from its other end. */
static void describe_reads(text *out, const op *chain)
{
    if (!chain->class)
        return;
    describe_reads(out, chain->next);
    if (chain->class->name)
        separate(out, chain->class->name);
}

static void describe_writes(text *out, const op *chain)
{
    for (; chain->class; chain = chain->next)
        if (chain->class->name)
            separate(out, chain->class->name);
}

const char *describe_chain(arena *memory, const op *chain, bool is_read)
{
    text out = {.memory = memory};
    (is_read ? describe_reads : describe_writes)(&out, chain);
    return out.chars ? out.chars : "";
}

static void describe_step(text *out, const step *s, const radices *stages)
{
    describe_reads(out, s->read);
    if (s->dim == DIM_NONE) {
        separate(out, "copy");
    } else {
        separate(out, "DFT");
        text_printf(out, " of %lld on axis %u", (long long)step_length(s), s->shape.axes[s->dim]);
        for (uint32_t i = 0; stages->count > 1 && i < stages->count; i++)
            text_printf(out, "%s%u", i ? "x" : " as ", stages->of[i]);
    }
    describe_writes(out, s->write);
}

const char *describe_pass(const flow *f, const pass *p)
{
    text out = {.memory = f->planner->memory};
    for (uint32_t i = p->tile->first; i < p->tile->end; i++)
        describe_step(&out, &f->steps[i], &p->schedule.stages[i - p->tile->first]);
    return out.chars;
}

static const char *home_name(const array *a)
{
    if (a->strides[DIM_RING_SLAB])
        return "ring";
    if (a->home == SLOT_SCRATCH)
        return "scratch";
    if (a->edge.is_apart)
        return a->home == SLOT_INPUT ? "input and its edge" : "output and its edge";
    return a->home == SLOT_INPUT ? "input" : "output";
}

static const char *access_pattern_name(const access_pattern *way, bool staged)
{
    return way->across ? "columns" : staged ? "staged rows" : "rows";
}

static void explain_pass(text *out, const flow *f, const pass *p)
{
    const tile *t = p->tile;
    const schedule *s = &p->schedule;
    text_printf(out, "    pass: %s\n", describe_pass(f, p));
    text_printf(out,
                "      from %s in %s to %s in %s; tiles of %u x %lld points, %u threads, "
                "shared memory up to %u bytes\n",
                home_name(&f->arrays[t->first]), access_pattern_name(&t->load, s->staged_load),
                home_name(&f->arrays[t->end]), access_pattern_name(&t->store, s->staged_store),
                s->lines, (long long)t->line_points, s->lines * s->line_threads, s->shared_bytes);
}

void explain_route(text *out, const route *r)
{
    const planner *planner = r->flow->planner;
    text_printf(out, "%s, executed in %s, of shape ",
                names_of_direction(planner->task->direction).word, planner->type->name);
    for (uint32_t axis = 0; axis < planner->task->rank; axis++)
        text_printf(out, "%s%llu", axis ? "x" : "", (unsigned long long)planner->task->shape[axis]);
    text_printf(out, ": %llu bytes of scratch, %llu items a chunk\n",
                (unsigned long long)r->scratch_bytes, (unsigned long long)r->chunk_items);
    if (r->flow->algorithms.chars)
        text_printf(out, "%s", r->flow->algorithms.chars);
    for (uint32_t i = 0; i < r->dispatch_count; i++) {
        const dispatch_plan *plan = &r->dispatches[i];
        text_printf(out, "  dispatch %u", i);
        if (plan->pass_count > 1)
            text_printf(out, ", a relay over slabs of %lld bytes", (long long)plan->slab_bytes);
        tile_order order = dispatch_tile_order(r, plan);
        if (order.is_backwards)
            text_printf(out, ", backwards");
        if (order.interleaved_run > 0)
            text_printf(out, ", with the items interleaved");
        text_printf(out, "\n");
        for (uint32_t j = 0; j < plan->pass_count; j++)
            explain_pass(out, r->flow, &plan->passes[j]);
    }
}
