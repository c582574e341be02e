/* The decay of a Taylor-Green vortex, by the pseudo-spectral method for incompressible flow:
 *
 *     du/dt = P(u x curl u) + viscosity * laplacian(u),    where P removes the gradient part.
 *
 * A stage is two transforms and nothing else. The inverse reads velocity and vorticity straight
 * from the state, and the forward reads their cross product and writes the next state. Gaps in the
 * spectrum give the 3/2 rule, so no product aliases. The hooks use the arithmetic library, and so
 * the program also runs on a device with no doubles: try SPIRFFT_DISABLE=float64. */
#include "sample.h"

#include <complex.h>

/* Wavenumbers from -K to K are kept, on a grid of N^3 points. */
enum { K = 7, MODES = 2 * K + 1, N = 3 * (K + 1), POINTS = N * N * N, STEPS = 8 };

#define SHARED_GLSL                                                                                \
    "ivec3 wavenumber(sf_point at)\n"                                                              \
    "{\n"                                                                                          \
    "    ivec3 i = ivec3(at.index[2], at.index[1], at.index[0]);\n"                                \
    "    return i - n * ivec3(greaterThan(i, ivec3(top)));\n"                                      \
    "}\n"                                                                                          \
    "\n"                                                                                           \
    "int mode(uint component, ivec3 k)\n"                                                          \
    "{\n"                                                                                          \
    "    int modes = 2 * top + 1;\n"                                                               \
    "    ivec3 i = (k + modes) % modes;\n"                                                         \
    "    return ((int(component % 3) * modes + i.z) * modes + i.y) * (top + 1) + i.x;\n"           \
    "}\n"

/* The state keeps its gradient part, which is dropped here as it is read: u = -k x (k x s) / k^2.
 * Velocity and vorticity are thus both sums of the state's components, with integer weights. */
static const char *const TO_GRID = SHARED_GLSL
    "sf_complex velocity_or_vorticity(sf_point at)\n"
    "{\n"
    "    ivec3 k = wavenumber(at), weights = ivec3(0);\n"
    "    int k2 = max(k.x * k.x + k.y * k.y + k.z * k.z, 1);\n"
    "    uint c = at.batch % 3;\n"
    "    bool velocity = at.batch < 3;\n"
    "    if (velocity) {\n"
    "        weights = -k[c] * k;\n"
    "        weights[c] += k2;\n"
    "    } else {\n"
    "        weights[(c + 2) % 3] = k[(c + 1) % 3];\n"
    "        weights[(c + 1) % 3] = -k[(c + 2) % 3];\n"
    "    }\n"
    "    sf_complex sum = sf_mul(state[mode(0, k)], sf_to_real(weights[0]));\n"
    "    for (uint i = 1; i < 3; i++)\n"
    "        sum = sf_add(sum, sf_mul(state[mode(i, k)], sf_to_real(weights[i])));\n"
    "    return velocity ? sf_div(sum, sf_to_real(k2)) : sf_make(sf_neg(sf_im(sum)), sf_re(sum));\n"
    "}\n";

static const char *const TO_MODES = SHARED_GLSL
    "sf_complex cross_product(sf_point at)\n"
    "{\n"
    "    uint points = n * n * n, here = (at.index[0] * n + at.index[1]) * n + at.index[2];\n"
    "    uint a = (at.batch + 1) % 3 * points + here, b = (at.batch + 2) % 3 * points + here;\n"
    "    sf_real product = sf_sub(sf_mul(fields[a], fields[b + 3 * points]),\n"
    "                             sf_mul(fields[b], fields[a + 3 * points]));\n"
    "    return sf_make(product, sf_to_real(0));\n"
    "}\n"
    "\n"
    "void advance(sf_point at, sf_complex product)\n"
    "{\n"
    "    ivec3 k = wavenumber(at);\n"
    "    int i = mode(at.batch, k), k2 = k.x * k.x + k.y * k.y + k.z * k.z;\n"
    "    sf_real decay = sf_mul(sf_to_real(viscosity), sf_to_real(k2));\n"
    "    sf_complex slope = sf_sub(product, sf_mul(state[i], decay));\n"
    "    next[i] = sf_add(start[i], sf_mul(slope, sf_to_real(dt)));\n"
    "}\n";

typedef struct constants {
    float dt, viscosity;
    int32_t n, top;
} constants;

typedef struct flow {
    spirfft_plan *to_grid, *to_modes;
    spirfft_view state, midpoint; /* complex [3][MODES][MODES][K + 1] */
    spirfft_view fields;          /* real [6][N][N][N]: velocity, then vorticity */
} flow;

