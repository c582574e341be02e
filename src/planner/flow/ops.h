/* The classes of op, and how a chain of them becomes part of a kernel. */
#ifndef SPIRFFT_PLANNER_OPS_H
#define SPIRFFT_PLANNER_OPS_H

#include "src/planner/flow/emitter.h"

/* Most ops work in both directions, and give `move`, `multiply` or both. Those see the element as
 * the step does. An op that reads or writes several elements gives `read` or `write` instead. */
typedef struct op_class {
    const char *name;
    point (*move)(emitter *e, const op *self, point at);
    value (*multiply)(emitter *e, const op *self, const point *at, value v);
    value (*read)(emitter *e, const op *self, point at);
    void (*write)(emitter *e, const op *self, point at, value v);

    bool calls_hook;
    bool reads_long_table; /* with an entry for each element of an item, the same for all items */
    bool moves;            /* elements along its dim */
    bool linear;           /* and only as its digits' weights say */
    bool reflects;         /* or as they say, from both ends of the dim at once */
    float adds, multiplies, lookups, accesses; /* for each element; 0 accesses means 1 */
} op_class;

value chain_read(emitter *e, const op *chain, point at);
void chain_write(emitter *e, const op *chain, point at, value v);

/* The dims along which a chain moves elements. */
dim_set chain_moves(const op *chain);

/* Whether any op of steps [first, end) passes the test. */
typedef bool op_test(const op_class *class);
bool steps_have(const flow *f, uint32_t first, uint32_t end, op_test *test);

/* How far a step along `which` goes in the chain's array, and whether it always goes that far. */
typedef struct chain_stride {
    int64_t bytes;
    bool linear, reflected;
} chain_stride;
chain_stride chain_follow(const flow *f, const op *chain, dim which);

/* The index along `dim` is the sum of the `digits`. */
extern const op_class OP_JOIN;
/* The elements in the `gap` are zero, and not in the array. */
extern const op_class OP_GAP;
/* The array has unused room for that gap. */
extern const op_class OP_REOPEN;
/* i -> length - 1 - i */
extern const op_class OP_REVERSE;
extern const op_class OP_CONJUGATE;
/* Exchanges the two parts. Between two of these a forward DFT is an inverse one, as it is between
 * two conjugations; but those would leave -0 wherever a sum cancels exactly. */
extern const op_class OP_SWAP;
/* Times `factor`. */
extern const op_class OP_SCALE;
/* Times entry i of `table`, a table of roots that may be too long to store. */
extern const op_class OP_ROOT;

value value_swap(kernel *k, value v);

/* Adds a gap op to the read or write chain, and changes the extent to match. */
void read_with_gap(flow *f, dim along, int64_t start, int64_t length);
void write_with_gap(flow *f, dim along, int64_t start, int64_t length);

static inline digit_sum one_digit(dim which, int64_t weight)
{
    return (digit_sum){.count = 1, .dims = {which}, .weights = {weight}};
}

expr digit_sum_at(const digit_sum *digits, const point *at);

static inline point point_at(point at, dim along, expr index)
{
    at.at[along] = index;
    return at;
}

static inline point point_if(point at, expr condition)
{
    at.guard = ix_and(at.guard, condition);
    return at;
}

#endif
