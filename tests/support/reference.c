#include "tests/support/reference.h"

#include "tests/support/layout.h"

static void scale_all(tensor *data, quad factor, tier arithmetic)
{
    for (uint64_t i = 0; i < data->count && factor != 1; i++) {
        data->values[i].re = tier_round(arithmetic, data->values[i].re * factor);
        data->values[i].im = tier_round(arithmetic, data->values[i].im * factor);
    }
}

/* ---- Transforms ------------------------------------------------------------------------------ */

static spirfft_axis inverse_type(spirfft_axis type)
{
    if (type == SPIRFFT_AXIS_DCT2 || type == SPIRFFT_AXIS_DST2)
        return type + 1;
    return type == SPIRFFT_AXIS_DCT3 || type == SPIRFFT_AXIS_DST3 ? type - 1 : type;
}

/* The factor by which a round trip grows. */
static uint64_t logical_length(spirfft_axis type, uint64_t n)
{
    if (type == SPIRFFT_AXIS_DCT1)
        return 2 * (n - 1);
    if (type == SPIRFFT_AXIS_DST1)
        return 2 * (n + 1);
    return type == SPIRFFT_AXIS_FOURIER ? n : 2 * n;
}

/* Scales the ends of the input of this type that its definition counts only once. */
static void weigh_ends(tensor *data, uint32_t axis, spirfft_axis type, quad weight)
{
    bool first = type == SPIRFFT_AXIS_DCT1 || type == SPIRFFT_AXIS_DCT3;
    bool last = type == SPIRFFT_AXIS_DCT1 || type == SPIRFFT_AXIS_DST3;
    point at = {0};
    for (uint64_t i = 0; i < data->count; i++, tensor_advance(data, &at)) {
        if ((first && at.index[axis] == 0) || (last && at.index[axis] == data->lengths[axis] - 1)) {
            data->values[i].re *= weight;
            data->values[i].im *= weight;
        }
    }
}

/* Gives the product of the logical lengths. The real axis goes first forward, and last back. */
static quad transform_axes(const spirfft_config *config, bool inverse, tensor *data,
                           tier arithmetic)
{
    bool ortho = config->normalization == SPIRFFT_NORM_ORTHO;
    quad growth = 1;
    for (uint32_t step = 0; step < config->rank; step++) {
        uint32_t axis = inverse ? step : config->rank - 1 - step;
        spirfft_axis type = axis_type(config, axis);
        if (type == SPIRFFT_AXIS_SKIP || type == SPIRFFT_AXIS_MIX)
            continue;
        line_transform line = {inverse ? inverse_type(type) : type, inverse,
                               axis == real_fourier_axis(config), config->shape[axis]};
        if (ortho)
            weigh_ends(data, axis, line.type, quad_sqrt(2));
        transform_lines(data, axis, line, arithmetic);
        if (ortho)
            weigh_ends(data, axis, inverse_type(line.type), quad_sqrt(0.5));
        growth *= logical_length(type, line.length);
    }
    return growth;
}

static quad free_scale(const spirfft_config *config, bool inverse)
{
    double scale = inverse ? config->inverse_scale : config->forward_scale;
    return scale != 0 ? scale : 1;
}

tensor reference_transform(const spirfft_config *config, spirfft_direction direction,
                           const tensor *input, tier arithmetic)
{
    bool inverse = direction == SPIRFFT_INVERSE;
    tensor data = tensor_copy(input);
    quad growth = transform_axes(config, inverse, &data, arithmetic);
    quad factor = free_scale(config, inverse);
    if (config->normalization == SPIRFFT_NORM_ORTHO)
        factor /= quad_sqrt(growth);
    else if (config->normalization == (inverse ? SPIRFFT_NORM_BACKWARD : SPIRFFT_NORM_FORWARD))
        factor /= growth;
    scale_all(&data, factor, arithmetic);
    return data;
}

/* ---- Convolutions ---------------------------------------------------------------------------- */

static bool convolves(const spirfft_config *config, uint32_t axis)
{
    return axis_type(config, axis) == SPIRFFT_AXIS_FOURIER;
}

