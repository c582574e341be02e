#include "tests/transform/helpers.h"

/* The oracle's hooks flip signs by a hash of every coordinate. */
TEST(hooks_see_the_right_coordinates_on_every_path)
{
    assert_lines("way=hooked shape=6x5x4 batch=3", "way=hooked shape=10x12 kind=r2c batch=2",
                 "way=hooked shape=15 kind=r2c batch=7 run_batch=5 flags=in_place",
                 "way=hooked shape=6x9 kind=dct2 axes=dst4", "way=hooked shape=1x7x1 kind=dst1",
                 "way=hooked shape=97 flags=forward_only", "way=hooked shape=263 batch=2" TINY,
                 "way=hooked shape=1200 batch=2 kind=r2c" TINY,
                 "way=hooked shape=12x12 spectrum_gaps=4+4,4+4m",
                 "way=hooked shape=4x8 axes=skip batch=3 signal_strides=3,12 signal_distance=1");
}

TEST(hooks_run_in_every_precision)
{
    static const char *const names[] = {"bf16", "f16", "f64", "f64-emulated", "f64-fixed", "dd"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_true(
            line_passes("way=hooked shape=8 batch=3 flags=forward_only precision=%s", names[i]));
}

enum { LENGTH = 240, FRAMES = 5, HOP = 60, BINS = LENGTH / 2 + 1 };
enum { SAMPLES = (FRAMES - 1) * HOP + LENGTH };

static const char spectrogram_glsl[] =
    "sf_complex sample_at(sf_point at) {\n"
    "    uint i = uint(at.batch) * hop + uint(at.index[0]);\n"
    "    return vec2(bitfieldExtract(pcm[i / 2u], int(i % 2u) * 16, 16), 0.0);\n"
    "}\n"
    "sf_complex taper(sf_point at, sf_complex x) { return x * window[at.index[0]]; }\n"
    "sf_complex amplify(sf_point at, sf_complex x) { return x * gain; }\n"
    "void keep(sf_point at, sf_complex x) { levels[at.batch * 121u + at.index[0]] = length(x); }\n";

typedef struct constants {
    uint32_t hop;
    float gain;
} constants;

static void unfused_levels(const int16_t *pcm, const float *window, constants given, float *levels)
{
    static float frames[FRAMES][LENGTH], spectra[FRAMES * BINS][2];
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < LENGTH; i++)
            frames[frame][i] = (float)pcm[frame * given.hop + i] * window[i];
    }
    execute_line("shape=240 batch=5 kind=r2c norm=forward flags=forward_only", SPIRFFT_FORWARD,
                 frames, spectra);
    for (int i = 0; i < FRAMES * BINS; i++)
        levels[i] = given.gain * hypotf(spectra[i][0], spectra[i][1]);
}

static trial spectrogram(void)
{
    return TRIAL(.rank = 1, .shape = {LENGTH}, .batch = FRAMES, .kind = SPIRFFT_R2C,
                 .normalization = SPIRFFT_NORM_FORWARD, .flags = SPIRFFT_FORWARD_ONLY,
                 .forward_hooks = {spectrogram_glsl, "sample_at", "taper", "amplify", "keep"},
                 .hook_buffers = {{"int", "pcm"}, {"float", "window"}, {"float", "levels"}},
                 .hook_constants = "uint hop; float gain;");
}

/* All four hooks, three buffers, and constants that change between executions. */
TEST(a_fused_spectrogram_equals_the_unfused_one)
{
    static int16_t pcm[SAMPLES];
    static float window[LENGTH], fused[FRAMES * BINS], unfused[FRAMES * BINS];
    rng source = {1};
    for (int i = 0; i < SAMPLES; i++)
        pcm[i] = (int16_t)random_bits(&source);
    fill_random(window, LENGTH);
    trial test = spectrogram();
    spirfft_plan *plan = plan_trial(&test);
    assert_int_equal(info_of(plan, SPIRFFT_FORWARD).input_bytes, 0);
    assert_int_equal(info_of(plan, SPIRFFT_FORWARD).output_bytes, 0);
    assert_int_equal(info_of(plan, SPIRFFT_FORWARD).dispatches, 1);

    static const constants settings[] = {{HOP, 1e-3F}, {HOP - 13, 2e-3F}};
    spirfft_run run =
        SPIRFFT_RUN(.hook_buffers = {view_of(pcm, sizeof pcm), view_of(window, sizeof window),
                                     view_of(NULL, sizeof fused)},
                    .hook_constant_bytes = sizeof(constants));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        run.hook_constants = &settings[i];
        assert_ok(spirfft_execute(plan, &run, &error));
        read_view(run.hook_buffers[2], fused, sizeof fused);
        unfused_levels(pcm, window, settings[i], unfused);
        assert_close(fused, unfused, COUNT_OF(fused), 1e-6);
    }

    spirfft_run wanting = run;
    wanting.hook_buffers[1].buffer = NULL;
    assert_fails(spirfft_execute(plan, &wanting, &error), SPIRFFT_ERROR_INVALID_ARGUMENT,
                 "hook_buffers[1]");
    wanting = run;
    wanting.hook_constants = NULL;
    wanting.hook_constant_bytes = 0;
    assert_fails(spirfft_execute(plan, &wanting, &error), SPIRFFT_ERROR_INVALID_ARGUMENT,
                 "hook_constant");
    free_views(&run);
    spirfft_plan_destroy(plan);
}

