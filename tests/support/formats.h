/* Every memory format to and from quadruple precision, written apart from the library's own code.
 */
#ifndef SPIRFFT_TESTS_FORMATS_H
#define SPIRFFT_TESTS_FORMATS_H

#include <spirfft/spirfft.h>

#include <float.h>

#if LDBL_MANT_DIG >= 113
typedef long double quad;
#else
typedef __float128 quad;
#endif

typedef struct quad_complex {
    quad re, im;
} quad_complex;

/* These take a precision as a format in memory, and one real number in it. */
size_t real_bytes(spirfft_precision precision);
quad real_load(spirfft_precision precision, const void *place);
void real_store(spirfft_precision precision, void *place, quad value); /* to nearest even */
quad real_round(spirfft_precision precision, quad value);

quad quad_sqrt(quad value);

#endif