/* Pads to the shape of `cyclic` and transforms. A mirrored index j lands at k - 1 - j. */
static tensor padded_spectrum(const spirfft_config *cyclic, const tensor *data, bool mirror,
                              tier arithmetic)
{
    tensor padded = *data;
    for (uint32_t axis = 0; axis < data->rank; axis++) {
        if (convolves(cyclic, axis))
            padded.lengths[axis] = cyclic->shape[axis];
    }
    padded = tensor_create(data->rank, padded.lengths, data->batch);
    point at = {0};
    for (uint64_t i = 0; i < data->count; i++, tensor_advance(data, &at)) {
        point to = at;
        for (uint32_t axis = 0; axis < data->rank && mirror; axis++) {
            if (convolves(cyclic, axis))
                to.index[axis] = data->lengths[axis] - 1 - at.index[axis];
        }
        quad_complex value = data->values[i];
        *tensor_at(&padded, &to) = (quad_complex){value.re, mirror ? -value.im : value.im};
    }
    transform_axes(cyclic, false, &padded, arithmetic);
    return padded;
}

/* One element of the product. `mix` is the MIX axis, or the rank. */
static quad_complex multiply_at(const tensor *signal, const tensor *filter, uint32_t mix, point at)
{
    point tap = at;
    tap.batch = mix < signal->rank ? at.index[mix] : 0;
    for (uint32_t axis = 0; axis < signal->rank; axis++)
        tap.index[axis] %= filter->lengths[axis];
    quad_complex sum = {0, 0};
    for (uint64_t channel = 0; channel < (mix < signal->rank ? signal->lengths[mix] : 1);
         channel++) {
        if (mix < signal->rank)
            at.index[mix] = tap.index[mix] = channel;
        quad_complex x = *tensor_at(signal, &at);
        quad_complex h = *tensor_at(filter, &tap);
        sum.re += x.re * h.re - x.im * h.im;
        sum.im += x.re * h.im + x.im * h.re;
    }
    return sum;
}

static tensor multiply(const spirfft_config *config, const tensor *signal, const tensor *filter)
{
    tensor product = *signal;
    uint32_t mix = 0;
    while (mix < config->rank && config->axes[mix] != SPIRFFT_AXIS_MIX)
        mix++;
    if (mix < config->rank)
        product.lengths[mix] = filter->batch;
    product = tensor_create(product.rank, product.lengths, product.batch);
    point at = {0};
    for (uint64_t i = 0; i < product.count; i++, tensor_advance(&product, &at))
        product.values[i] = multiply_at(signal, filter, mix, at);
    return product;
}

/* Where the result begins within the whole convolution. */
static uint64_t result_start(const spirfft_config *config, uint32_t axis)
{
    uint64_t last_tap = convolves(config, axis) ? tap_count(config, axis) - 1 : 0;
    if (config->convolution == SPIRFFT_CONVOLUTION_CIRCULAR)
        return config->flags & SPIRFFT_CORRELATE ? last_tap : 0;
    if (config->convolution == SPIRFFT_CONVOLUTION_SAME)
        return last_tap / 2;
    return config->convolution == SPIRFFT_CONVOLUTION_VALID ? last_tap : 0;
}

static tensor crop(const spirfft_config *config, const tensor *whole)
{
    layout kept = output_layout(config, SPIRFFT_CONVOLVE);
    tensor result = tensor_create(whole->rank, kept.lengths, whole->batch);
    point at = {0};
    for (uint64_t i = 0; i < result.count; i++, tensor_advance(&result, &at)) {
        point from = at;
        for (uint32_t axis = 0; axis < whole->rank; axis++)
            from.index[axis] = (at.index[axis] + result_start(config, axis)) % whole->lengths[axis];
        result.values[i] = *tensor_at(whole, &from);
    }
    return result;
}

tensor reference_convolution(const spirfft_config *config, const tensor *input, const tensor *taps,
                             tier arithmetic)
{
    spirfft_config cyclic = *config;
    for (uint32_t axis = 0; axis < config->rank; axis++) {
        if (convolves(config, axis) && config->convolution != SPIRFFT_CONVOLUTION_CIRCULAR)
            cyclic.shape[axis] =
                spirfft_next_fast_length(config->shape[axis] + tap_count(config, axis) - 1);
    }
    tensor signal = padded_spectrum(&cyclic, input, false, arithmetic);
    tensor filter = padded_spectrum(&cyclic, taps, config->flags & SPIRFFT_CORRELATE, arithmetic);
    tensor whole = multiply(config, &signal, &filter);
    quad growth = transform_axes(&cyclic, true, &whole, arithmetic);
    tensor result = crop(config, &whole);
    scale_all(&result, free_scale(config, false) / growth, arithmetic);
    tensor_free(&signal);
    tensor_free(&filter);
    tensor_free(&whole);
    return result;
}
