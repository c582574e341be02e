#include "src/math/dft.h"

#include <string.h>

typedef wide scalar;
typedef wide_complex value;

#define scalar_of(a) (a)
#define scalar_add wide_add
#define scalar_sub(a, b) wide_add(a, wide_neg(b))
#define scalar_mul wide_mul
#include "src/math/stockham.h"

void host_dft(arena *memory, wide_complex *values, uint64_t n, bool full_precision)
{
    if (!full_precision) {
        plain_dft(memory, values, n);
        return;
    }
    const value *result = stockham(memory, values, ARENA_NEW(memory, value, n), n);
    memmove(values, result, n * sizeof *values);
}
