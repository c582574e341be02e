/* Emulated binary64 against the host's doubles, in both word sizes: every pair or triple of edge
 * values, and then seeded cases. */
#include "tests/shaders/binary64.h"
#include "tests/shaders/runner.h"
#include "tests/support/gpu.h"
#include "tests/support/testing.h"

#include <inttypes.h>
#include <math.h>

enum { SEEDED_CASES = 10 * 1000 * 1000, ROUND = 1 << 15 };

typedef struct operands {
    uint64_t a, b, c, d;
} operands;

typedef struct results {
    uint64_t r, s;
} results;

/* ---- The host's answers, with ARM64's NaNs whatever the host is ------------------------------ */

static bool is_signalling(uint64_t bits)
{
    return isnan(as_double(bits)) && !(bits & QUIET_BIT);
}

static uint64_t with_arm_nan(double result, uint64_t first, uint64_t second, uint64_t third)
{
    if (!isnan(result))
        return as_bits(result);
    const uint64_t in_order[] = {first, second, third};
    for (size_t i = 0; i < COUNT_OF(in_order); i++)
        if (is_signalling(in_order[i]))
            return in_order[i] | QUIET_BIT;
    for (size_t i = 0; i < COUNT_OF(in_order); i++)
        if (isnan(as_double(in_order[i])))
            return in_order[i];
    return DEFAULT_NAN;
}

#define HOST(a, operator, b) with_arm_nan(as_double(a) operator as_double(b), a, b, 0)

static results host_add_sub(operands x)
{
    return (results){HOST(x.a, +, x.b), HOST(x.a, -, x.b)};
}

static results host_mul_div(operands x)
{
    return (results){HOST(x.a, *, x.b), HOST(x.a, /, x.c)};
}

static results host_complex_mul(operands x)
{
    uint64_t ac = HOST(x.a, *, x.c), bd = HOST(x.b, *, x.d);
    uint64_t ad = HOST(x.a, *, x.d), bc = HOST(x.b, *, x.c);
    return (results){HOST(ac, -, bd), HOST(ad, +, bc)};
}

static results host_fma(operands x)
{
    double a = as_double(x.a), b = as_double(x.b), c = as_double(x.c);
    bool no_product = (isinf(a) && b == 0) || (a == 0 && isinf(b));
    if (no_product && !is_signalling(x.c))
        return (results){.r = DEFAULT_NAN};
    return (results){.r = with_arm_nan(fma(a, b, c), x.c, x.a, x.b)};
}

static results host_sqrt_ldexp(operands x)
{
    double a = as_double(x.a);
    int power = (int)(x.b >> 52) - 2048;
    return (results){with_arm_nan(a < 0 ? NAN : sqrt(a), x.a, 0, 0),
                     with_arm_nan(ldexp(a, power), x.a, 0, 0)};
}

static results host_compare(operands x)
{
    double a = as_double(x.a), b = as_double(x.b);
    const bool answers[] = {a == b, isless(a, b), a <= b, a > b, a >= b, isnan(a), isfinite(a)};
    results packed = {.s = as_bits(fabs(a))};
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        packed.r |= (uint64_t)answers[i] << i;
    return packed;
}

static results host_floats(operands x)
{
    float narrow = (float)as_double(x.a), given;
    uint32_t narrow_bits, given_bits = (uint32_t)(x.b >> 32);
    memcpy(&narrow_bits, &narrow, sizeof narrow);
    memcpy(&given, &given_bits, sizeof given);
    return (results){narrow_bits, as_bits(given)};
}

static results host_from_integers(operands x)
{
    return (results){as_bits((int32_t)x.a), as_bits((uint32_t)x.a)};
}

static results host_to_integers(operands x)
{
    double a = isnan(as_double(x.a)) ? 0 : as_double(x.a);
    return (results){(uint32_t)(int32_t)MIN(MAX(a, INT32_MIN), INT32_MAX),
                     (uint32_t)MIN(MAX(a, 0), UINT32_MAX)};
}

/* Beside a distant quarter turn, glibc's functions for doubles can be 8 ulp out. Those for long
 * doubles are too slow to use everywhere. */
