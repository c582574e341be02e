#include <spirfft/spirfft.hpp>

#include <array>
#include <csetjmp>
#include <cstdarg>
#include <cstring>
#include <vector>

extern "C" {
#include "tests/tools/c_complex.h"
#include <cmocka.h>
}

namespace
{

/* A transform of four points only adds, so small integers come out exact. */
const int signal_parts[] = {1, 2, 3, -5, 7, 11, -13, 17};
const int spectrum_parts[] = {-2, 25, -28, -25, 18, 1, 16, 7};

template <class Real> using four = std::array<std::complex<Real>, 4>;

template <class Real> four<Real> from_parts(const int *parts)
{
    four<Real> values;
    for (size_t i = 0; i < values.size(); i++)
        values[i] = {Real(parts[2 * i]), Real(parts[2 * i + 1])};
    return values;
}

template <class Real>
void assert_layouts_agree(spirfft_precision precision, decltype(c_complex_floats) *in_c)
{
    alignas(double) unsigned char c_signal[sizeof(four<Real>)], c_spectrum[sizeof c_signal];
    assert_int_equal(in_c(signal_parts, 4, c_signal), sizeof c_signal);
    in_c(spectrum_parts, 4, c_spectrum);
    assert_memory_equal(from_parts<Real>(signal_parts).data(), c_signal, sizeof c_signal);

    spirfft::context gpu;
    spirfft::plan plan(gpu, spirfft::config({4}, precision));
    spirfft::buffer input(gpu, sizeof c_signal), output(gpu, sizeof c_signal);
    four<Real> spectrum;
    input.write(c_signal);
    plan.execute(spirfft::run(SPIRFFT_FORWARD, input.view(), output.view()));
    output.read(spectrum);
    assert_true(spectrum == from_parts<Real>(spectrum_parts));
    assert_memory_equal(spectrum.data(), c_spectrum, sizeof c_spectrum);
}

void cpp_c_and_the_device_agree_on_layout(void **)
{
    assert_layouts_agree<float>(SPIRFFT_F32, c_complex_floats);
    assert_layouts_agree<double>(SPIRFFT_F64, c_complex_doubles);
}

void a_plan_outlives_its_context_object(void **)
{
    spirfft_config config = spirfft::config({4});
    config.kind = SPIRFFT_R2C;
    config.output_precision = SPIRFFT_F64;
    const spirfft::plan plan(spirfft::context(), config);
    assert_int_equal(plan.info().output_bytes, 3 * sizeof(std::complex<float>));

    const float signal[] = {1, 2, 4, 8};
    std::vector<std::complex<float>> spectrum(3);
    std::vector<double> back(4);
    plan.forward(signal, spectrum);
    plan.inverse(spectrum, back);
    assert_true(spectrum == decltype(spectrum)({{15, 0}, {-3, 6}, {-5, 0}}));
    assert_true(back == std::vector<double>({4, 8, 16, 32}));
}

template <class Work> bool refuses(const char *words, Work work)
{
    try {
        work();
    } catch (const spirfft::error &error) {
        return error.status == SPIRFFT_ERROR_INVALID_ARGUMENT && std::strstr(error.what(), words);
    }
    return false;
}

void mistakes_throw_and_name_the_cause(void **)
{
    spirfft::context gpu;
    spirfft::plan plan(gpu, spirfft::config({4}));
    four<float> floats{};
    four<double> doubles{};
    std::vector<std::complex<float>> too_short(3);
    assert_true(refuses("the input holds doubles", [&] { plan.forward(doubles, floats); }));
    assert_true(refuses("the output holds doubles", [&] { plan.inverse(floats, doubles); }));
    assert_true(refuses("output_bytes", [&] { plan.forward(floats, too_short); }));
    assert_true(refuses("rank", [&] {
        spirfft::plan(gpu, spirfft::config({2, 2, 2, 2, 2, 2, 2, 2, 2}));
    }));
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(cpp_c_and_the_device_agree_on_layout),
        cmocka_unit_test(a_plan_outlives_its_context_object),
        cmocka_unit_test(mistakes_throw_and_name_the_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
