/* Straight-line DFTs of any small length, for every number type. */
#ifndef SPIRFFT_CODEGEN_BUTTERFLY_H
#define SPIRFFT_CODEGEN_BUTTERFLY_H

#include "codegen/number.h"

enum { MAX_RADIX = 64 };

/* Defines `void dftN(inout value v0, inout value v1, ...)`: the forward DFT in natural order. */
void print_butterfly(text *out, const arithmetic *type, uint32_t radix);

/* Its time, in the units of number.add_cost. Cheap enough for the planner's inner loops. */
float butterfly_cost(const number *type, uint32_t radix);

#endif