static results host_sin_cos(operands x)
{
    double a = as_double(x.a), sine = sin(a), cosine = cos(a);
    if (fabs(a) > 1e6 && fabs(sine * cosine) < 1e-12) {
        sine = (double)sinl(a);
        cosine = (double)cosl(a);
    }
    return (results){with_arm_nan(sine, x.a, 0, 0), with_arm_nan(cosine, x.a, 0, 0)};
}

/* ---- Seeded operands ------------------------------------------------------------------------- */

static int exponent_of(uint64_t bits)
{
    return (int)(bits >> 52 & 0x7ff);
}

/* A term that is unrelated to `other`, overlaps it, or nearly cancels it. */
static uint64_t term_for(rng *source, uint64_t other)
{
    uint64_t form = random_bits(source) & 3;
    if (form == 0)
        return random_double(source);
    return form == 1 ? random_neighbour(source, other)
                     : random_double_near(source, exponent_of(other));
}

/* One in four aims the result at an end of the range. `sense` is -1 for a divisor. */
static uint64_t factor_for(rng *source, uint64_t other, int sense)
{
    uint64_t form = random_bits(source) & 7;
    if (form > 1)
        return random_double(source);
    return random_double_near(source, 1023 + sense * ((form ? 0x7fe : 0) - exponent_of(other)));
}

static operands terms(rng *source)
{
    uint64_t a = random_double(source);
    return (operands){.a = a, .b = term_for(source, a)};
}

static operands factors(rng *source)
{
    operands x = {.c = random_double(source)};
    /* Exact quotients and those a hair away are the hard ones. */
    x.a = one_in(source, 4) ? as_bits(as_double(x.c) * as_double(random_double(source)))
                            : random_double(source);
    x.b = factor_for(source, x.a, 1);
    x.c = one_in(source, 4) ? factor_for(source, x.a, -1) : x.c;
    return x;
}

static operands complex_factors(rng *source)
{
    operands x = terms(source);
    x.c = factor_for(source, x.a, 1);
    x.d = term_for(source, x.c);
    return x;
}

static operands fma_operands(rng *source)
{
    operands x = {.a = random_double(source)};
    x.b = factor_for(source, x.a, 1);
    x.c = term_for(source, as_bits(as_double(x.a) * as_double(x.b)));
    return x;
}

static operands squares(rng *source)
{
    operands x = {.a = random_double(source)};
    if (one_in(source, 2))
        x.a = as_bits(as_double(x.a) * as_double(x.a));
    x.b = random_bits(source);
    return x;
}

static operands floats(rng *source)
{
    uint64_t a = random_double_near(source, (int)random_between(source, 1023 - 150, 1023 + 128));
    return (operands){.a = a, .b = random_bits(source)};
}

static operands integers(rng *source)
{
    return (operands){.a = random_double_near(source, 1023 + 31)};
}

static operands angles(rng *source)
{
    if (one_in(source, 2))
        return (operands){.a = random_double(source)};
    uint64_t eighths = random_bits(source);
    eighths >>= random_bits(source) & 63;
    return (operands){.a = random_neighbour(source, as_bits((double)eighths * atan(1)))};
}

/* ---- The comparison -------------------------------------------------------------------------- */

/* `glsl` sets r and s from a, b, c and d. */
typedef struct operation {
    const char *name, *glsl;
    results (*host)(operands);
    operands (*seeded)(rng *);
    int edge_operands;
    uint64_t slack; /* in units in the last place */
} operation;

