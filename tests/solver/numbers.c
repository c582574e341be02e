#include "tests/solver/numbers.h"

#include "tests/support/tensor.h"

#include <math.h>
#include <stdlib.h>

enum { GUARD = 0xff }; /* a NaN in every precision */

spirfft_context *gpu_for(setting where)
{
    return test_gpu(&SPIRFFT_CONTEXT_OPTIONS(.disable = where.disable, .max_groups = 64));
}

static quad random_real(rng *source)
{
    return random_centred(source) + (quad)random_centred(source) * 0x1p-53;
}

numbers random_numbers(setting where, spirfft_element element, size_t count, rng *source)
{
    size_t size = real_bytes(where.precision) * (element == SPIRFFT_REAL ? 1 : 2);
    char *guarded = memset(test_alloc(count + 2, size), GUARD, (count + 2) * size);
    numbers array = {where.precision, element, count, size, guarded + size, {NULL, size}};
    for (size_t i = 0; i < count; i++) {
        quad re = random_real(source);
        set_number(&array, i, (quad_complex){re, random_real(source)});
    }
    assert_ok(
        spirfft_buffer_create(gpu_for(where), (count + 2) * size, &array.view.buffer, &error));
    upload(&array);
    return array;
}

void upload(const numbers *array)
{
    assert_ok(spirfft_buffer_write(array->view.buffer, 0, array->bytes - array->size,
                                   (array->count + 2) * array->size, &error));
}

void download(numbers *array)
{
    char *before = array->bytes - array->size, *after = array->bytes + array->count * array->size;
    assert_ok(spirfft_buffer_read(array->view.buffer, 0, before, (array->count + 2) * array->size,
                                  &error));
    for (size_t i = 0; i < array->size; i++)
        assert_int_equal((uint8_t)(before[i] & after[i]), GUARD);
}

void free_numbers(numbers *array)
{
    spirfft_buffer_destroy(array->view.buffer);
    free(array->bytes - array->size);
}

quad_complex number_at(const numbers *array, size_t i)
{
    const char *place = array->bytes + i * array->size;
    return (quad_complex){
        real_load(array->precision, place),
        array->element == SPIRFFT_REAL ? 0 : real_load(array->precision, place + array->size / 2)};
}

void set_number(numbers *array, size_t i, quad_complex value)
{
    char *place = array->bytes + i * array->size;
    real_store(array->precision, place, value.re);
    if (array->element == SPIRFFT_COMPLEX)
        real_store(array->precision, place + array->size / 2, value.im);
}

quad_complex plus(quad_complex a, quad_complex b)
{
    return (quad_complex){a.re + b.re, a.im + b.im};
}

quad_complex times(quad_complex a, quad_complex b)
{
    return (quad_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

double magnitude(quad_complex z)
{
    return hypot((double)z.re, (double)z.im);
}

void assert_close(const numbers *array, size_t i, quad_complex exact, double scale,
                  double roundings)
{
    double roundoff = array->precision == SPIRFFT_F32             ? 0x1p-24
                      : array->precision == SPIRFFT_DOUBLE_DOUBLE ? 0x1p-104
                                                                  : 0x1p-53;
    quad_complex got = number_at(array, i);
    double miss = magnitude((quad_complex){got.re - exact.re, got.im - exact.im});
    if (!(miss <= roundings * roundoff * scale))
        fail_msg("element %zu in precision %d is (%g, %g), and misses (%g, %g) by %g", i,
                 array->precision, (double)got.re, (double)got.im, (double)exact.re,
                 (double)exact.im, miss);
}
