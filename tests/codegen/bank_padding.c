/* The exchange after a first Stockham stage, where thread t sends elements r t + leg and receives
 * t + leg n / r. Unpadded, a radix r that is a power of two makes r threads meet in one bank. */
#include "src/planner/basis.h"
#include "src/planner/lower/lower.h"
#include "src/planner/schedule/search.h"
#include "tests/support/devices.h"
#include "tests/support/random.h"
#include "tests/transform/helpers.h"

enum { SEEDS = 400 };

typedef struct pattern {
    int64_t lines, width, radix; /* width: threads to a line */
    shared_room room;
} pattern;

typedef struct outcome {
    pattern given;
    uint32_t turns, bare_turns; /* the worst of any access */
} outcome;

static exchange *build_exchange(kernel *k, const pattern *p)
{
    exchange *x = exchange_create(k, (int64_t[]){p->lines, p->width, p->radix}, 3);
    k->thread = ix_variable(&k->indices, "thread", 0, p->room.threads - 1);
    expr line = ix_div(k->thread, p->width), column = ix_mod(k->thread, p->width);
    for (int64_t leg = 0; leg < p->radix; leg++) {
        expr digits[] = {line, column, ix(leg)};
        exchange_send(k, x, (transfer){.moved = value_zero(k), .digits = digits, .guard = ix(1)});
    }
    for (int64_t leg = 0; leg < p->radix; leg++) {
        expr index = ix_plus(column, leg * p->width);
        exchange_receive(k, x, (expr[]){line, ix_div(index, p->radix), ix_mod(index, p->radix)},
                         ix(1), ix(1));
    }
    kernel_exchange(k, x);
    return x;
}

static int64_t cell_of(const pattern *p, const int64_t *strides, int64_t line, int64_t element)
{
    return line * strides[0] + element / p->radix * strides[1] + element % p->radix * strides[2];
}

/* The most threads of one group of lanes that meet in a bank, over all threads and legs. */
static uint32_t worst_turns(const pattern *p, const int64_t *strides, uint32_t cell_words)
{
    uint32_t lanes = p->room.banks / cell_words, worst = 0;
    for (int64_t access = 0; access < 2 * p->radix; access++) {
        int64_t leg = access % p->radix;
        uint32_t met[64];
        for (uint32_t t = 0; t < p->room.threads; t++) {
            if (t % lanes == 0)
                memset(met, 0, sizeof met);
            int64_t column = t % p->width;
            int64_t element = access < p->radix ? column * p->radix + leg : column + leg * p->width;
            int64_t bank = cell_of(p, strides, t / p->width, element) % lanes;
            met[bank]++;
            worst = MAX(worst, met[bank]);
        }
    }
    return worst;
}

static void assert_cells_are_apart(arena *memory, const pattern *p, const exchange *x)
{
    int64_t reach = x->rounds * x->round_cells;
    bool *taken = ARENA_NEW(memory, bool, reach);
    for (int64_t line = 0; line < p->lines; line++) {
        for (int64_t element = 0; element < p->width * p->radix; element++) {
            int64_t cell = cell_of(p, x->strides, line, element);
            assert_in_range(cell, 0, reach - 1);
            assert_false(taken[cell]);
            taken[cell] = true;
        }
    }
}

static void arrange(arena *memory, void *argument)
{
    outcome *result = argument;
    const pattern *p = &result->given;
    kernel *k = kernel_create(memory);
    exchange *x = build_exchange(k, p);
    shared_array made = arrange_shared_memory(&k, 1, &p->room);
    assert_in_range(made.cells * made.cell_words * 4, 1, p->room.bytes);
    assert_in_range(x->planes * x->round_cells, 1, made.cells);
    assert_int_equal(p->room.value_words % made.cell_words, 0);
    assert_cells_are_apart(memory, p, x);

    const int64_t packed[] = {p->width * p->radix, p->radix, 1};
    result->turns = worst_turns(p, x->strides, made.cell_words);
    result->bare_turns = worst_turns(p, packed, made.cell_words);
}

static outcome outcome_of(pattern given)
{
    given.room.threads = (uint32_t)(given.lines * given.width);
    outcome result = {.given = given};
    arena memory = {0};
    assert_ok(arena_run(&memory, arrange, &result, &error));
    arena_free(&memory);
    return result;
}

static shared_room random_room(rng *source, uint32_t bytes)
{
    static const uint32_t words[] = {1, 2, 4, 5, 8};
    return (shared_room){.bytes = bytes,
                         .banks = one_in(source, 4) ? 16 : 32,
                         .value_words = words[random_between(source, 0, COUNT_OF(words) - 1)],
                         .most_cell_words = 1U << random_between(source, 0, 2)};
}