static void make_plans(spirfft_context *gpu, flow *f)
{
    const spirfft_gap middle = {.start = K + 1, .length = N - MODES};
    const spirfft_gap end = {.start = K + 1, .length = N / 2 - K};
    const spirfft_config both =
        SPIRFFT_CONFIG(.kind = SPIRFFT_R2C, .rank = 3, .shape = {N, N, N},
                       .spectrum_gaps = {middle, middle, end}, .precision = SPIRFFT_F64,
                       .normalization = SPIRFFT_NORM_FORWARD,
                       .hook_buffers = {{"sf_complex", "state"}},
                       .hook_constants = "float dt, viscosity; int n, top;");

    spirfft_config config = both;
    config.flags = SPIRFFT_INVERSE_ONLY;
    config.batch = 6;
    config.inverse_hooks = (spirfft_hooks){.source = TO_GRID, .read = "velocity_or_vorticity"};
    check(spirfft_plan_create(gpu, &config, &f->to_grid, &error));

    config = both;
    config.flags = SPIRFFT_FORWARD_ONLY;
    config.batch = 3;
    config.forward_hooks =
        (spirfft_hooks){.source = TO_MODES, .read = "cross_product", .write = "advance"};
    config.hook_buffers[1] = (spirfft_hook_buffer){"sf_real", "fields"};
    config.hook_buffers[2] = (spirfft_hook_buffer){"sf_complex", "start"};
    config.hook_buffers[3] = (spirfft_hook_buffer){"sf_complex", "next"};
    check(spirfft_plan_create(gpu, &config, &f->to_modes, &error));
}

static void execute(const spirfft_plan *plan, spirfft_run run, float dt)
{
    constants values = {.dt = dt, .viscosity = 1.0F / 64, .n = N, .top = K};
    run.hook_constants = &values;
    run.hook_constant_bytes = sizeof values;
    check(spirfft_execute(plan, &run, &error));
}

static void find_fields(const flow *f, spirfft_view state)
{
    execute(f->to_grid,
            SPIRFFT_RUN(.direction = SPIRFFT_INVERSE, .output = f->fields, .hook_buffers = {state}),
            0);
}

/* next = f->state + dt * (the slope at `state`) */
static void stage(const flow *f, spirfft_view state, float dt, spirfft_view next)
{
    find_fields(f, state);
    execute(f->to_modes, SPIRFFT_RUN(.hook_buffers = {state, f->fields, f->state, next}), dt);
}

static void report(const flow *f, double time)
{
    static double fields[2][3 * POINTS];
    find_fields(f, f->state);
    check(spirfft_buffer_read(f->fields.buffer, 0, fields, sizeof fields, &error));
    long double squares[2] = {0};
    for (int which = 0; which < 2; which++)
        for (int i = 0; i < 3 * POINTS; i++)
            squares[which] += fields[which][i] * fields[which][i];
    printf("time %g energy %.14Lf enstrophy %.14Lf\n", time, squares[0] / 2 / POINTS,
           squares[1] / 2 / POINTS);
}

int main(void)
{
    /* u = (sin x cos y cos z, -cos x sin y cos z, 0) */
    static double complex vortex[3][MODES][MODES][K + 1];
    for (int z = -1; z <= 1; z += 2) {
        for (int y = -1; y <= 1; y += 2) {
            vortex[0][(z + MODES) % MODES][(y + MODES) % MODES][1] = -I / 8.0;
            vortex[1][(z + MODES) % MODES][(y + MODES) % MODES][1] = I * y / 8.0;
        }
    }

    spirfft_context *gpu = NULL;
    check(spirfft_context_create(NULL, &gpu, &error));
    flow f = {
        .state = {.buffer = device_array(gpu, vortex, sizeof vortex)},
        .midpoint = {.buffer = device_array(gpu, NULL, sizeof vortex)},
        .fields = {.buffer = device_array(gpu, NULL, sizeof(double[6][POINTS]))},
    };
    make_plans(gpu, &f);

    const float dt = 1.0F / STEPS;
    report(&f, 0);
    for (int step = 0; step < STEPS; step++) { /* the midpoint rule */
        stage(&f, f.state, dt / 2, f.midpoint);
        stage(&f, f.midpoint, dt, f.state);
    }
    report(&f, 1);

    spirfft_buffer_destroy(f.fields.buffer);
    spirfft_buffer_destroy(f.midpoint.buffer);
    spirfft_buffer_destroy(f.state.buffer);
    spirfft_plan_destroy(f.to_modes);
    spirfft_plan_destroy(f.to_grid);
    spirfft_context_destroy(gpu);
    return 0;
}
