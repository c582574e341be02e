/* What a program that is built twice tells test_agreement, on stdout: a line that names its
 * library, then any number of records, each followed by its values as doubles. */
#ifndef SPIRFFT_TESTS_COMPAT_RECORD_H
#define SPIRFFT_TESTS_COMPAT_RECORD_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct record {
    char name[96];
    double tolerance; /* for each value, as a fraction of the largest */
    size_t count;
} record;

static inline void write_record(const char *name, const char *part, double tolerance,
                                const double *values, size_t count)
{
    record head = {"", tolerance, count};
    snprintf(head.name, sizeof head.name, "%s: %s", name, part);
    fwrite(&head, sizeof head, 1, stdout);
    fwrite(values, sizeof *values, count, stdout);
}

static inline void give_up(const char *name, const char *cause)
{
    fprintf(stderr, "%s: %s\n", name, cause);
    exit(EXIT_FAILURE);
}

/* The same sequence in every build, in [-0.5, 0.5). */
static inline double next_uniform(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(*state >> 11) * 0x1p-53 - 0.5;
}

#endif
