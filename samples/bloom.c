/* Bloom on an RGBA image of half floats, as one convolution. A load hook keeps what is brighter
 * than a threshold, and a store hook adds the glow to the scene. Memory is F16 and arithmetic is
 * F32, because the spectrum of a light of 60000 is far past F16's range. */
#include "image.h"

enum { WIDTH = 384, HEIGHT = 216, RGBA = 4, RADIUS = 64, TAPS = 2 * RADIUS + 1 };

static const char *const HOOKS =
    "sf_complex bright_part(sf_point at, sf_complex value)\n"
    "{\n"
    "    return vec2(max(value.x - threshold, 0.0), 0);\n"
    "}\n"
    "\n"
    "sf_complex add_scene(sf_point at, sf_complex glow)\n"
    "{\n"
    "    uvec2 pixel = scene[at.index[0] * width + at.index[1]];\n"
    "    vec4 colour = vec4(unpackHalf2x16(pixel.x), unpackHalf2x16(pixel.y));\n"
    "    return vec2(colour[at.batch] + strength * glow.x, 0);\n"
    "}\n";

typedef struct constants {
    float threshold, strength;
    uint32_t width;
} constants;

typedef uint16_t half;

/* For values from 0 to 65504. */
static half to_half(float value)
{
    int exponent = value < 0x1p-14F ? -14 : ilogbf(value);
    return (half)(((exponent + 14) << 10) + lrintf(ldexpf(value, 10 - exponent)));
}

static float from_half(half bits)
{
    int exponent = bits >> 10 & 31;
    float size = exponent ? ldexpf((float)(1024 + bits % 1024), exponent - 25)
                          : ldexpf((float)(bits % 1024), -24);
    return bits >> 15 ? -size : size;
}

/* A dusk sky with a few lights, each one pixel in size. */
static void draw_scene(half scene[HEIGHT][WIDTH][RGBA])
{
    static const float sky[3] = {0.06F, 0.03F, 0.09F};
    static const struct {
        int x, y;
        float colour[3];
    } lights[] = {
        {120, 90, {60000, 40000, 15000}},
        {270, 60, {2000, 6000, 16000}},
        {220, 170, {3000, 200, 400}},
        {376, 200, {1000, 9000, 2000}},
    };
    for (int c = 0; c < 3; c++) {
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                scene[y][x][c] = to_half(sky[c] * (float)y / HEIGHT);
        for (size_t i = 0; i < sizeof lights / sizeof *lights; i++)
            scene[lights[i].y][lights[i].x][c] = to_half(lights[i].colour[c]);
    }
}

/* A halo with a horizontal streak. Taps that summed to 1 would be too small for F16, so the peak is
 * near 1 and this returns the sum, for the plan to divide by. */
static double draw_taps(half taps[TAPS][TAPS])
{
    double sum = 0;
    for (int y = -RADIUS; y <= RADIUS; y++) {
        for (int x = -RADIUS; x <= RADIUS; x++) {
            double r = hypot(x, y);
            double fade = pow(fmax(1 - r / RADIUS, 0), 2);
            double tap = fade * (1 / (1 + r * r / 4) + 0.1 * exp(-y * y));
            taps[y + RADIUS][x + RADIUS] = to_half((float)tap);
            sum += tap;
        }
    }
    return sum;
}

static void tone_map_and_save(const char *path, half image[HEIGHT][WIDTH][RGBA])
{
    static float levels[HEIGHT][WIDTH][3];
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            for (int c = 0; c < 3; c++) {
                float light = fmaxf(from_half(image[y][x][c]), 0);
                levels[y][x][c] = powf(light / (1 + light), 1 / 2.2F);
            }
        }
    }
    save_image(path, &levels[0][0][0], WIDTH, HEIGHT, 3);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("usage", "bloom OUT.ppm");
    static half image[HEIGHT][WIDTH][RGBA];
    static half taps[TAPS][TAPS];
    draw_scene(image);
    double sum = draw_taps(taps);

    /* The three colours are the batch, one element apart. Alpha is never touched. */
    const uint64_t row = (uint64_t)WIDTH * RGBA;
    spirfft_config config = SPIRFFT_CONFIG(
            .kind = SPIRFFT_R2C, .rank = 2, .shape = {HEIGHT, WIDTH}, .batch = 3,
            .signal_strides = {row, RGBA}, .signal_distance = 1, .spectrum_strides = {row, RGBA},
            .spectrum_distance = 1, .precision = SPIRFFT_F16, .exec_precision = SPIRFFT_F32,
            .convolution = SPIRFFT_CONVOLUTION_SAME, .filter_shape = {TAPS, TAPS},
            .forward_scale = 1 / sum,
            .forward_hooks = {.source = HOOKS, .load = "bright_part", .store = "add_scene"},
            .hook_buffers = {{"uvec2", "scene"}},
            .hook_constants = "float threshold, strength; uint width;");

    spirfft_context *gpu = NULL;
    spirfft_plan *plan = NULL;
    spirfft_buffer *filter = NULL;
    check(spirfft_context_create(NULL, &gpu, &error));
    check(spirfft_plan_create(gpu, &config, &plan, &error));
    check(spirfft_filter_create(plan, taps, sizeof taps, &filter, &error));
    spirfft_buffer *scene = device_array(gpu, image, sizeof image);
    spirfft_buffer *result = device_array(gpu, image, sizeof image);

    /* A renderer does only this for each frame, with whatever constants it likes. */
    constants look = {.threshold = 1, .strength = 0.1F, .width = WIDTH};
    spirfft_run run = SPIRFFT_RUN(.direction = SPIRFFT_CONVOLVE, .input = {.buffer = scene},
                                  .output = {.buffer = result}, .filter = {.buffer = filter},
                                  .hook_buffers = {{.buffer = scene}}, .hook_constants = &look,
                                  .hook_constant_bytes = sizeof look);
    check(spirfft_execute(plan, &run, &error));

    check(spirfft_buffer_read(result, 0, image, sizeof image, &error));
    tone_map_and_save(argv[1], image);

    spirfft_buffer_destroy(result);
    spirfft_buffer_destroy(scene);
    spirfft_buffer_destroy(filter);
    spirfft_plan_destroy(plan);
    spirfft_context_destroy(gpu);
    return 0;
}