/* With neither array in memory, all that lies between the passes must be in the scratch. */
TEST(replaced_reads_and_writes_work_over_several_passes)
{
    static const char source[] =
        "uint place(sf_point at) { return (at.batch * 200u + at.index[0]) * 120u + at.index[1]; }\n"
        "sf_complex fetch(sf_point at) { return from[place(at)]; }\n"
        "void put(sf_point at, sf_complex z) { to[place(at)] = z; }\n";
    static float input[2 * 2 * 200 * 120], fused[COUNT_OF(input)], unfused[COUNT_OF(input)];
    const char *line = "shape=200x120 batch=2 norm=ortho flags=inverse_only";
    trial test = trial_of(line);
    test.config.inverse_hooks = (spirfft_hooks){source, .read = "fetch", .write = "put"};
    test.config.hook_buffers[0] = (spirfft_hook_buffer){"vec2", "from"};
    test.config.hook_buffers[2] = (spirfft_hook_buffer){"vec2", "to"};
    spirfft_plan *plan = plan_trial(&test);
    assert_true(info_of(plan, SPIRFFT_INVERSE).passes > 1);

    fill_random(input, COUNT_OF(input));
    spirfft_run run =
        SPIRFFT_RUN(.direction = SPIRFFT_INVERSE,
                    .hook_buffers = {
                        view_of(input, sizeof input), [2] = view_of(NULL, sizeof fused)});
    assert_ok(spirfft_execute(plan, &run, &error));
    read_view(run.hook_buffers[2], fused, sizeof fused);
    execute_line(line, SPIRFFT_INVERSE, input, unfused);
    assert_close(fused, unfused, COUNT_OF(fused), 1e-6);
    free_views(&run);
    spirfft_plan_destroy(plan);
}

static const char counting_glsl[] =
    "sf_complex count_load(sf_point at, sf_complex x) {\n"
    "    atomicAdd(loads[at.index[0]], 1u);\n"
    "    return x;\n"
    "}\n"
    "void count_write(sf_point at, sf_complex x) { atomicAdd(writes[at.index[0]], 1u); }\n";

static void count_calls(const char *line, spirfft_gap unread, spirfft_gap unwritten, uint32_t bins)
{
    static const float zeros[64];
    uint32_t loads[32], writes[32];
    trial test = trial_of(line);
    test.config.flags = SPIRFFT_FORWARD_ONLY;
    test.config.signal_gaps[0] = unread;
    test.config.spectrum_gaps[0] = unwritten;
    test.config.forward_hooks =
        (spirfft_hooks){counting_glsl, .load = "count_load", .write = "count_write"};
    test.config.hook_buffers[0] = (spirfft_hook_buffer){"uint", "loads"};
    test.config.hook_buffers[1] = (spirfft_hook_buffer){"uint", "writes"};
    spirfft_plan *plan = plan_trial(&test);
    spirfft_run run =
        SPIRFFT_RUN(.input = view_of(zeros, sizeof zeros),
                    .hook_buffers = {view_of(zeros, sizeof loads), view_of(zeros, sizeof writes)});
    assert_ok(spirfft_execute(plan, &run, &error));
    read_view(run.hook_buffers[0], loads, sizeof loads);
    read_view(run.hook_buffers[1], writes, sizeof writes);
    for (uint64_t i = 0; i < COUNT_OF(loads); i++) {
        assert_int_equal(loads[i] > 0,
                         i < test.config.shape[0] && i - unread.start >= unread.length);
        assert_int_equal(writes[i], i < bins && i - unwritten.start >= unwritten.length);
    }
    free_views(&run);
    spirfft_plan_destroy(plan);
}

