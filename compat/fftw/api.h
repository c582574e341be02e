/* FFTW's interface in one precision. Every file here is compiled once for each.
 *
 * The declarations come from fftw3.h, the header that the programs were compiled with, so the
 * compiler checks our signatures and flag values against theirs. */
#ifndef SPIRFFT_COMPAT_FFTW_API_H
#define SPIRFFT_COMPAT_FFTW_API_H

#include <spirfft/spirfft.h>

#pragma GCC visibility push(default)
#include <fftw3.h>
#pragma GCC visibility pop

#ifdef SPIRFFT_FFTW_FLOAT
#define X(name) fftwf_##name
#define PRECISION SPIRFFT_F32
#define PREFIX "fftwf"
typedef float real;
#else
#define X(name) fftw_##name
#define PRECISION SPIRFFT_F64
#define PREFIX "fftw"
typedef double real;
#endif

typedef X(plan) plan_handle;
typedef X(complex) complex_pair;
typedef X(iodim) iodim;
typedef X(iodim64) iodim64;
typedef X(r2r_kind) r2r_kind;

/* New in FFTW 3.3.11. NOLINTNEXTLINE(readability-redundant-declaration) */
SPIRFFT_API plan_handle X(copy_plan)(plan_handle plan);

#endif
