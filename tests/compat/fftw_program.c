/* An ordinary FFTW program, linked once with FFTW and once with spirfft. It calls every planner
 * and records all of its memory after each transform, so stray writes show as well. */
#include "tests/compat/record.h"

#include <fftw3.h>
#include <stdbool.h>
#include <string.h>

#ifdef SINGLE
#define X(name) fftwf_##name
#define TOLERANCE 1e-6
typedef float real;
#else
#define X(name) fftw_##name
#define TOLERANCE 2e-15
typedef double real;
#endif

typedef X(plan) plan_handle;
typedef X(complex) complex_pair;
typedef X(iodim) iodim;
typedef X(iodim64) iodim64;
typedef X(r2r_kind) r2r_kind;

#define C(pointer) ((complex_pair *)(pointer))
#define INTS(...) ((int[]){__VA_ARGS__})
#define DIMS(...)                                                                                  \
    sizeof((iodim[]){__VA_ARGS__}) / sizeof(iodim), (iodim[])                                      \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define DIMS64(...)                                                                                \
    sizeof((iodim64[]){__VA_ARGS__}) / sizeof(iodim64), (iodim64[])                                \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define KINDS(...) ((r2r_kind[]){__VA_ARGS__})
#define NONE 0, NULL

enum { ROOM = 4096, QUICK = FFTW_ESTIMATE, KEEP = FFTW_ESTIMATE | FFTW_PRESERVE_INPUT };

/* Four arrays, each with as much room before it as after, for negative strides. */
static real memory[8 * ROOM] __attribute__((aligned(64)));
static real *const a = memory + ROOM;
static real *const b = memory + 3 * ROOM;
static real *const c = memory + 5 * ROOM;
static real *const d = memory + 7 * ROOM;
static uint64_t seed = sizeof(real);

static plan_handle begin(const char *name, plan_handle plan)
{
    if (!plan)
        give_up(name, "no plan");
    for (size_t i = 0; i < 8 * ROOM; i++)
        memory[i] = (real)next_uniform(&seed);
    return plan;
}

static void finish(const char *name, plan_handle plan)
{
    static double values[8 * ROOM];
    for (size_t i = 0; i < 8 * ROOM; i++)
        values[i] = memory[i];
    write_record(name, "memory", TOLERANCE, values, 8 * ROOM);
    X(destroy_plan)(plan);
}

static void check(const char *name, plan_handle plan)
{
    X(execute)(begin(name, plan));
    finish(name, plan);
}

/* FFTW may destroy the input of a multi-dimensional C2R, which is `a`. */
static void check_destructive(const char *name, plan_handle plan)
{
    X(execute)(begin(name, plan));
    memset(a - ROOM, 0, 2 * ROOM * sizeof(real));
    finish(name, plan);
}

/* C2R in place leaves the padding of each row undefined. */
static void check_padded(const char *name, plan_handle plan, int rows, int length, int room)
{
    X(execute)(begin(name, plan));
    for (int row = 0; row < rows; row++)
        memset(a + row * room + length, 0, (size_t)(room - length) * sizeof(real));
    finish(name, plan);
}

static void basic(void)
{
    check("dft 1d", X(plan_dft_1d)(60, C(a), C(b), FFTW_FORWARD, FFTW_MEASURE));
    check("dft 1d prime", X(plan_dft_1d)(101, C(a), C(a), FFTW_BACKWARD, QUICK));
    check("dft 2d", X(plan_dft_2d)(3, 4, C(a), C(a), FFTW_FORWARD, QUICK));
    check("dft 3d", X(plan_dft_3d)(2, 1, 5, C(a), C(b), FFTW_BACKWARD, QUICK));
    check("dft rank 0", X(plan_dft)(0, NULL, C(a), C(b), FFTW_FORWARD, QUICK));
    check("dft rank 9",
          X(plan_dft)(9, INTS(2, 2, 2, 2, 2, 2, 2, 2, 3), C(a), C(b), FFTW_BACKWARD, QUICK));
    check("r2c 1d", X(plan_dft_r2c_1d)(15, a, C(b), QUICK));
    check("r2c 2d in place", X(plan_dft_r2c_2d)(3, 4, a, C(a), QUICK));
    check("r2c 3d, last length 1", X(plan_dft_r2c_3d)(2, 3, 1, a, C(b), QUICK));
    check("r2c rank 0", X(plan_dft_r2c)(0, NULL, a, C(b), QUICK));
    check("r2c rank 9", X(plan_dft_r2c)(9, INTS(2, 2, 2, 2, 2, 2, 2, 2, 3), a, C(b), QUICK));
    check("c2r 1d", X(plan_dft_c2r_1d)(16, C(a), b, KEEP));
    check_padded("c2r 2d in place", X(plan_dft_c2r_2d)(3, 5, C(a), a, QUICK), 3, 5, 6);
    check_destructive("c2r 3d", X(plan_dft_c2r_3d)(2, 3, 4, C(a), b, QUICK));
    check_destructive("c2r rank 9",
                      X(plan_dft_c2r)(9, INTS(2, 2, 2, 2, 2, 2, 2, 2, 3), C(a), b, QUICK));
}