TEST(each_element_is_written_once_and_no_hook_runs_in_a_gap)
{
    const spirfft_gap unread = {11, 6, false};
    const spirfft_gap unwritten = {3, 4, false};
    count_calls("shape=24", unread, unwritten, 24);
    count_calls("shape=24 kind=r2c", unread, unwritten, 13);
    count_calls("shape=21 kind=r2c", unread, unwritten, 11);
    count_calls("shape=24 kind=dct2", unread, unwritten, 24);
    count_calls("shape=21 kind=dst4", unread, unwritten, 21);
    count_calls("shape=17 kind=dct1", unread, unwritten, 17);
}

static void refuses_glsl(spirfft_hooks hooks, const char *constants, const char *words)
{
    spirfft_config config = SPIRFFT_CONFIG(.rank = 1, .shape = {8}, .forward_hooks = hooks,
                                           .hook_constants = constants);
    spirfft_plan *plan = NULL;
    assert_fails(spirfft_plan_create(test_gpu(NULL), &config, &plan, &error), SPIRFFT_ERROR_COMPILE,
                 words);
    assert_null(plan);
}

TEST(a_compile_error_gives_the_line_in_the_callers_text)
{
    const spirfft_hooks broken = {"// one\n\n"
                                  "sf_complex f(sf_point at, sf_complex x) {\n"
                                  "    return x * missing;\n"
                                  "}\n",
                                  .load = "f"};
    refuses_glsl(broken, NULL, ":4:");
    refuses_glsl(broken, NULL, "missing");
    refuses_glsl((spirfft_hooks){"// nothing", .store = "absent"}, NULL, "absent");
}

TEST(constants_past_their_room_are_refused)
{
    spirfft_config config =
        SPIRFFT_CONFIG(.rank = 1, .shape = {8}, .hook_constants = "vec4 a; vec4 b; float c;",
                       .forward_hooks = {
                           "sf_complex f(sf_point at, sf_complex x) { return x * c; }",
                           .load = "f"});
    spirfft_plan *plan = NULL;
    assert_fails(spirfft_plan_create(test_gpu(NULL), &config, &plan, &error),
                 SPIRFFT_ERROR_INVALID_ARGUMENT, "take 36 bytes");
}

/* Callers will choose everyday names, so the generated code must not claim them. */
TEST(callers_names_do_not_collide_with_the_kernels)
{
    static const char source[] =
        "const float scale = 1.0, root = 1.0, window = 1.0, advance = 1.0, counter = 1.0;\n"
        "sf_complex twiddle(sf_complex value) { return sf_mul(value, sf_to_real(root)); }\n"
        "sf_complex load(sf_point at, sf_complex value) { return twiddle(value); }\n"
        "sf_complex store(sf_point at, sf_complex value) { return value; }\n"
        "sf_complex tile(sf_point at, sf_complex value) { return value; }\n"
        "sf_complex value(sf_point at, sf_complex z) { return z; }\n";
    assert_config(.rank = 1, .shape = {12}, .inverse_precision = SPIRFFT_F64_FIXED,
                  .forward_hooks = {source, .load = "load", .store = "store"},
                  .inverse_hooks = {source, .load = "tile", .store = "value"});
}

TEST(the_oracle_notices_a_small_fault)
{
    static const char source[] = "sf_complex nudge(sf_point at, sf_complex x) {\n"
                                 "    return at.index[0] == 5u ? x * 1.00001 : x;\n"
                                 "}\n";
    verdict verdicts[2];
    print_message("The next trial is meant to fail.\n");
    assert_false(trial_passes(&TRIAL(.rank = 1, .shape = {64}, .flags = SPIRFFT_FORWARD_ONLY,
                                     .forward_hooks = {source, .store = "nudge"}),
                              verdicts));
    assert_in_range(verdicts[0].error * 1e7, 5, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_see_the_right_coordinates_on_every_path),
        cmocka_unit_test(hooks_run_in_every_precision),
        cmocka_unit_test(a_fused_spectrogram_equals_the_unfused_one),
        cmocka_unit_test(replaced_reads_and_writes_work_over_several_passes),
        cmocka_unit_test(each_element_is_written_once_and_no_hook_runs_in_a_gap),
        cmocka_unit_test(a_compile_error_gives_the_line_in_the_callers_text),
        cmocka_unit_test(constants_past_their_room_are_refused),
        cmocka_unit_test(callers_names_do_not_collide_with_the_kernels),
        cmocka_unit_test(the_oracle_notices_a_small_fault),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
