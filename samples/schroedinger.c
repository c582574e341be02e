/* A stochastic Schroedinger equation, by split steps, over an ensemble of trajectories.
 *
 * A wave packet with two internal states moves freely, a field couples the states, and noise
 * shakes the phase at every point:
 *
 *     i dpsi = (-1/2 d^2/dx^2 + RABI sigma_x) psi dt + sqrt(DEPHASING) psi o dW(x)
 *
 * One time step is one sequence, replayed without leaving the device. Every trajectory keeps its
 * norm, and their mean is the noiseless packet times exp(-DEPHASING t / 2).
 *
 *     schroedinger
 *     SPIRFFT_DISABLE=float64 schroedinger */
#include "sample.h"

#include <complex.h>
#include <math.h>
#include <spirfft/solver.h>

enum { POINTS = 64, STATES = 2, LENGTH = STATES * POINTS, TRAJECTORIES = 500, STEPS = 10 };
static const double WIDTH = 24, MOMENTUM = 1.5, RABI = 0.9, DEPHASING = 0.4, DT = 0.1;

/* The mean at time t, of a packet that starts in state 0 with norm 1. */
static double complex known_mean(int state, int point, double t)
{
    double dx = WIDTH / POINTS, x = point * dx - WIDTH / 2, moved = x - MOMENTUM * t;
    double complex spread = 1 + I * t;
    double complex packet = sqrt(dx / sqrt(PI)) / csqrt(spread) *
                            cexp(-moved * moved / (2 * spread) + I * MOMENTUM * (x + moved) / 2);
    return packet * (state == 0 ? cos(RABI * t) : -I * sin(RABI * t)) * exp(-DEPHASING * t / 2);
}

/* exp(-i RABI sigma_x DT), which joins each point of one state to the same point of the other. */
static spirfft_matrix *make_coupling(spirfft_context *gpu)
{
    int32_t row_pointers[LENGTH + 1] = {0}, columns[LENGTH][2];
    double complex values[LENGTH][2];
    for (int row = 0; row < LENGTH; row++) {
        row_pointers[row + 1] = 2 * (row + 1);
        columns[row][0] = row;
        values[row][0] = cos(RABI * DT);
        columns[row][1] = (row + POINTS) % LENGTH;
        values[row][1] = -I * sin(RABI * DT);
    }
    spirfft_matrix_config csr =
        SPIRFFT_MATRIX_CONFIG(.precision = SPIRFFT_F64, .rows = LENGTH, .columns = LENGTH,
                              .nonzeros = 2 * LENGTH, .row_pointers = row_pointers,
                              .column_indices = columns, .values = values);
    spirfft_matrix *coupling;
    check(spirfft_matrix_create(gpu, &csr, &coupling, &error));
    return coupling;
}

static spirfft_view make_kinetic_phases(spirfft_context *gpu)
{
    double complex phases[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        int mode = (i + POINTS / 2) % POINTS - POINTS / 2;
        double k = 2 * PI * mode / WIDTH;
        phases[i] = cexp(-I * k * k / 2 * DT);
    }
    return (spirfft_view){device_array(gpu, phases, sizeof phases), 0};
}

static spirfft_view make_packets(spirfft_context *gpu)
{
    static double complex packets[TRAJECTORIES * LENGTH];
    for (int i = 0; i < TRAJECTORIES * LENGTH; i++)
        packets[i] = known_mean(i / POINTS % STATES, i % POINTS, 0);
    return (spirfft_view){device_array(gpu, packets, sizeof packets), 0};
}

/* A sequence replays the same constants, so what changes from step to step lives in a buffer. */
static spirfft_view make_generators(spirfft_context *gpu)
{
    static uint32_t seeds[TRAJECTORIES * LENGTH];
    uint64_t state = 1;
    for (int i = 0; i < TRAJECTORIES * LENGTH; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        seeds[i] = (uint32_t)(state >> 32);
    }
    return (spirfft_view){device_array(gpu, seeds, sizeof seeds), 0};
}

static spirfft_expression *compile(spirfft_context *gpu, spirfft_expression_config config)
{
    config.precision = SPIRFFT_F64;
    config.length = LENGTH;
    config.batch = TRAJECTORIES;
    spirfft_expression *expression;
    check(spirfft_expression_create(gpu, &config, &expression, &error));
    return expression;
}

