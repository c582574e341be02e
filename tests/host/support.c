/* What the other tests rely on. */
#include "tests/support/formats.h"
#include "tests/support/generate.h"
#include "tests/support/testing.h"

#include <math.h>

static uint16_t narrowed(spirfft_precision format, quad value)
{
    uint16_t bits;
    real_store(format, &bits, value);
    return bits;
}

TEST(short_formats_have_their_known_values)
{
    assert_int_equal(narrowed(SPIRFFT_F16, 1), 0x3c00);
    assert_int_equal(narrowed(SPIRFFT_F16, -65504), 0xfbff);
    assert_int_equal(narrowed(SPIRFFT_F16, 65520), 0x7c00);
    assert_int_equal(narrowed(SPIRFFT_F16, 0x1p-24), 0x0001);
    assert_int_equal(narrowed(SPIRFFT_BF16, 1), 0x3f80);
    assert_int_equal(narrowed(SPIRFFT_BF16, -3.140625), 0xc049);
    assert_true(isnan((double)real_round(SPIRFFT_BF16, NAN)));
}

TEST(short_formats_round_to_nearest_even)
{
    for (spirfft_precision format = SPIRFFT_BF16; format <= SPIRFFT_F16; format++) {
        for (uint16_t bits = 0; bits + 1 < narrowed(format, INFINITY); bits++) {
            quad low = real_load(format, &bits);
            quad middle = (low + real_load(format, &(uint16_t){bits + 1})) / 2;
            assert_int_equal(narrowed(format, low), bits);
            assert_int_equal(narrowed(format, middle), bits + bits % 2);
            assert_int_equal(narrowed(format, middle + middle * 0x1p-80), bits + 1);
        }
    }
}

TEST(a_printed_trial_reads_back_the_same)
{
    for (uint64_t seed = 1; seed <= 2000; seed++) {
        char line[1024] = "";
        trial printed = random_trial(seed, 5000);
        trial parsed = TRIAL();
        FILE *out = fmemopen(line, sizeof line, "w");
        trial_print(out, &printed);
        fclose(out);
        assert_true(trial_parse(line, &parsed));
        assert_memory_equal(&parsed, &printed, sizeof parsed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_formats_have_their_known_values),
        cmocka_unit_test(short_formats_round_to_nearest_even),
        cmocka_unit_test(a_printed_trial_reads_back_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
