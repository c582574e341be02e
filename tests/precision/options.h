#ifndef SPIRFFT_TESTS_PRECISION_OPTIONS_H
#define SPIRFFT_TESTS_PRECISION_OPTIONS_H

#include <stdbool.h>
#include <string.h>

static inline bool has_option(int argc, char **argv, const char *option)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], option) == 0)
            return true;
    return false;
}

#endif