static void evolve(spirfft_context *gpu, spirfft_view psi)
{
    spirfft_view work = {device_array(gpu, NULL, spirfft_buffer_size(psi.buffer)), 0};
    spirfft_view phases = make_kinetic_phases(gpu), generators = make_generators(gpu);
    spirfft_matrix *coupling = make_coupling(gpu);
    spirfft_config config =
        SPIRFFT_CONFIG(.rank = 1, .shape = {POINTS}, .batch = STATES * TRAJECTORIES,
                       .precision = SPIRFFT_F64, .normalization = SPIRFFT_NORM_BACKWARD);
    spirfft_plan *fft;
    check(spirfft_plan_create(gpu, &config, &fft, &error));
    spirfft_expression *drift = compile(
        gpu, SPIRFFT_EXPRESSION_CONFIG(.operands = {{"psi", .written = true},
                                                    {"phase", .extent = SPIRFFT_EXTENT_LENGTH}},
                                       .expression = "psi = sf_mul(psi, phase)"));
    /* A coin turns the phase one way or the other, by the angle that gives the right mean. */
    double complex kick = cexp(I * acos(exp(-DEPHASING * DT / 2)));
    spirfft_expression *shake = compile(
        gpu, SPIRFFT_EXPRESSION_CONFIG(
                     .operands = {{"psi", .written = true},
                                  {.name = "calm"},
                                  {"generator", SPIRFFT_UINT32, .written = true}},
                     .constants = "sf_complex kick;",
                     .source = "bool toss(inout uint state) {"
                               "    state = state * 747796405u + 2891336453u;"
                               "    return state >= 0x80000000u;"
                               "}",
                     .expression = "psi = sf_mul(calm, toss(generator) ? kick : sf_conj(kick))"));

    spirfft_sequence *step;
    check(spirfft_sequence_create(gpu, &step, &error));
    check(spirfft_sequence_add_product(
        step, coupling, &SPIRFFT_PRODUCT(.x = psi, .y = work, .batch = TRAJECTORIES), &error));
    check(spirfft_sequence_add_transform(step, fft, &SPIRFFT_RUN(.input = work, .output = psi),
                                         &error));
    check(spirfft_sequence_add_evaluation(step, drift,
                                          &SPIRFFT_EVALUATION(.operands = {psi, phases}), &error));
    check(spirfft_sequence_add_transform(
        step, fft, &SPIRFFT_RUN(.direction = SPIRFFT_INVERSE, .input = psi, .output = work),
        &error));
    check(spirfft_sequence_add_evaluation(step, shake,
                                          &SPIRFFT_EVALUATION(.operands = {psi, work, generators},
                                                              .constants = &kick,
                                                              .constant_bytes = sizeof kick),
                                          &error));
    for (int i = 0; i < STEPS; i++)
        check(spirfft_sequence_run(step, &error));

    spirfft_sequence_destroy(step);
    spirfft_expression_destroy(shake);
    spirfft_expression_destroy(drift);
    spirfft_plan_destroy(fft);
    spirfft_matrix_destroy(coupling);
    spirfft_buffer_destroy(generators.buffer);
    spirfft_buffer_destroy(phases.buffer);
    spirfft_buffer_destroy(work.buffer);
}

static void reduce(spirfft_context *gpu, spirfft_view psi, spirfft_reduction reduction,
                   bool across_batch, void *results, size_t bytes)
{
    spirfft_expression *expression = compile(
        gpu, SPIRFFT_EXPRESSION_CONFIG(.operands = {{.name = "psi"}}, .expression = "psi",
                                       .reduction = reduction, .across_batch = across_batch));
    spirfft_view result = {device_array(gpu, NULL, bytes), 0};
    check(spirfft_evaluate(expression, &SPIRFFT_EVALUATION(.operands = {psi}, .result = result),
                           &error));
    check(spirfft_buffer_read(result.buffer, 0, results, bytes, &error));
    spirfft_buffer_destroy(result.buffer);
    spirfft_expression_destroy(expression);
}

int main(void)
{
    spirfft_context *gpu;
    check(spirfft_context_create(NULL, &gpu, &error));
    spirfft_view psi = make_packets(gpu);
    evolve(gpu, psi);
    double complex sums[LENGTH];
    double norms[TRAJECTORIES];
    reduce(gpu, psi, SPIRFFT_REDUCE_SUM, true, sums, sizeof sums);
    reduce(gpu, psi, SPIRFFT_REDUCE_NORM, false, norms, sizeof norms);
    spirfft_buffer_destroy(psi.buffer);
    spirfft_context_destroy(gpu);

    double time = STEPS * DT, miss = 0, drift = 0;
    for (int i = 0; i < LENGTH; i++)
        miss = hypot(miss, cabs(sums[i] / TRAJECTORIES - known_mean(i / POINTS, i % POINTS, time)));
    for (int i = 0; i < TRAJECTORIES; i++)
        drift = hypot(drift, (norms[i] - 1) / sqrt(TRAJECTORIES));
    printf("distance of the mean from the known answer: %.3e\n", miss);
    printf("distance expected from sampling: %.3e\n",
           sqrt((1 - exp(-DEPHASING * time)) / TRAJECTORIES));
    printf("drift of the norms: %.3e\n", drift);
    return 0;
}
