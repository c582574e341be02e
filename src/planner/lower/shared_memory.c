/* Lays exchanges out in shared memory.
 *
 * Shared memory has banks, and word i lies in bank i mod banks. Threads that go to different words
 * of one bank at once must take turns, which a stride that is a power of two brings about. Padding
 * some digits' strides cures that. It is chosen by counting the conflicts of sample accesses, so no
 * pattern of access needs a rule of its own. */
#include "base/util.h"
#include "src/planner/lower/lower.h"

#include <string.h>

enum { MOST_BANKS = 64, SAMPLE_THREADS = 64, SAMPLES_A_SIDE = 2, WORD_BYTES = 4 };

/* Digit 0 is the line. It is the slowest, unless `lines_fastest`; the others keep their order. */
typedef struct layout {
    bool lines_fastest;
    int64_t pads[MAX_DIGITS]; /* added to each digit's stride */
    int64_t strides[MAX_DIGITS], cells;
    uint32_t slowest;   /* of the digits that have more than one value */
    uint32_t conflicts; /* in the samples */
} layout;

/* The positions that the first threads go to, in a few of an exchange's transfers. */
typedef struct samples {
    uint32_t count, threads;
    uint32_t lanes; /* how many threads' cells fill the banks once */
    int32_t digits[2 * SAMPLES_A_SIDE][SAMPLE_THREADS][MAX_DIGITS];
} samples;

/* The digit with `rank` others faster than it. */
static uint32_t digit_at(const layout *l, const exchange *x, uint32_t rank)
{
    if (!l->lines_fastest)
        return x->digit_count - 1 - rank;
    return rank == 0 ? 0 : x->digit_count - rank;
}

static void set_strides(layout *l, const exchange *x)
{
    l->cells = 1;
    for (uint32_t rank = 0; rank < x->digit_count; rank++) {
        uint32_t digit = digit_at(l, x, rank);
        l->strides[digit] = 0;
        if (x->extents[digit] > 1) {
            l->strides[digit] = l->cells + l->pads[digit];
            l->cells = l->strides[digit] * x->extents[digit];
            l->slowest = digit;
        }
    }
}

/* ---- Counting conflicts ---- */

/* From a third and two thirds of the way through, since the first and last are often special. */
static void take_samples(samples *s, const exchange *x, const transfer *moves, uint32_t count,
                         expr thread)
{
    for (uint32_t i = 0; i < MIN(count, SAMPLES_A_SIDE); i++) {
        const transfer *move = &moves[(i + 1) * count / (SAMPLES_A_SIDE + 1)];
        for (uint32_t t = 0; t < s->threads; t++)
            for (uint32_t d = 0; d < x->digit_count; d++)
                s->digits[s->count][t][d] = (int32_t)ix_evaluate(move->digits[d], thread, t);
        s->count++;
    }
}

/* The turns that one group of lanes takes. Those that go to the same cell share one. */
static uint32_t count_turns(const samples *s, uint32_t sample, uint32_t first_thread,
                            const layout *l, uint32_t digit_count)
{
    int64_t last_cell[MOST_BANKS];
    uint32_t turns[MOST_BANKS] = {0}, most = 0;
    for (uint32_t t = first_thread; t < MIN(first_thread + s->lanes, s->threads); t++) {
        int64_t cell = 0;
        for (uint32_t d = 0; d < digit_count; d++)
            cell += s->digits[sample][t][d] * l->strides[d];
        uint64_t bank = (uint64_t)cell % s->lanes;
        if (turns[bank] == 0 || last_cell[bank] != cell)
            turns[bank]++;
        last_cell[bank] = cell;
        most = MAX(most, turns[bank]);
    }
    return most;
}

static uint32_t count_conflicts(const samples *s, const layout *l, uint32_t digit_count)
{
    uint32_t total = 0;
    for (uint32_t sample = 0; sample < s->count; sample++)
        for (uint32_t first = 0; first < s->threads; first += s->lanes)
            total += count_turns(s, sample, first, l, digit_count) - 1;
    return total;
}

/* ---- Choosing a layout ---- */

static void pad_digit(layout *best, uint32_t digit, const exchange *x, const samples *s,
                      int64_t most_cells)
{
    layout tried = *best;
    for (int64_t pad = 0; pad < s->lanes && best->strides[digit] > 1 && best->conflicts; pad++) {
        tried.pads[digit] = pad;
        set_strides(&tried, x);
        if (tried.cells > most_cells)
            return;
        tried.conflicts = count_conflicts(s, &tried, x->digit_count);
        if (tried.conflicts < best->conflicts)
            *best = tried;
    }
}

static bool is_better(const layout *a, const layout *b)
{
    return a->conflicts < b->conflicts || (a->conflicts == b->conflicts && a->cells < b->cells);
}

