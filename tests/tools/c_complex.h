/* Arrays as C's own complex types lay them out, for C++ to compare with. */
#ifndef SPIRFFT_TESTS_C_COMPLEX_H
#define SPIRFFT_TESTS_C_COMPLEX_H

#include <stddef.h>

/* Both write the `count` values that `parts` lists as re, im, re, im..., and return their size. */
size_t c_complex_floats(const int *parts, size_t count, void *bytes);
size_t c_complex_doubles(const int *parts, size_t count, void *bytes);

#endif
