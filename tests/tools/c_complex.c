#include "tests/tools/c_complex.h"

#include <complex.h>

size_t c_complex_floats(const int *parts, size_t count, void *bytes)
{
    float _Complex *values = bytes;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)parts[2 * i] + (float)parts[2 * i + 1] * I;
    return count * sizeof *values;
}

size_t c_complex_doubles(const int *parts, size_t count, void *bytes)
{
    double _Complex *values = bytes;
    for (size_t i = 0; i < count; i++)
        values[i] = (double)parts[2 * i] + (double)parts[2 * i + 1] * I;
    return count * sizeof *values;
}
