/* spirfft for C++17: objects that own their handles, ranges for arrays, and exceptions.
 *
 *     spirfft::context gpu;
 *     spirfft::plan plan(gpu, spirfft::config({1080, 1920}));
 *     std::vector<std::complex<float>> image(1080 * 1920), spectrum(1080 * 1920);
 *     plan.forward(image, spectrum);
 *
 * Copies share a handle, and a plan or buffer keeps its context alive. get() gives the handle, for
 * the rest of spirfft.h. */
#ifndef SPIRFFT_SPIRFFT_HPP
#define SPIRFFT_SPIRFFT_HPP

#include <spirfft/spirfft.h>

#include <complex>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace spirfft
{

class error : public std::runtime_error
{
  public:
    error(spirfft_status code, const std::string &message) : runtime_error(message), status(code)
    {
    }
    spirfft_status status;
};

namespace detail
{

template <class Function, class... Arguments> void call(Function function, Arguments... arguments)
{
    spirfft_error failure;
    if (function(arguments..., &failure) != SPIRFFT_OK)
        throw error(failure.status, failure.message);
}

template <class Struct> Struct sized()
{
    Struct value{};
    value.struct_size = sizeof value;
    return value;
}

template <class Range>
using element =
    std::remove_const_t<std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>>;

template <class Range> size_t bytes(const Range &range)
{
    static_assert(std::is_trivially_copyable_v<element<Range>>, "elements must be plain data");
    return std::size(range) * sizeof(element<Range>);
}

/* Floats and doubles must match the plan. Other types, such as halves, are taken as they are. */
template <class Range> void check_elements(const char *side, spirfft_precision precision)
{
    using T = element<Range>;
    constexpr bool floats = std::is_same_v<T, float> || std::is_same_v<T, std::complex<float>>;
    constexpr bool doubles = std::is_same_v<T, double> || std::is_same_v<T, std::complex<double>>;
    if ((floats && precision != SPIRFFT_F32) || (doubles && precision < SPIRFFT_F64))
        throw error(SPIRFFT_ERROR_INVALID_ARGUMENT,
                    std::string(side) + " holds " + (floats ? "floats" : "doubles") +
                        ", but the plan's does not; set its precision to " +
                        (floats ? "SPIRFFT_F32" : "SPIRFFT_F64"));
}

} // namespace detail

/* These three stand in for the macros of the C header. Set any further fields on the result. */

inline spirfft_context_options options()
{
    return detail::sized<spirfft_context_options>();
}

inline spirfft_config config(std::initializer_list<uint64_t> shape,
                             spirfft_precision precision = SPIRFFT_F32)
{
    auto result = detail::sized<spirfft_config>();
    result.precision = precision;
    for (uint64_t length : shape)
        if (result.rank++ < SPIRFFT_MAX_RANK) /* planning refuses a higher rank */
            result.shape[result.rank - 1] = length;
    return result;
}

inline spirfft_run run(spirfft_direction direction, spirfft_view input, spirfft_view output)
{
    auto result = detail::sized<spirfft_run>();
    result.direction = direction;
    result.input = input;
    result.output = output;
    return result;
}

class context
{
  public:
    explicit context(const spirfft_context_options &wanted = options())
    {
        spirfft_context *made = nullptr;
        detail::call(spirfft_context_create, &wanted, &made);
        handle.reset(made, spirfft_context_destroy);
    }

    spirfft_device_info device() const
    {
        auto info = detail::sized<spirfft_device_info>();
        detail::call(spirfft_context_get_device, get(), &info);
        return info;
    }

    spirfft_context *get() const
    {
        return handle.get();
    }

  private:
    std::shared_ptr<spirfft_context> handle;
};

/* Memory on the device. Offsets are in bytes. */
class buffer
{
  public:
    buffer(const context &gpu, uint64_t bytes)
    {
        spirfft_buffer *made = nullptr;
        detail::call(spirfft_buffer_create, gpu.get(), bytes, &made);
        handle.reset(made, [gpu](spirfft_buffer *old) { spirfft_buffer_destroy(old); });
    }

    template <class Range> void write(const Range &values, uint64_t offset = 0)
    {
        detail::call(spirfft_buffer_write, get(), offset, std::data(values), detail::bytes(values));
    }

    template <class Range> void read(Range &&values, uint64_t offset = 0) const
    {
        detail::call(spirfft_buffer_read, get(), offset, std::data(values), detail::bytes(values));
    }

    spirfft_view view(uint64_t offset = 0) const
    {
        return {get(), offset};
    }

    spirfft_buffer *get() const
    {
        return handle.get();
    }

  private:
    std::shared_ptr<spirfft_buffer> handle;
};

class plan
{
  public:
    plan(const context &gpu, const spirfft_config &wanted)
        : spectrum(wanted.precision ? wanted.precision : SPIRFFT_F32),
          signal_in(wanted.input_precision ? wanted.input_precision : spectrum),
          signal_out(wanted.output_precision ? wanted.output_precision : spectrum)
    {
        spirfft_plan *made = nullptr;
        detail::call(spirfft_plan_create, gpu.get(), &wanted, &made);
        handle.reset(made, [gpu](spirfft_plan *old) { spirfft_plan_destroy(old); });
    }

    /* On host memory: any contiguous ranges, such as vectors, arrays and spans. */
    template <class Input, class Output> void forward(const Input &input, Output &&output) const
    {
        on_host(SPIRFFT_FORWARD, input, signal_in, output, spectrum);
    }

    template <class Input, class Output> void inverse(const Input &input, Output &&output) const
    {
        on_host(SPIRFFT_INVERSE, input, spectrum, output, signal_out);
    }

    /* On device memory. */
    void execute(const spirfft_run &views) const
    {
        detail::call(spirfft_execute, get(), &views);
    }

    spirfft_plan_info info(spirfft_direction direction = SPIRFFT_FORWARD) const
    {
        auto result = detail::sized<spirfft_plan_info>();
        detail::call(spirfft_plan_get_info, get(), direction, &result);
        return result;
    }

    spirfft_plan *get() const
    {
        return handle.get();
    }

  private:
    template <class Input, class Output>
    void on_host(spirfft_direction direction, const Input &input, spirfft_precision from,
                 Output &output, spirfft_precision to) const
    {
        detail::check_elements<Input>("the input", from);
        detail::check_elements<Output>("the output", to);
        detail::call(spirfft_execute_host, get(), direction, std::data(input), detail::bytes(input),
                     std::data(output), detail::bytes(output));
    }

    spirfft_precision spectrum, signal_in, signal_out;
    std::shared_ptr<spirfft_plan> handle;
};

} // namespace spirfft

#endif
