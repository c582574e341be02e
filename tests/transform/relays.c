/* Plans made for NVIDIA, run here: its large tiles, and the relays that put several passes in one
 * dispatch. Only a large batch is planned with a relay, so most of these run a few of its items. */
#include "tests/transform/helpers.h"

#define MANY " way=nvidia batch=4096"

static bool explanation_has(const char *line, const char *words)
{
    spirfft_plan *plan = plan_line(line);
    bool found = strstr(spirfft_plan_explain(plan), words);
    spirfft_plan_destroy(plan);
    return found;
}

TEST(large_tiles)
{
    assert_lines("shape=16384 run_batch=2 flags=forward_only" MANY,
                 "shape=4096 run_batch=3 precision=f64 flags=inverse_only" MANY,
                 "shape=64x64 run_batch=3 kind=r2c flags=inverse_only" MANY);
}

TEST(relays_through_the_output)
{
    const char *image = "shape=256x256 run_batch=3 flags=forward_only way=hooked" MANY;
    assert_true(explanation_has("shape=256x256 flags=forward_only" MANY, "relay"));
    assert_lines(image, "shape=65536 run_batch=3 flags=inverse_only" MANY,
                 "shape=270x300 run_batch=5 kind=r2c flags=forward_only,in_place" MANY,
                 "shape=256x256 run_batch=2 convolution=circular" MANY);
}

/* A run of 24 items goes once round its ring. */
TEST(relays_through_a_ring)
{
    const char *line = "shape=65536 run_batch=24 flags=forward_only,in_place" MANY;
    assert_true(explanation_has(line, "to ring"));
    assert_lines(line, "shape=512x256 run_batch=3 kind=r2c flags=inverse_only" MANY,
                 "shape=65537 run_batch=2 flags=forward_only" MANY,
                 "shape=256x256 run_batch=3 precision=f16 exec=f32 flags=forward_only" MANY);
}

TEST(a_relay_within_one_item)
{
    assert_lines("shape=150x160x160 flags=forward_only way=nvidia");
}

TEST(a_switch_selects_plain_passes)
{
    const char *line = "shape=256x256 run_batch=2 flags=forward_only disable=waiting" MANY;
    assert_false(explanation_has(line, "relay"));
    assert_lines(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_tiles),
        cmocka_unit_test(relays_through_the_output),
        cmocka_unit_test(relays_through_a_ring),
        cmocka_unit_test(a_relay_within_one_item),
        cmocka_unit_test(a_switch_selects_plain_passes),
    };
    return finish_tests(cmocka_run_group_tests(tests, NULL, NULL));
}
