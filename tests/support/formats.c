#include "tests/support/formats.h"

#include <math.h>
#include <string.h>

/* A 16-bit format, by the length of its fraction. */
enum { BF16_FRACTION = 7, F16_FRACTION = 10, SIGN_BIT = 0x8000 };

static int bias_of(int fraction_bits)
{
    return (1 << (14 - fraction_bits)) - 1;
}

static double widen_short(uint16_t bits, int fraction_bits)
{
    int bias = bias_of(fraction_bits);
    int exponent = (bits & ~SIGN_BIT) >> fraction_bits;
    int fraction = bits & ((1 << fraction_bits) - 1);
    double size = ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
    if (exponent == 0)
        size = ldexp(fraction, 1 - bias - fraction_bits);
    if (exponent == 2 * bias + 1)
        size = fraction != 0 ? NAN : INFINITY;
    return bits & SIGN_BIT ? -size : size;
}

static uint16_t narrow_short(quad value, int fraction_bits)
{
    int bias = bias_of(fraction_bits);
    int infinity = (2 * bias + 1) << fraction_bits;
    int sign = signbit((double)value) ? SIGN_BIT : 0;
    quad size = sign ? -value : value;
    if (isnan((double)value))
        return SIGN_BIT - 1;
    if (size >= ldexp(1, bias + 1))
        return (uint16_t)(sign | infinity);
    int exponent = ilogb(fmax((double)size, ldexp(1, 1 - bias)));
    /* Adding 2^112 leaves a quad no fraction. A carry runs on into the exponent, as it should. */
    quad units = size * ldexp(1, fraction_bits - exponent) + 0x1p112 - 0x1p112;
    return (uint16_t)(sign | (((exponent + bias - 1) << fraction_bits) + (int)units));
}

size_t real_bytes(spirfft_precision precision)
{
    if (precision == SPIRFFT_BF16 || precision == SPIRFFT_F16)
        return 2;
    if (precision == SPIRFFT_F32 || precision == SPIRFFT_PRECISION_DEFAULT)
        return 4;
    return precision == SPIRFFT_DOUBLE_DOUBLE ? 16 : 8;
}

typedef union real_bits {
    uint16_t half;
    float single;
    double pair[2];
} real_bits;

static int fraction_of(spirfft_precision precision)
{
    return precision == SPIRFFT_BF16 ? BF16_FRACTION : F16_FRACTION;
}

quad real_load(spirfft_precision precision, const void *place)
{
    real_bits bits;
    memcpy(&bits, place, real_bytes(precision));
    switch (real_bytes(precision)) {
    case 2:
        return widen_short(bits.half, fraction_of(precision));
    case 4:
        return bits.single;
    case 8:
        return bits.pair[0];
    default:
        return (quad)bits.pair[0] + bits.pair[1];
    }
}

void real_store(spirfft_precision precision, void *place, quad value)
{
    real_bits bits = {.pair = {(double)value}};
    if (real_bytes(precision) == 2)
        bits.half = narrow_short(value, fraction_of(precision));
    else if (real_bytes(precision) == 4)
        bits.single = (float)value;
    else if (precision == SPIRFFT_DOUBLE_DOUBLE && isfinite(bits.pair[0]))
        bits.pair[1] = (double)(value - bits.pair[0]);
    memcpy(place, &bits, real_bytes(precision));
}

quad real_round(spirfft_precision precision, quad value)
{
    real_bits bits;
    real_store(precision, &bits, value);
    return real_load(precision, &bits);
}

quad quad_sqrt(quad value)
{
    quad root = sqrt((double)value);
    for (int i = 0; i < 2 && root > 0; i++)
        root = (root + value / root) / 2;
    return root;
}