TEST(any_exchange_fits_its_room_with_a_cell_for_each_element)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        rng source = {seed};
        pattern given = {.lines = (int64_t)random_between(&source, 1, 8)};
        given.width = (int64_t)random_between(&source, 2, 100);
        given.radix = (int64_t)random_between(&source, 2, 32);
        given.room = random_room(&source, (uint32_t)random_between(&source, 256, 32768));
        outcome_of(given);
    }
}

TEST(padding_leaves_powers_of_two_at_most_two_turns)
{
    uint32_t worst_bare = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        rng source = {seed};
        pattern given = {.lines = 1 << random_between(&source, 0, 2)};
        given.width = 16 << random_between(&source, 0, 4);
        given.radix = 4 << random_between(&source, 0, 3);
        given.room = random_room(&source, 1 << 20);
        outcome result = outcome_of(given);
        if (result.turns > 2)
            fail_msg("seed %d: %u turns, and %u with no padding", (int)seed, result.turns,
                     result.bare_turns);
        worst_bare = MAX(worst_bare, result.bare_turns);
    }
    assert_int_equal(worst_bare, 32);
}

TEST(the_commonest_exchange_has_no_conflict)
{
    shared_room room = {.bytes = 4096, .banks = 32, .value_words = 2, .most_cell_words = 4};
    outcome result = outcome_of((pattern){.lines = 1, .width = 16, .radix = 16, .room = room});
    assert_int_equal(result.bare_turns, 16);
    assert_int_equal(result.turns, 1);
}

/* ---- The exchanges of whole kernels ---- */

static void assert_no_conflict(const kernel *k, const exchange *x, const transfer *move,
                               uint32_t threads, uint32_t lanes)
{
    uint64_t banks_taken = 0;
    for (uint32_t t = 0; t < threads; t++) {
        int64_t cell = 0;
        for (uint32_t d = 0; d < x->digit_count; d++)
            cell += ix_evaluate(move->digits[d], k->thread, t) * x->strides[d];
        if (t % lanes == 0)
            banks_taken = 0;
        assert_false(banks_taken >> cell % lanes & 1);
        banks_taken |= UINT64_C(1) << cell % lanes;
    }
}

/* `argument` is a trial's line and a plan's description. */
static void check_last_dispatch(arena *memory, void *argument)
{
    const char *const *given = argument;
    trial test = trial_of(given[0]);
    problem problems[2];
    uint32_t count;
    assert_ok(problems_from_config(&test.config, H100_LIMITS.features, problems, &count, &error));
    planner *planner = planner_create(memory, problems, count, 0, &H100_LIMITS);
    planner->tables = ARENA_NEW(memory, table_set, 1);
    route r = route_described(planner, given[1]);
    route_place(&r);

    const dispatch_plan *last = &r.dispatches[r.dispatch_count - 1];
    const schedule *own = &last->passes[0].schedule;
    shared_room room = {.bytes = own->shared_bytes,
                        .banks = 32,
                        .threads = own->lines * own->line_threads,
                        .value_words = planner->type->words,
                        .most_cell_words = 4};
    kernel *k = lower_pass(&r, last, 0, &room);
    uint32_t lanes = room.banks / arrange_shared_memory(&k, 1, &room).cell_words;
    assert_true(exchange_is_live(k->sections[0].exchange));
    for (const section *part = k->sections; part < k->sections + k->section_count; part++) {
        const exchange *x = part->exchange;
        for (uint32_t i = 0; exchange_is_live(x) && i < x->sent_count; i++)
            assert_no_conflict(k, x, &x->sent[i], room.threads, lanes);
        for (uint32_t i = 0; x && i < x->received_count; i++)
            assert_no_conflict(k, x, &x->received[i], room.threads, lanes);
    }
}

TEST(long_rows_and_narrow_columns_of_powers_of_two_have_no_conflict)
{
    static const char *plans[][2] = {
        {"shape=4096 batch=9", "radices=16x16x16 lines=1 line_threads=256 shared=18560"},
        {"shape=1024 batch=9", "radices=8x8x4x4 lines=1 line_threads=128 shared=4736"},
        {"shape=1024 batch=9", "radices=8x8x4x4 lines=1 line_threads=128 shared=9344"},
        {"shape=1024 batch=9 precision=f64", "radices=16x8x8 lines=1 line_threads=64 shared=4736"},
        {"shape=256x256x256 batch=4",
         "32x8 256: radices=16x16/32 lines=1 line_threads=256 shared=18560 | "
         "radices=8/16x16 lines=8 line_threads=64 shared=36992"},
    };
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        arena memory = {0};
        assert_ok(arena_run(&memory, check_last_dispatch, plans[i], &error));
        arena_free(&memory);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_exchange_fits_its_room_with_a_cell_for_each_element),
        cmocka_unit_test(padding_leaves_powers_of_two_at_most_two_turns),
        cmocka_unit_test(the_commonest_exchange_has_no_conflict),
        cmocka_unit_test(long_rows_and_narrow_columns_of_powers_of_two_have_no_conflict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
