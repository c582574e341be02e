/* Entries on disk, one to a file, which any number of threads and processes may share. A cache
 * only saves time, so nothing here reports a failure. */
#ifndef SPIRFFT_CACHE_FOLDER_H
#define SPIRFFT_CACHE_FOLDER_H

#include "src/cache/entry.h"

bool folder_read(const char *folder, uint64_t origin, byte_span key, cache_entry *entry);

/* Makes the folder if need be. Readers see the whole file or none of it. */
void folder_write(const char *folder, const cache_entry *entry);

/* Deletes the files used least lately until ours take at most `bytes`. */
void folder_trim(const char *folder, uint64_t bytes);

#endif
