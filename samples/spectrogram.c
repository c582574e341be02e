/* The spectrogram of a WAV file, in one transform. A read hook turns 16-bit samples into windowed,
 * overlapping frames, and a write hook turns each bin into a pixel, so neither the frames nor their
 * spectra ever lie in memory. */
#include "image.h"
#include "wav.h"

enum { FRAME = 1024, BINS = FRAME / 2 + 1, MAX_COLUMNS = 1 << 17 };

static const char *const HOOKS =
    "sf_complex windowed_sample(sf_point at)\n"
    "{\n"
    "    uint time = at.batch * hop + at.index[0];\n"
    "    if (time >= duration)\n"
    "        return vec2(0);\n"
    "    int sum = 0;\n"
    "    for (uint i = time * channels; i < (time + 1) * channels; i++)\n"
    "        sum += bitfieldExtract(sample_pairs[i / 2], int(i % 2) * 16, 16);\n"
    "    return vec2(float(sum) / float(channels) * window[at.index[0]], 0);\n"
    "}\n"
    "\n"
    "// Black is -100 dB and white is 0 dB. Low frequencies are at the bottom.\n"
    "void draw(sf_point at, sf_complex value)\n"
    "{\n"
    "    float decibels = 10.0 / log(10.0) * log(max(dot(value, value), 1e-20));\n"
    "    levels[(bins - 1 - at.index[0]) * columns + at.batch] = 1.0 + decibels / 100.0;\n"
    "}\n";

typedef struct constants {
    uint32_t hop, duration, channels, bins, columns;
} constants;

static uint32_t parse_hop(const char *text)
{
    char *end = NULL;
    long hop = strtol(text, &end, 10);
    if (*end != '\0' || hop < 1 || hop > 1 << 20)
        fail(text, "HOP must be a number of samples from 1 to 1048576");
    return (uint32_t)hop;
}

static spirfft_plan *make_plan(spirfft_context *gpu, uint32_t columns)
{
    spirfft_config config = SPIRFFT_CONFIG(
            .kind = SPIRFFT_R2C, .rank = 1, .shape = {FRAME}, .batch = columns,
            .flags = SPIRFFT_FORWARD_ONLY,
            .forward_scale = 4.0 / FRAME / 32768, /* a full-scale sine comes out as 0 dB */
            .forward_hooks = {.source = HOOKS, .read = "windowed_sample", .write = "draw"},
            .hook_buffers = {{"int", "sample_pairs"}, {"float", "window"}, {"float", "levels"}},
            .hook_constants = "uint hop, duration, channels, bins, columns;");
    spirfft_plan *plan = NULL;
    check(spirfft_plan_create(gpu, &config, &plan, &error));
    return plan;
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 4)
        fail("usage", "spectrogram IN.wav OUT.pgm [HOP], with HOP samples to a column (256)");
    uint32_t hop = argc == 4 ? parse_hop(argv[3]) : FRAME / 4;
    wav sound = read_wav(argv[1]);
    constants sizes = {hop, sound.length, sound.channels, BINS, (sound.length - 1) / hop + 1};
    if (sizes.columns > MAX_COLUMNS)
        fail(argv[1], "the picture would be over 131072 pixels wide; pass a larger HOP");

    float hann[FRAME];
    for (int i = 0; i < FRAME; i++)
        hann[i] = (float)(0.5 - 0.5 * cos(2 * PI * i / FRAME));
    size_t sample_bytes = sizeof(int16_t) * sound.length * sound.channels;
    size_t image_bytes = sizeof(float) * BINS * sizes.columns;
    float *image = malloc(image_bytes);
    if (!image)
        fail(argv[1], "out of memory");

    spirfft_context *gpu = NULL;
    check(spirfft_context_create(NULL, &gpu, &error));
    spirfft_plan *plan = make_plan(gpu, sizes.columns);
    spirfft_buffer *window = device_array(gpu, hann, sizeof hann);
    spirfft_buffer *levels = device_array(gpu, NULL, image_bytes);
    spirfft_buffer *samples = device_array(gpu, NULL, sample_bytes + 2); /* read in pairs */
    check(spirfft_buffer_write(samples, 0, sound.samples, sample_bytes, &error));

    spirfft_run run =
        SPIRFFT_RUN(.hook_buffers = {{.buffer = samples}, {.buffer = window}, {.buffer = levels}},
                    .hook_constants = &sizes, .hook_constant_bytes = sizeof sizes);
    check(spirfft_execute(plan, &run, &error));
    check(spirfft_buffer_read(levels, 0, image, image_bytes, &error));
    save_image(argv[2], image, sizes.columns, BINS, 1);
    printf("%s: %.2f s across, 0 to %g Hz up\n", argv[2], (double)sound.length / sound.rate,
           sound.rate / 2.0);

    spirfft_buffer_destroy(samples);
    spirfft_buffer_destroy(levels);
    spirfft_buffer_destroy(window);
    spirfft_plan_destroy(plan);
    spirfft_context_destroy(gpu);
    free(image);
    free(sound.file);
    return 0;
}
