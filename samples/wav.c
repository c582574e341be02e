#include "wav.h"

#include "sample.h"

#include <errno.h>
#include <string.h>

#define CONVERT "; convert it to a WAV of 16-bit PCM, as with `ffmpeg -i IN -c:a pcm_s16le OUT.wav`"

enum { FORMAT_PCM = 1, FORMAT_FLOAT = 3, FORMAT_EXTENSIBLE = 0xFFFE };
enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, MAX_BYTES = 1 << 30 };

static uint32_t read16(const uint8_t *at)
{
    return at[0] | (uint32_t)at[1] << 8;
}

static uint32_t read32(const uint8_t *at)
{
    return read16(at) | read16(at + 2) << 16;
}

static void check_header(const char *path, const uint8_t *bytes, size_t size)
{
    if (size < RIFF_HEADER || memcmp(bytes + 8, "WAVE", 4) != 0)
        fail(path, "this is not a WAV file" CONVERT);
    if (memcmp(bytes, "RIFF", 4) != 0)
        fail(path, "this is the RF64 or big-endian kind of WAV" CONVERT);
}

/* Reads to the end without asking for the size, so that a pipe works too. */
static uint8_t *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(path, strerror(errno));
    uint8_t *bytes = NULL;
    *size = 0;
    for (size_t room = 4096; !feof(file); room *= 2) {
        if (*size == MAX_BYTES)
            fail(path, "the file holds 1 GiB or more; cut it into parts");
        uint8_t *larger = realloc(bytes, room);
        if (!larger)
            fail(path, "out of memory");
        bytes = larger;
        *size += fread(bytes + *size, 1, room - *size, file);
        if (ferror(file))
            fail(path, strerror(errno));
        check_header(path, bytes, *size);
    }
    fclose(file);
    return bytes;
}

/* A recorder that was interrupted, or wrote to a pipe, leaves sizes that are too large or 0. */
static const uint8_t *find_chunk(const uint8_t *file, size_t size, const char *id, size_t *length)
{
    for (size_t at = RIFF_HEADER; at + CHUNK_HEADER <= size; at += *length + *length % 2) {
        bool found = memcmp(file + at, id, 4) == 0;
        *length = read32(file + at + 4);
        at += CHUNK_HEADER;
        bool unfinished = found && *length == 0 && read32(file + 4) <= at;
        if (*length > size - at || unfinished)
            *length = size - at;
        if (found)
            return file + at;
    }
    return NULL;
}

static void check_encoding(const char *path, const uint8_t *format, size_t length)
{
    uint32_t encoding = read16(format);
    if (encoding == FORMAT_EXTENSIBLE && length >= 26)
        encoding = read16(format + 24);
    if (encoding == FORMAT_FLOAT)
        fail(path, "the samples are floating point" CONVERT);
    if (encoding != FORMAT_PCM)
        fail(path, "the samples are compressed" CONVERT);
    if (read16(format + 14) != 16) {
        char reason[160];
        snprintf(reason, sizeof reason, "the samples have %u bits" CONVERT, read16(format + 14));
        fail(path, reason);
    }
}

wav read_wav(const char *path)
{
    size_t size = 0;
    size_t length = 0;
    wav sound = {.file = read_file(path, &size)};

    const uint8_t *format = find_chunk(sound.file, size, "fmt ", &length);
    if (!format || length < 16)
        fail(path, "the file is damaged: it has no complete format chunk");
    check_encoding(path, format, length);
    sound.channels = read16(format + 2);
    sound.rate = read32(format + 4);
    if (sound.channels == 0 || sound.rate == 0)
        fail(path, "the file is damaged: it gives no channels or no sample rate");

    sound.samples = find_chunk(sound.file, size, "data", &length);
    sound.length = sound.samples ? (uint32_t)(length / 2 / sound.channels) : 0;
    if (sound.length == 0)
        fail(path, "the file holds no samples");
    return sound;
}
