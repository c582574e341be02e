/* The planner's choices under a profile: descriptions, candidates, batches, and the fit. */
#include "src/runtime/contest.h"
#include "tests/support/devices.h"
#include "tests/support/generate.h"
#include "tests/transform/helpers.h"
#include "tools/fit/fit.h"

static request request_of(const trial *test, const device_limits *limits)
{
    spirfft_config config = trial_config(test);
    request asked = {.limits = *limits};
    assert_ok(
        problems_from_config(&config, limits->features, asked.problems, &asked.count, &error));
    return asked;
}

static spirfft_status draw_up(const request *asked, const char *description, blueprint *design,
                              spirfft_error *error)
{
    return blueprint_create(asked->problems, asked->count, &asked->limits,
                            (const char *[2]){description}, design, error);
}

static const device_limits *nth_device(uint64_t n)
{
    size_t count = 0;
    while (builtin_profiles[count].name)
        count++;
    return limits_named(builtin_profiles[n % count].name);
}

static spirfft_status check(const request *asked, const char *description, spirfft_error *error)
{
    return blueprint_check(asked->problems, asked->count, 0, &asked->limits, description, error);
}

static trial forward_trial(const char *line)
{
    trial test = trial_of(line);
    test.config.flags |= SPIRFFT_FORWARD_ONLY;
    return test;
}

/* ---- Descriptions ---- */

/* Not every family has every precision. */
static bool random_request(uint64_t seed, const device_limits *limits, request *asked)
{
    trial test = random_trial(seed, 1 << 18);
    test.config.flags &= ~(uint32_t)SPIRFFT_REPRODUCIBLE;
    spirfft_config config = trial_config(&test);
    *asked = (request){.limits = *limits};
    return problems_from_config(&config, limits->features, asked->problems, &asked->count, NULL) ==
           SPIRFFT_OK;
}

TEST(a_plans_description_gives_the_same_kernels_again)
{
    int compared = 0;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        request asked;
        if (!random_request(seed, nth_device(seed), &asked))
            continue;
        blueprint chosen, described;
        assert_ok(draw_up(&asked, NULL, &chosen, &error));
        const program *code = &chosen.programs[0];
        assert_ok(draw_up(&asked, code->description, &described, &error));
        assert_string_equal(described.programs[0].description, code->description);
        assert_true(hash_kernels(&described.programs[0]) == hash_kernels(code));
        blueprint_free(&chosen);
        blueprint_free(&described);
        compared++;
    }
    assert_true(compared > 80);
}

