#include "src/planner/flow/ops.h"

value chain_read(emitter *e, const op *chain, point at)
{
    const op_class *class = chain->class;
    if (ix_is(at.guard, 0))
        return value_zero(e->k);
    if (!class)
        return array_read(e, chain->array, &at);
    if (class->read)
        return class->read(e, chain, at);
    value v = chain_read(e, chain->next, class->move ? class->move(e, chain, at) : at);
    return class->multiply ? class->multiply(e, chain, &at, v) : v;
}

void chain_write(emitter *e, const op *chain, point at, value v)
{
    const op_class *class = chain->class;
    if (ix_is(at.guard, 0))
        return;
    if (!class)
        array_write(e, chain->array, &at, v);
    else if (class->write)
        class->write(e, chain, at, v);
    else
        chain_write(e, chain->next, class->move ? class->move(e, chain, at) : at,
                    class->multiply ? class->multiply(e, chain, &at, v) : v);
}

dim_set chain_moves(const op *chain)
{
    dim_set moved = 0;
    for (; chain->class; chain = chain->next)
        moved |= chain->class->moves ? dim_bit(chain->dim) : 0;
    return moved;
}

static bool chain_has(const op *chain, op_test *test)
{
    while (chain->class && !test(chain->class))
        chain = chain->next;
    return chain->class != NULL;
}

bool steps_have(const flow *f, uint32_t first, uint32_t end, op_test *test)
{
    for (uint32_t i = first; i < end; i++)
        if (chain_has(f->steps[i].read, test) || chain_has(f->steps[i].write, test))
            return true;
    return false;
}

chain_stride chain_follow(const flow *f, const op *chain, dim which)
{
    chain_stride stride = {.bytes = 1, .linear = true};
    for (; chain->class; chain = chain->next) {
        if (!chain->class->moves)
            continue;
        for (uint32_t i = 0; i < chain->digits.count; i++) {
            if (chain->digits.dims[i] == which) {
                stride.bytes *= chain->digits.weights[i];
                which = chain->dim;
                break;
            }
        }
        if (which == chain->dim) {
            stride.linear &= chain->class->linear || chain->class->reflects;
            stride.reflected |= chain->class->reflects;
        }
    }
    stride.bytes *= f->arrays[chain->array].strides[which];
    return stride;
}

expr digit_sum_at(const digit_sum *digits, const point *at)
{
    expr index = ix(0);
    for (uint32_t i = 0; i < digits->count; i++)
        index = ix_add(index, ix_times(at->at[digits->dims[i]], digits->weights[i]));
    return ix_recombine(index);
}

static point move_join(emitter *e, const op *self, point at)
{
    (void)e;
    return point_at(at, self->dim, digit_sum_at(&self->digits, &at));
}

const op_class OP_JOIN = {.move = move_join, .moves = true, .linear = true};

static point move_gap(emitter *e, const op *self, point at)
{
    (void)e;
    expr i = at.at[self->dim], before = ix_less(i, ix(self->gap.start));
    int64_t end = self->gap.start + self->gap.length;
    if (end == self->gap.n)
        return point_if(at, before);
    at = point_if(at, ix_or(before, ix_not(ix_less(i, ix(end)))));
    return point_at(at, self->dim, ix_select(before, i, ix_plus(i, -self->gap.length)));
}

const op_class OP_GAP = {"gap", .move = move_gap, .moves = true};

static point move_reopen(emitter *e, const op *self, point at)
{
    (void)e;
    expr i = at.at[self->dim];
    if (self->gap.start + self->gap.length == self->gap.n)
        return at;
    return point_at(at, self->dim,
                    ix_select(ix_less(i, ix(self->gap.start)), i, ix_plus(i, self->gap.length)));
}

const op_class OP_REOPEN = {.move = move_reopen, .moves = true};

void read_with_gap(flow *f, dim along, int64_t start, int64_t length)
{
    if (length == 0)
        return;
    int64_t n = f->shape.extents[along] + length;
    flow_read(f, (op){&OP_GAP, .dim = along, .gap = {.n = n, .start = start, .length = length}});
    f->shape.extents[along] = n;
}

void write_with_gap(flow *f, dim along, int64_t start, int64_t length)
{
    if (length == 0)
        return;
    int64_t n = f->shape.extents[along];
    flow_write(f, (op){&OP_GAP, .dim = along, .gap = {.n = n, .start = start, .length = length}});
    f->shape.extents[along] = n - length;
}

static point move_reverse(emitter *e, const op *self, point at)
{
    (void)e;
    return point_at(at, self->dim, ix_sub(ix(self->length - 1), at.at[self->dim]));
}

const op_class OP_REVERSE = {"reverse", .move = move_reverse, .moves = true};

static value multiply_conjugate(emitter *e, const op *self, const point *at, value v)
{
    (void)self, (void)at;
    return value_conj(e->k, v);
}

const op_class OP_CONJUGATE = {.multiply = multiply_conjugate};

value value_swap(kernel *k, value v)
{
    return value_pack(k, value_rot(k, v), v);
}

static value multiply_swap(emitter *e, const op *self, const point *at, value v)
{
    (void)self, (void)at;
    return value_swap(e->k, v);
}

const op_class OP_SWAP = {.multiply = multiply_swap};

static value multiply_scale(emitter *e, const op *self, const point *at, value v)
{
    (void)at;
    return value_scaled(e->k, v, self->factor);
}

const op_class OP_SCALE = {"scale", .multiply = multiply_scale, .multiplies = 0.5F};

static value multiply_root(emitter *e, const op *self, const point *at, value v)
{
    return value_mul(e->k, v, emit_root(e, self->table, at->at[self->dim]));
}

const op_class OP_ROOT = {"roots", .multiply = multiply_root, .multiplies = 1, .lookups = 1};
