/* Roots of unity, and the host transform that prepares Rader's and Bluestein's filters. */
#ifndef SPIRFFT_MATH_ROOTS_H
#define SPIRFFT_MATH_ROOTS_H

#include "src/base/arena.h"
#include "src/math/wide.h"

/* exp(-2 pi i k / n), for n up to 2^53. Exact on the axes, and symmetric about them. */
wide_complex unit_root(uint64_t k, uint64_t n);

/* Many roots of one order, each the product of two entries of tables about sqrt(n) long. */
typedef struct root_source root_source;
root_source *root_source_create(arena *memory, uint64_t n);
wide_complex root_source_get(const root_source *source, uint64_t k); /* k < n */

/* The forward DFT in place, for lengths with small prime factors. With `full_precision` unset it
 * works in plain doubles, several times as fast. */
void host_dft(arena *memory, wide_complex *values, uint64_t n, bool full_precision);

#endif