static void real_to_real(void)
{
    for (r2r_kind kind = FFTW_R2HC; kind <= FFTW_RODFT11; kind++) {
        char name[32];
        snprintf(name, sizeof name, "r2r kind %d", (int)kind);
        check(name, X(plan_r2r_1d)(6, a, b, kind, KEEP));
    }
    check("r2r of one value", X(plan_r2r_2d)(1, 1, a, b, FFTW_REDFT10, FFTW_DHT, QUICK));
    check("r2r half-complex 2d", X(plan_r2r_2d)(5, 3, a, a, FFTW_R2HC, FFTW_HC2R, QUICK));
    check("r2r mixed", X(plan_r2r_3d)(2, 5, 3, a, b, FFTW_RODFT10, FFTW_DHT, FFTW_REDFT01, KEEP));
    check("r2r rank 0", X(plan_r2r)(0, NULL, a, b, NULL, QUICK));
}

static void many(void)
{
    check("many columns",
          X(plan_many_dft)(1, INTS(4), 3, C(a), NULL, 3, 1, C(b), NULL, 1, 4, FFTW_FORWARD, QUICK));
    check("many embedded", X(plan_many_dft)(2, INTS(3, 4), 2, C(a), INTS(4, 6), 2, 50, C(b),
                                            INTS(3, 5), 3, 1, FFTW_FORWARD, QUICK));
    check("many of none",
          X(plan_many_dft)(1, INTS(4), 0, C(a), NULL, 1, 4, C(b), NULL, 1, 4, FFTW_FORWARD, QUICK));
    check("many overlapping frames",
          X(plan_many_dft_r2c)(1, INTS(6), 5, a, NULL, 1, 2, C(b), NULL, 1, 4, QUICK));
    check("many r2c in place",
          X(plan_many_dft_r2c)(1, INTS(6), 3, a, NULL, 1, 8, C(a), NULL, 1, 4, QUICK));
    check("many r2c in place, columns",
          X(plan_many_dft_r2c)(1, INTS(6), 3, a, NULL, 3, 1, C(a), NULL, 3, 1, QUICK));
    check("many c2r into padded rows",
          X(plan_many_dft_c2r)(1, INTS(6), 3, C(a), NULL, 1, 4, b, NULL, 1, 8, KEEP));
    check("many r2r", X(plan_many_r2r)(1, INTS(5), 3, a, NULL, 3, 1, a, NULL, 3, 1,
                                       KINDS(FFTW_REDFT11), QUICK));
}

