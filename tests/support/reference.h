/* What a config computes, by FFTW. In a high tier this is the right answer, and in the tier of the
 * execution it shows FFTW's own error. Gaps and hooks are left to the caller. */
#ifndef SPIRFFT_TESTS_REFERENCE_H
#define SPIRFFT_TESTS_REFERENCE_H

#include "tests/support/fftw_lines.h"

tensor reference_transform(const spirfft_config *config, spirfft_direction direction,
                           const tensor *input, tier arithmetic);

/* The batch of `taps` is the filter_count. */
tensor reference_convolution(const spirfft_config *config, const tensor *input, const tensor *taps,
                             tier arithmetic);

#endif
