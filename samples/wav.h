/* Reads WAV files of 16-bit PCM, with any number of channels. */
#ifndef SAMPLE_WAV_H
#define SAMPLE_WAV_H

#include <stdint.h>

typedef struct wav {
    uint32_t rate;
    uint32_t channels;
    uint32_t length;        /* samples in each channel */
    const uint8_t *samples; /* little-endian, with the channels interleaved */
    uint8_t *file;          /* holds the samples; free() it */
} wav;

/* Exits with the reason if the file is anything else. */
wav read_wav(const char *path);

#endif
