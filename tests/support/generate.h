#ifndef SPIRFFT_TESTS_GENERATE_H
#define SPIRFFT_TESTS_GENERATE_H

#include "tests/support/trial.h"

/* A valid trial of any kind, shape, layout, precision and placement, often on lowered limits. It
 * plans one direction, and has at most about `max_elements` in an item. */
trial random_trial(uint64_t seed, uint64_t max_elements);

/* A length from 2 to `most`, evenly spread over the logarithm. Half of them are smooth. */
uint64_t random_length(uint64_t seed, uint64_t most);

#endif
