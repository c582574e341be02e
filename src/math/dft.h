#ifndef SPIRFFT_MATH_DFT_H
#define SPIRFFT_MATH_DFT_H

#include "src/math/roots.h"

/* host_dft without `full_precision`. */
void plain_dft(arena *memory, wide_complex *values, uint64_t n);

#endif
