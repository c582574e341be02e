/* An ordered sequence of uploads, commands and downloads, through a bounded amount of staging
 * memory. Two jobs take turns, so the host copies for one while the device works on the other.
 * A sequence that fits the first job is a single submission. */
#ifndef SPIRFFT_VULKAN_STREAM_H
#define SPIRFFT_VULKAN_STREAM_H

#include "src/vulkan/job.h"

enum { MAX_DOWNLOADS = 4 };

typedef struct stream_lane {
    job *work;
    uint64_t used; /* of its staging buffer */
    uint32_t download_count;
    struct download {
        void *target;
        const void *staged;
        size_t bytes;
    } downloads[MAX_DOWNLOADS]; /* to finish once the job has */
} stream_lane;

typedef struct stream {
    spirfft_context *context;
    uint64_t staging_bytes; /* in each lane */
    stream_lane lanes[2];
    uint32_t turn;
} stream;

/* `bytes` is how much will pass in all. Close the stream even if this fails. */
spirfft_status stream_open(stream *link, spirfft_context *context, uint64_t bytes,
                           spirfft_error *error);

/* `data` has been read when this returns. */
spirfft_status stream_write(stream *link, spirfft_view target, const void *data, size_t bytes,
                            spirfft_error *error);

/* `data` is complete only once the stream is closed. */
spirfft_status stream_read(stream *link, spirfft_view source, void *data, size_t bytes,
                           spirfft_error *error);

/* Takes the next commands. What the first one lends, once, lasts until the stream is closed. */
spirfft_recorder *stream_recorder(const stream *link);

/* Finishes the sequence if `status` is OK, and otherwise abandons it and passes `status` on. */
spirfft_status stream_close(stream *link, spirfft_status status, spirfft_error *error);

#endif