TEST(a_description_that_is_no_plan_is_refused_with_the_reason)
{
#define PASS " lines=1 line_threads=16 shared=4000"
    static const char *const faults[][3] = {
        {"shape=64", "", "radices= must come next"},
        {"shape=64", "radices=8x4" PASS, "must multiply to 64"},
        {"shape=64", "radices=512" PASS, "a radix must be from 2 to"},
        {"shape=64", "radices=8x8/2" PASS, "no further step"},
        {"shape=64", "radices=8x8 lines=128 line_threads=16", "line_threads must be from 1 to 8"},
        {"shape=64", "radices=8x8 lines=99999999999999999999", "lines must be from 1 to 1024"},
        {"shape=64", "radices=8x8 lines=1 line_threads=8 shared=50000", "shared must be from"},
        {"shape=64", "radices=8x8" PASS " radices=8", "a | or a +"},
        {"shape=8x8", "radices=8" PASS, "steps are left"},
        {"shape=8x8", "radices=8" PASS " + radices=8" PASS, "cannot be a relay"},
        {"shape=8x8", "radices=8" PASS " | radices=8" PASS " staged_load", "only short rows"},
        {"shape=1009", "winograd: radices=1" PASS, "the methods here are rader"},
        {"shape=16 convolution=circular", "radices=8x2/8x2" PASS, "must reverse its radices"},
        {"shape=64 flags=reproducible", "radices=8x8" PASS, "takes no description"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        trial test = trial_of(faults[i][0]);
        request asked = request_of(&test, &H100_LIMITS);
        assert_fails(check(&asked, faults[i][1], &error), SPIRFFT_ERROR_INVALID_ARGUMENT,
                     faults[i][2]);
    }
}

/* A cache's entry can hold anything. */
TEST(a_damaged_description_is_a_plan_or_a_refusal)
{
    rng source = {1};
    for (uint64_t seed = 1; seed <= 30; seed++) {
        request asked;
        blueprint design;
        if (!random_request(seed, &H100_LIMITS, &asked))
            continue;
        assert_ok(draw_up(&asked, NULL, &design, &error));
        for (int turn = 0; turn < 20; turn++) {
            char damaged[2048];
            snprintf(damaged, sizeof damaged, "%s", design.programs[0].description);
            static const char marks[] = "0123456789x/|+: ";
            damaged[random_between(&source, 0, strlen(damaged) - 1)] =
                marks[random_between(&source, 0, sizeof marks - 1)];
            blueprint other;
            spirfft_error error;
            spirfft_status status = draw_up(&asked, damaged, &other, &error);
            blueprint_free(&other);
            if (status != SPIRFFT_OK && status != SPIRFFT_ERROR_INVALID_ARGUMENT)
                fail_msg("%s: %s", damaged, error.message);
        }
        blueprint_free(&design);
    }
}

/* ---- Candidates ---- */

static size_t count_holding(description_list list, const char *words)
{
    size_t count = 0;
    for (uint32_t i = 0; i < list.count; i++)
        count += strstr(list.of[i], words) != NULL;
    return count;
}

static description_list candidates_of(arena *memory, const char *line, uint32_t most)
{
    trial test = forward_trial(line);
    request asked = request_of(&test, &H100_LIMITS);
    description_list list;
    assert_ok(blueprint_candidates(memory, asked.problems, asked.count, 0, &asked.limits, most,
                                   &list, &error));
    assert_int_equal(list.count, most);
    blueprint usual;
    assert_ok(draw_up(&asked, NULL, &usual, &error));
    assert_string_equal(list.of[0], usual.programs[0].description);
    blueprint_free(&usual);
    for (uint32_t i = 0; i < list.count; i++) {
        assert_ok(check(&asked, list.of[i], &error));
        for (uint32_t j = 0; j < i; j++)
            assert_string_not_equal(list.of[i], list.of[j]);
    }
    return list;
}

TEST(candidates_are_distinct_and_differ_in_method_and_cuts)
{
    arena memory = {0};
    description_list prime = candidates_of(&memory, "shape=257 batch=100000", 48);
    assert_true(count_holding(prime, "rader") > 0 && count_holding(prime, "bluestein") > 0);
    description_list image = candidates_of(&memory, "shape=2048x2048 batch=16", 64);
    assert_true(count_holding(image, " + ") > 0 && count_holding(image, " | ") > 0);
    arena_free(&memory);
}

/* ---- Batches ---- */

typedef struct changes {
    size_t plans, kernels;
} changes;

/* As the batch grows fifty times. */
static changes count_changes(const char *line, const device_limits *limits, uint64_t least)
{
    changes count = {0};
    uint64_t last_plan = 0, last_kernels = 0;
    trial test = forward_trial(line);
    for (uint64_t batch = least; batch < 50 * least; batch += batch / 3 + 1) {
        test.config.batch = batch;
        request asked = request_of(&test, limits);
        blueprint design;
        assert_ok(draw_up(&asked, NULL, &design, &error));
        const program *code = &design.programs[0];
        uint64_t plan = hash_bytes(0, code->description, strlen(code->description));
        count.plans += batch > least && plan != last_plan;
        count.kernels += batch > least && hash_kernels(code) != last_kernels;
        last_plan = plan;
        last_kernels = hash_kernels(code);
        blueprint_free(&design);
    }
    return count;
}

/* A kernel changes once, where its workgroups outgrow one row of the grid. */
TEST(batches_that_outgrow_the_cache_share_their_kernels)
{
    for (uint64_t i = 0; builtin_profiles[i].name; i++) {
        changes lines = count_changes("shape=1000", nth_device(i), 7000);
        changes images = count_changes("shape=256x256", nth_device(i), 100);
        assert_int_equal(lines.plans + images.plans, 0);
        assert_true(lines.kernels <= 1 && images.kernels <= 2);
    }
}

TEST(a_small_batch_borrows_the_kernels_of_large_ones_where_they_would_do)
{
    assert_int_equal(count_changes("shape=256", &H100_LIMITS, 7000).plans, 0);
    assert_int_equal(count_changes("shape=1024", &H100_LIMITS, 2000).plans, 0);
    assert_in_range(count_changes("shape=1024 kind=r2c", &H100_LIMITS, 20).kernels, 0, 1);
}

static bool has_relay(const char *line)
{
    trial test = forward_trial(line);
    request asked = request_of(&test, &H100_LIMITS);
    blueprint design;
    assert_ok(draw_up(&asked, NULL, &design, &error));
    bool has = design.programs[0].passes > design.programs[0].dispatch_count;
    blueprint_free(&design);
    return has;
}

/* As a relay, two such images took 36 us on an H100, and 21 us in two dispatches. */
TEST(a_batch_that_the_cache_nearly_holds_gets_no_relay)
{
    assert_false(has_relay("shape=1024x1024 batch=2"));
    assert_false(has_relay("shape=65536 batch=30"));
    assert_false(has_relay("shape=512x512 kind=r2c batch=16"));
    assert_true(has_relay("shape=1024x1024 batch=16"));
}

/* ---- Shared memory ---- */

/* With longer offsets, an Adreno 660 spilled so much that this took a third pass. */
TEST(columns_keep_their_offsets_short_where_long_ones_take_registers)
{
    static const char plan[] = "2x512: radices=16x8x8/2 lines=1 line_threads=128 shared=9344 | "
                               "radices=8x8x8 lines=8 line_threads=32 shared=18560";
    trial test = forward_trial("shape=1024x1024 batch=4");
    request asked = request_of(&test, limits_named("adreno-600"));
    blueprint design;
    assert_ok(draw_up(&asked, plan, &design, &error));
    const char *at = strstr(design.programs[0].dispatches[1].glsl, "// Exchange 1");
    const char *end = strstr(at, "// Stage");
    long longest = 0;
    while ((at = strstr(at + 1, " + ")) && at < end)
        longest = MAX(longest, strtol(at + 3, NULL, 10));
    assert_in_range(longest * 4, 1, 4095);
    blueprint_free(&design);
}

/* ---- Time to compile ---- */

static size_t count_products(const char *glsl)
{
    static const char *const calls[] = {"c_turn(", "c_mul(", "root_mul("};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        for (const char *at = strstr(glsl, "void pass0"); (at = strstr(at, calls[i])); at++)
            count++;
    return count;
}

/* With 26 of them, NVIDIA's driver took over 13 s for a kernel; with 14, at most 5.4 s. */
TEST(emulated_double_double_kernels_hold_few_products)
{
    static const int lengths[] = {13, 22, 26, 49, 127, 169, 360, 1009, 2521, 4096};
    device_limits limits = H100_LIMITS;
    limits.features &= ~(uint32_t)(SPIRFFT_FEATURE_FLOAT64 | SPIRFFT_FEATURE_FMA);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        for (spirfft_kind kind = SPIRFFT_C2C; kind <= SPIRFFT_DCT4; kind++) {
            trial test = TRIAL(.rank = 1, .shape = {lengths[i]}, .batch = 1000, .kind = kind,
                               .precision = SPIRFFT_DOUBLE_DOUBLE, .flags = SPIRFFT_FORWARD_ONLY);
            request asked = request_of(&test, &limits);
            blueprint design;
            assert_ok(draw_up(&asked, NULL, &design, &error));
            const program *code = &design.programs[0];
            for (uint32_t j = 0; j < code->dispatch_count; j++)
                if (count_products(code->dispatches[j].glsl) > 20)
                    fail_msg("kind %d, %d points: %s", kind, lengths[i], code->description);
            blueprint_free(&design);
        }
    }
}