static void guru(void)
{
    check("guru reversed",
          X(plan_guru_dft)(DIMS({4, -1, 2}), DIMS({3, 4, -9}), C(a), C(b), FFTW_FORWARD, QUICK));
    check("guru shared input", X(plan_guru64_dft)(DIMS64({4, 1, 1}), DIMS64({3, 0, 4}), C(a), C(b),
                                                  FFTW_FORWARD, QUICK));
    check("guru two loops", X(plan_guru_dft)(DIMS({4, 2, 6}), DIMS({2, 1, 3}, {3, 8, 1}), C(a),
                                             C(b), FFTW_BACKWARD, QUICK));
    check("guru transposing in place",
          X(plan_guru_dft)(DIMS({4, 1, 3}), DIMS({3, 4, 1}), C(a), C(a), FFTW_FORWARD, QUICK));
    check("guru transpose alone",
          X(plan_guru_r2r)(NONE, DIMS({5, 7, 1}, {7, 1, 5}), a, a, NULL, QUICK));
    check("guru nine loops",
          X(plan_guru64_r2r)(DIMS64({2, 1, 512}),
                             DIMS64({2, 2, 256}, {2, 4, 128}, {2, 8, 64}, {2, 16, 32}, {2, 32, 16},
                                    {2, 64, 8}, {2, 128, 4}, {2, 256, 2}, {2, 512, 1}),
                             a, b, KINDS(FFTW_RODFT01), QUICK));
    check("guru r2c", X(plan_guru_dft_r2c)(DIMS({3, 1, 1}, {4, 3, 3}), NONE, a, C(b), QUICK));
    check("guru64 r2c",
          X(plan_guru64_dft_r2c)(DIMS64({6, -2, -1}), DIMS64({5, 13, 5}), a, C(b), QUICK));
    check("guru c2r", X(plan_guru_dft_c2r)(DIMS({6, 2, -1}), DIMS({3, 9, 7}), C(a), b, KEEP));
    check("guru64 c2r rank 0", X(plan_guru64_dft_c2r)(NONE, DIMS64({3, 1, 2}), C(a), b, KEEP));
}

static void split(void)
{
    check("split", X(plan_guru_split_dft)(DIMS({4, 1, 1}), DIMS({3, 4, 4}), a, b, c, d, QUICK));
    check(
        "split, swapped and interleaved",
        X(plan_guru64_split_dft)(DIMS64({4, 2, 2}), DIMS64({3, 8, 8}), a + 1, a, a + 1, a, QUICK));
    check("split r2c", X(plan_guru_split_dft_r2c)(DIMS({6, 1, 1}), NONE, a, b, c, QUICK));
    check("split64 r2c", X(plan_guru64_split_dft_r2c)(DIMS64({6, 2, 3}), NONE, a, c, b, QUICK));
    check("split c2r", X(plan_guru_split_dft_c2r)(DIMS({6, 1, 1}), NONE, a, b, c, KEEP));
    check("split64 c2r", X(plan_guru64_split_dft_c2r)(DIMS64({6, -1, 2}), NONE, b, a, c, KEEP));
}

static void new_arrays(void)
{
    plan_handle plan = begin("new dft", X(plan_dft_1d)(60, C(a), C(b), FFTW_FORWARD, QUICK));
    X(execute_dft)(plan, C(c), C(d));
    finish("new dft", plan);
    plan = begin("new r2c", X(plan_dft_r2c_1d)(6, a, C(b), QUICK | FFTW_UNALIGNED));
    X(execute_dft_r2c)(plan, c + 1, C(d + 1));
    finish("new r2c", plan);
    plan = begin("new c2r", X(plan_dft_c2r_1d)(6, C(a), b, KEEP));
    X(execute_dft_c2r)(plan, C(c), d);
    finish("new c2r", plan);
    plan = begin("new r2r", X(plan_r2r_1d)(6, NULL, NULL, FFTW_DHT, QUICK));
    X(execute_r2r)(plan, c, c);
    finish("new r2r", plan);

    plan = begin("new split",
                 X(plan_guru_split_dft)(DIMS({4, 1, 1}), DIMS({3, 4, 4}), a, b, c, d, QUICK));
    X(execute_split_dft)(plan, c, d, a, b);
    finish("new split", plan);
    plan =
        begin("new split r2c", X(plan_guru_split_dft_r2c)(DIMS({6, 1, 1}), NONE, a, b, c, QUICK));
    X(execute_split_dft_r2c)(plan, b, c, d);
    finish("new split r2c", plan);
    plan = begin("new split c2r", X(plan_guru_split_dft_c2r)(DIMS({6, 1, 1}), NONE, a, b, c, KEEP));
    X(execute_split_dft_c2r)(plan, b, c, d);
    finish("new split c2r", plan);
}

enum { MAX_AXES = 4 };

static int below(int limit)
{
    return (int)((next_uniform(&seed) + 0.5) * limit);
}