/* Improves one digit's padding at a time, twice over. */
static layout padded_in_order(layout best, bool from_last, const exchange *x, const samples *s,
                              int64_t most_cells)
{
    for (int sweep = 0; sweep < 2; sweep++)
        for (uint32_t i = 0; i < x->digit_count; i++)
            pad_digit(&best, from_last ? x->digit_count - 1 - i : i, x, s, most_cells);
    return best;
}

/* A small gain from one digit can bar the way to a cure from another, so both orders are tried.
 * Such a cure tends to spread a thread's cells far apart, which costs registers where offsets are
 * short. */
static layout padded(const shared_room *room, layout bare, const exchange *x, const samples *s,
                     int64_t most_cells)
{
    set_strides(&bare, x);
    bare.conflicts = count_conflicts(s, &bare, x->digit_count);
    layout best = padded_in_order(bare, true, x, s, most_cells);
    if (best.conflicts == 0 || room->has_short_offsets)
        return best;
    layout other = padded_in_order(bare, false, x, s, most_cells);
    return is_better(&other, &best) ? other : best;
}

static int64_t bare_cells(const exchange *x)
{
    int64_t cells = 1;
    for (uint32_t i = 0; i < x->digit_count; i++)
        cells *= x->extents[i];
    return cells;
}

static layout choose_layout(const shared_room *room, const exchange *x, const samples *s,
                            int64_t most_cells)
{
    layout best = padded(room, (layout){.lines_fastest = false}, x, s, most_cells);
    bool is_perfect = best.conflicts == 0 && best.cells == bare_cells(x);
    if (is_perfect || x->extents[0] == 1)
        return best;
    layout other = padded(room, (layout){.lines_fastest = true}, x, s, most_cells);
    return is_better(&other, &best) ? other : best;
}

/* Returns the cells that it uses. */
static int64_t arrange_exchange(const shared_room *room, uint32_t cell_words, kernel *k,
                                exchange *x)
{
    samples *taken = ARENA_NEW(k->memory, samples, 1);
    taken->threads = MIN(room->threads, SAMPLE_THREADS);
    taken->lanes = MAX(MIN(room->banks, MOST_BANKS) / cell_words, 1);
    take_samples(taken, x, x->sent, x->sent_count, k->thread);
    take_samples(taken, x, x->received, x->received_count, k->thread);

    /* Padding may add a quarter, but no round. */
    int64_t capacity = room->bytes / WORD_BYTES / cell_words, bare = bare_cells(x);
    ENSURE(k->memory, capacity > 0 && x->sent_count > 0);
    int64_t rounds = (int64_t)divide_up((uint64_t)bare, (uint64_t)capacity);
    layout best =
        choose_layout(room, x, taken, MIN(capacity * rounds, bare + bare / 4 + room->banks));
    memcpy(x->strides, best.strides, sizeof x->strides);

    /* Rounds part between values of the slowest digit, if so much fits. */
    int64_t values = (int64_t)divide_up((uint64_t)x->extents[best.slowest], (uint64_t)rounds);
    x->round_cells = MIN(values * MAX(best.strides[best.slowest], 1), capacity);
    x->rounds = (uint32_t)divide_up((uint64_t)best.cells, (uint64_t)x->round_cells);
    x->planes =
        (uint32_t)MIN(exchange_parts(x, room->value_words, cell_words), capacity / x->round_cells);
    return x->planes * x->round_cells;
}

uint32_t widest_cell_words(const shared_room *room, int64_t values)
{
    uint32_t words = room->most_cell_words;
    while (words > 1 && (room->value_words % words || values * WORD_BYTES * words > room->bytes))
        words /= 2;
    return words;
}

static uint32_t choose_cell_words(const shared_room *room, const kernel *k)
{
    int64_t largest = 0;
    for (uint32_t i = 0; i < k->section_count; i++)
        if (exchange_is_live(k->sections[i].exchange))
            largest = MAX(largest, bare_cells(k->sections[i].exchange));
    return widest_cell_words(room, largest);
}

shared_array arrange_shared_memory(kernel *const *kernels, uint32_t count, const shared_room *room)
{
    shared_array made = {.cell_words = room->most_cell_words};
    for (uint32_t i = 0; i < count; i++)
        made.cell_words = MIN(made.cell_words, choose_cell_words(room, kernels[i]));
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < kernels[i]->section_count; j++) {
            exchange *x = kernels[i]->sections[j].exchange;
            int64_t cells =
                exchange_is_live(x) ? arrange_exchange(room, made.cell_words, kernels[i], x) : 0;
            made.cells = MAX(made.cells, (uint32_t)cells);
        }
    }
    ENSURE(kernels[0]->memory, made.cells * made.cell_words * WORD_BYTES <= room->bytes);
    return made;
}