/* ---- Profiles at their bounds ---- */

TEST(any_profile_within_the_bounds_gives_a_plan_or_a_refusal)
{
    rng source = {2};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        profile odd = *H100_LIMITS.profile;
        for (const profile_key *key = profile_keys; key->name; key++)
            if (one_in(&source, 6))
                *profile_number(&odd, key) = one_in(&source, 2) ? key->least : key->most;
        device_limits limits = profile_limits(&odd);
        request asked;
        blueprint design = {0};
        spirfft_error error;
        if (random_request(seed, &limits, &asked) &&
            draw_up(&asked, NULL, &design, &error) != SPIRFFT_OK &&
            error.status != SPIRFFT_ERROR_TOO_LARGE)
            fail_msg("seed %d: %s\n%s", (int)seed, error.message, profile_text(&odd).chars);
        blueprint_free(&design);
    }
}

/* ---- The fit ---- */

/* Times are the model's own under `truth`. */
static void make_up_samples(sample_list *list, const char *row, const profile *truth)
{
    static sample room[100];
    device_limits limits = profile_limits(truth);
    case_list cases = {0};
    assert_ok(cases_add(&cases, "", row, &error));
    trial test = {.config = sample_config(&cases.cases[0])};
    request asked = request_of(&test, &limits);
    description_list plans;
    assert_ok(blueprint_candidates(&list->memory, asked.problems, asked.count, 0, &limits, 16,
                                   &plans, &error));
    list->of = room;
    for (uint32_t i = 0; i < plans.count; i++) {
        sample *made = &room[list->count++];
        route r;
        *made = (sample){.spec = cases.cases[0], .description = plans.of[i]};
        assert_ok(sample_route(&list->memory, made, &limits, &r, &error));
        made->seconds = route_seconds(&r);
    }
    arena_free(&cases.memory);
}

