/* Saves pictures in the Netpbm formats: PGM for one channel, PPM for three. */
#ifndef SAMPLE_IMAGE_H
#define SAMPLE_IMAGE_H

#include "sample.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* `levels` run from 0 for black to 1 for white, row by row from the top. */
static inline void save_image(const char *path, const float *levels, size_t width, size_t height,
                              size_t channels)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        fail(path, strerror(errno));
    fprintf(file, "P%d\n%zu %zu\n255\n", channels == 1 ? 5 : 6, width, height);
    for (size_t i = 0; i < width * height * channels; i++)
        fputc((int)lrintf(255 * fminf(fmaxf(levels[i], 0), 1)), file);
    if (ferror(file) || fclose(file) != 0)
        fail(path, strerror(errno));
}

#endif