static const operation operations[] = {
    {"add and sub", "r = sf_add(a, b); s = sf_sub(a, b);", host_add_sub, terms, 2, 0},
    {"add_sub", "sf_add_sub(a, b, r, s);", host_add_sub, terms, 2, 0},
    {"mul and div", "r = sf_mul(a, b); s = sf_div(a, c);", host_mul_div, factors, 2, 0},
    {"complex mul", "sf_complex p = sf_mul(x[2 * n], x[2 * n + 1]); r = sf_re(p); s = sf_im(p);",
     host_complex_mul, complex_factors, 3, 0},
    {"fma", "r = sf_fma(a, b, c);", host_fma, fma_operands, 3, 0},
    {"sqrt and ldexp", "r = sf_sqrt(a); s = sf_ldexp(a, int(b.bits.y >> 20) - 2048);",
     host_sqrt_ldexp, squares, 2, 0},
    {"comparisons",
     "r.bits.x = uint(sf_equal(a, b)) | uint(sf_less(a, b)) << 1 | uint(sf_less_equal(a, b)) << 2"
     "    | uint(sf_greater(a, b)) << 3 | uint(sf_greater_equal(a, b)) << 4"
     "    | uint(sf_is_nan(a)) << 5 | uint(sf_is_finite(a)) << 6;"
     "s = sf_abs(a);",
     host_compare, terms, 2, 0},
    {"to and from float",
     "r.bits.x = floatBitsToUint(sf_float(a)); s = sf_to_real(uintBitsToFloat(b.bits.y));",
     host_floats, floats, 2, 0},
    {"from integers", "r = sf_to_real(int(a.bits.x)); s = sf_to_real(a.bits.x);",
     host_from_integers, integers, 1, 0},
    {"to integers", "r.bits.x = uint(sf_int(a)); s.bits.x = sf_uint(a);", host_to_integers,
     integers, 1, 0},
    /* The host's are within 1 ulp, so these are within 2. */
    {"sin and cos", "r = sf_sin(a); s = sf_cos(a);", host_sin_cos, angles, 1, 1},
};

static const shader_mode modes[] = {{"64-bit words", SPIRFFT_F64_EMULATED, SPIRFFT_FEATURE_INT64},
                                    {"32-bit words", SPIRFFT_F64_EMULATED, 0}};

static operands edge_operands(const operation *op, size_t index)
{
    size_t count = edge_count(), second = index / count % count;
    size_t third = op->edge_operands == 3 ? index / count / count : second;
    return (operands){edge_value(index % count), edge_value(second), edge_value(third),
                      edge_value((index + second + third) % count)};
}

static bool agrees(uint64_t got, uint64_t wanted, uint64_t slack)
{
    return MAX(got, wanted) - MIN(got, wanted) <= (isnan(as_double(wanted)) ? 0 : slack);
}

static void check_round(const operation *op, const runner *jobs, const operands *x, uint32_t count)
{
    static results wanted[ROUND], got[ROUND];
    for (uint32_t i = 0; i < count; i++)
        wanted[i] = op->host(x[i]);
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        runner_run(&jobs[m], count, x, count * sizeof *x, got, count * sizeof *got);
        for (uint32_t i = 0; i < count; i++)
            if (!agrees(got[i].r, wanted[i].r, op->slack) ||
                !agrees(got[i].s, wanted[i].s, op->slack))
                fail_msg("with %s, %a %a %a %a give %016" PRIx64 " %016" PRIx64 ", not %016" PRIx64
                         " %016" PRIx64,
                         modes[m].name, as_double(x[i].a), as_double(x[i].b), as_double(x[i].c),
                         as_double(x[i].d), got[i].r, got[i].s, wanted[i].r, wanted[i].s);
    }
}

static void matches_the_host(void **state)
{
    static operands x[ROUND];
    const operation *op = *state;
    char body[1024];
    snprintf(body, sizeof body,
             "sf_real a = sf_re(x[2 * n]), b = sf_im(x[2 * n]), c = sf_re(x[2 * n + 1]);"
             "sf_real r = sf_real(uvec2(0)), s = r; %s y[n] = sf_make(r, s);",
             op->glsl);
    runner jobs[] = {runner_start(modes[0], body, sizeof x),
                     runner_start(modes[1], body, sizeof x)};

    rng source = {(uint64_t)(op - operations)};
    size_t edges = 1;
    for (int i = 0; i < op->edge_operands; i++)
        edges *= edge_count();
    for (size_t done = 0, total = edges + SEEDED_CASES; done < total; done += ROUND) {
        uint32_t count = (uint32_t)MIN(total - done, ROUND);
        for (uint32_t i = 0; i < count; i++)
            x[i] = done + i < edges ? edge_operands(op, done + i) : op->seeded(&source);
        check_round(op, jobs, x, count);
    }
    for (size_t m = 0; m < COUNT_OF(jobs); m++)
        runner_stop(&jobs[m]);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--no-layer") == 0)
        do_without_validation_layer();
    struct CMUnitTest tests[COUNT_OF(operations)];
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        tests[i] = (struct CMUnitTest){.name = operations[i].name,
                                       .test_func = matches_the_host,
                                       .initial_state = (void *)&operations[i]};
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
