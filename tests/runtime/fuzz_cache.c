/* The reader of cache files and exports, for libFuzzer. */
#include "src/cache/store.h"

#include <stdlib.h>
#include <string.h>

static void expect(bool truth)
{
    if (!truth)
        abort();
}

/* What is accepted must be just what we would have written, and must be found again. */
static bool loads(const void *data, size_t size)
{
    cache_store store;
    expect(store_open(&store, "", 0, NULL) == SPIRFFT_OK);
    bool held = store_hold(&store, data, size, NULL) == SPIRFFT_OK;
    cache_entry entry, again, found;
    for (size_t at = 0; held && at < size; at += entry.encoded_size, entry_free(&entry)) {
        expect(entry_decode((const char *)data + at, size - at, &entry, NULL) == SPIRFFT_OK);
        expect(entry_encode(&entry, &again, NULL) == SPIRFFT_OK);
        expect(memcmp(again.encoded, (const char *)data + at, again.encoded_size) == 0);
        expect(store_find(&store, entry.key, &found, NULL) == SPIRFFT_OK && found.encoded);
        entry_free(&again);
        entry_free(&found);
    }
    store_close(&store);
    return held;
}

/* Random bytes never pass the checksum, so they also make a sound entry and then damage it. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    loads(data, size);
    if (size < 4)
        return 0;
    size_t key = data[0] % size, portable = data[1] % (size - key);
    cache_entry entry, parts = {.key = {data, key},
                                .portable = {data + key, portable},
                                .native = {data + key + portable, size - key - portable},
                                .origin = data[2] & 1};
    expect(entry_encode(&parts, &entry, NULL) == SPIRFFT_OK);
    size_t whole = entry.encoded_size, place = data[2] % whole;
    uint8_t *twice = malloc(2 * whole);
    expect(twice);
    memcpy(twice, entry.encoded, whole);
    memcpy(twice + whole, entry.encoded, whole);
    expect(loads(twice, 2 * whole));
    expect(loads(twice, whole + place) == (place == 0));
    twice[place] ^= data[3];
    expect(loads(twice, 2 * whole) == (data[3] == 0));
    free(twice);
    entry_free(&entry);
    return 0;
}
