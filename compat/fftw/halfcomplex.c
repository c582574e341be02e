/* Frequency k of a line of n has two places among the reals, k and n - k. Half-complex order keeps
 * re and im there, and the Hartley transform re - im and re + im. Frequencies 0 and n / 2 are real
 * and have one place. */
#include "compat/fftw/halfcomplex.h"

typedef struct places {
    size_t low;
    size_t high;
    bool paired;
} places;

static size_t count_frequencies(lines shape)
{
    return shape.before * (shape.length / 2 + 1);
}

static places places_of(lines shape, size_t frequency)
{
    size_t k = frequency % (shape.length / 2 + 1);
    size_t start = frequency / (shape.length / 2 + 1) * shape.length;
    return (places){.low = (start + k) * shape.after,
                    .high = (start + shape.length - k) * shape.after,
                    .paired = k > 0 && 2 * k < shape.length};
}

void reals_from_spectra(r2r_kind kind, lines shape, const real *spectra, real *reals)
{
    bool hartley = kind == FFTW_DHT;
    for (size_t frequency = 0; frequency < count_frequencies(shape); frequency++) {
        places at = places_of(shape, frequency);
        for (size_t i = 0; i < shape.after; i++) {
            real re = *spectra++;
            real im = *spectra++;
            reals[at.low + i] = hartley && at.paired ? re - im : re;
            if (at.paired)
                reals[at.high + i] = hartley ? re + im : im;
        }
    }
}

void spectra_from_halfcomplex(lines shape, const real *reals, real *spectra)
{
    for (size_t frequency = 0; frequency < count_frequencies(shape); frequency++) {
        places at = places_of(shape, frequency);
        for (size_t i = 0; i < shape.after; i++) {
            *spectra++ = reals[at.low + i];
            *spectra++ = at.paired ? reals[at.high + i] : 0;
        }
    }
}