/* Nests the axes in any order, half the time with holes and reversals. */
static void random_strides(int count, const int *lengths, bool may_reverse, int *strides)
{
    int order[MAX_AXES] = {0, 1, 2, 3};
    int stride = 1;
    int odd = below(2);
    for (int left = count; left > 0; left--) {
        int pick = below(left);
        int i = order[pick];
        order[pick] = order[left - 1];
        stride += odd * below(2);
        strides[i] = odd && may_reverse && below(2) ? -stride : stride;
        stride *= lengths[i];
    }
}

static plan_handle random_plan(void)
{
    enum { C2C, R2C, C2R, R2R };
    int type = below(4);
    int count = 1 + below(MAX_AXES);
    int loops = below(count);
    int lengths[2][MAX_AXES];
    r2r_kind kinds[MAX_AXES];
    iodim dims[MAX_AXES];
    for (int i = 0; i < count; i++) {
        lengths[0][i] = lengths[1][i] = dims[i].n = 1 + below(5);
        kinds[i] = (r2r_kind)below(FFTW_RODFT11 + 1);
        if (kinds[i] == FFTW_REDFT00 && dims[i].n == 1)
            kinds[i] = FFTW_RODFT00;
    }
    if (type == R2C || type == C2R)
        lengths[type == R2C][count - 1] = dims[count - 1].n / 2 + 1;
    int strides[2][MAX_AXES];
    /* FFTW's planner recurses without end on some reversed problems with more axes. */
    random_strides(count, lengths[0], count <= 2, strides[0]);
    random_strides(count, lengths[1], count <= 2, strides[1]);
    bool in_place = (type == C2C || type == R2R) && below(2);
    for (int i = 0; i < count; i++)
        dims[i] = (iodim){dims[i].n, strides[0][i], strides[!in_place][i]};

    real *in = in_place ? b : a;
    int rank = count - loops;
    if (type == C2C)
        return X(plan_guru_dft)(rank, dims + loops, loops, dims, C(in), C(b), 2 * below(2) - 1,
                                QUICK);
    if (type == R2C)
        return X(plan_guru_dft_r2c)(rank, dims + loops, loops, dims, in, C(b), QUICK);
    if (type == C2R)
        return X(plan_guru_dft_c2r)(rank, dims + loops, loops, dims, C(in), b, QUICK);
    return X(plan_guru_r2r)(rank, dims + loops, loops, dims, in, b, kinds + loops, QUICK);
}

static void random_problems(void)
{
    const char *wanted = getenv("RANDOM_PROBLEMS");
    long count = wanted ? strtol(wanted, NULL, 10) : 10;
    for (long i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "random %ld", i);
        check_destructive(name, random_plan());
    }
}

static void answers(void)
{
    real *allocated = X(alloc_real)(3);
    char *wisdom = X(export_wisdom_to_string)();
    const double values[] = {
        !X(plan_dft_1d)(0, C(a), C(b), FFTW_FORWARD, QUICK),
        !X(plan_dft_2d)(3, -1, C(a), C(b), FFTW_FORWARD, QUICK),
        !X(plan_dft)(-1, INTS(2), C(a), C(b), FFTW_FORWARD, QUICK),
        !X(plan_many_dft_r2c)(1, INTS(4), -1, a, NULL, 1, 4, C(b), NULL, 1, 3, QUICK),
        !X(plan_guru_dft_c2r)(DIMS({0, 1, 1}), NONE, C(a), b, QUICK),
        !X(plan_r2r_1d)(1, a, b, FFTW_REDFT00, QUICK),
        X(alignment_of)(allocated),
        X(alignment_of)(allocated + 1),
        X(import_wisdom_from_string)(wisdom),
        X(import_wisdom_from_string)("(not wisdom)"),
        X(import_wisdom_from_filename)(""),
        X(planner_nthreads)(),
    };
    write_record("answers", "values", 0, values, sizeof values / sizeof *values);
    free(wisdom);
    X(free)(allocated);
}

int main(void)
{
    puts(X(version));
    if (!X(init_threads)())
        give_up("threads", "not started");
    X(make_planner_thread_safe)();
    X(set_timelimit)(1);
    basic();
    real_to_real();
    many();
    guru();
    split();
    new_arrays();
    random_problems();
    X(plan_with_nthreads)(2);
    answers();
    X(cleanup_threads)();
    return 0;
}