TEST(the_fit_finds_a_device_again_from_its_timings)
{
    profile prior = *limits_named("generic")->profile, truth = prior;
    truth.memory_rate *= 3;
    truth.barrier_cycles *= 8;
    truth.issue_cost /= 2;
    truth.latency *= 4;
    static const char *const rows[] = {"c2c,f32,64,1000000", "c2c,f32,4096,10000",
                                       "c2c,f32,641,100000", "c2c,f32,256x256,1000",
                                       "c2c,f32,64x64,1"};
    sample_list samples = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        make_up_samples(&samples, rows[i], &truth);

    profile fitted = prior;
    fit_quality before, after;
    assert_ok(fit_profile(&samples, &(fit_options){.prior = &prior}, &fitted, &before, &error));
    assert_ok(fit_profile(&samples, &(fit_options){.prior = &prior, .most_seconds = 600}, &fitted,
                          &after, &error));
    assert_true(before.error > 0.3 && before.regret > 1.02);
    assert_true(after.error < 0.05 && after.regret < 1.01);
    arena_free(&samples.memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plans_description_gives_the_same_kernels_again),
        cmocka_unit_test(a_description_that_is_no_plan_is_refused_with_the_reason),
        cmocka_unit_test(a_damaged_description_is_a_plan_or_a_refusal),
        cmocka_unit_test(candidates_are_distinct_and_differ_in_method_and_cuts),
        cmocka_unit_test(batches_that_outgrow_the_cache_share_their_kernels),
        cmocka_unit_test(a_small_batch_borrows_the_kernels_of_large_ones_where_they_would_do),
        cmocka_unit_test(a_batch_that_the_cache_nearly_holds_gets_no_relay),
        cmocka_unit_test(columns_keep_their_offsets_short_where_long_ones_take_registers),
        cmocka_unit_test(emulated_double_double_kernels_hold_few_products),
        cmocka_unit_test(any_profile_within_the_bounds_gives_a_plan_or_a_refusal),
        cmocka_unit_test(the_fit_finds_a_device_again_from_its_timings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
