/* FFTW's half-complex and Hartley arrays, to and from the half spectra of R2C. */
#ifndef SPIRFFT_COMPAT_FFTW_HALFCOMPLEX_H
#define SPIRFFT_COMPAT_FFTW_HALFCOMPLEX_H

#include "compat/fftw/api.h"

/* Packed reals [before][length][after], whose spectra are [before][length / 2 + 1][after]. */
typedef struct lines {
    size_t before;
    size_t length;
    size_t after;
} lines;

/* `kind` is FFTW_R2HC or FFTW_DHT. */
void reals_from_spectra(r2r_kind kind, lines shape, const real *spectra, real *reals);
void spectra_from_halfcomplex(lines shape, const real *reals, real *spectra);

#endif
