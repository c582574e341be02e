#include "src/cache/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A name is a hash in hexadecimal and this, with a random ending while the file is written. */
#define EXTENSION ".spirfft"
enum { HASH_DIGITS = 16, NAME_CAPACITY = 32, MAX_FILE_BYTES = 1 << 30 };

static bool entry_path(char path[PATH_MAX], const char *folder, uint64_t origin, byte_span key,
                       const char *ending)
{
    return snprintf(path, PATH_MAX, "%s/%016" PRIx64 EXTENSION "%s", folder,
                    hash_bytes(origin, key.data, key.size), ending) < PATH_MAX;
}

static bool read_entry(int file, cache_entry *entry)
{
    struct stat about;
    if (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size > MAX_FILE_BYTES)
        return false;
    size_t size = (size_t)about.st_size;
    void *data = malloc(size);
    bool sound = data && read(file, data, size) == about.st_size &&
                 entry_decode(data, size, entry, NULL) == SPIRFFT_OK;
    free(data);
    return sound;
}

bool folder_read(const char *folder, uint64_t origin, byte_span key, cache_entry *entry)
{
    char path[PATH_MAX];
    if (!entry_path(path, folder, origin, key, ""))
        return false;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    *entry = (cache_entry){0};
    if (read_entry(file, entry) && entry->origin == origin && entry_has_key(entry, key))
        futimens(file, NULL); /* marks it as lately used */
    else
        entry_free(entry);
    close(file);
    return entry->encoded != NULL;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void folder_write(const char *folder, const cache_entry *entry)
{
    char path[PATH_MAX], draft[PATH_MAX];
    if (!entry_path(path, folder, entry->origin, entry->key, "") ||
        !entry_path(draft, folder, entry->origin, entry->key, ".XXXXXX"))
        return;
    make_parents(path);
    int file = mkstemp(draft);
    if (file < 0)
        return;
    bool whole = write(file, entry->encoded, entry->encoded_size) == (ssize_t)entry->encoded_size;
    if (close(file) != 0 || !whole || rename(draft, path) != 0)
        unlink(draft);
}

typedef struct cache_file {
    char name[NAME_CAPACITY];
    time_t used;
    uint64_t bytes;
} cache_file;

static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS && strlen(name) < NAME_CAPACITY &&
           strncmp(name + HASH_DIGITS, EXTENSION, strlen(EXTENSION)) == 0;
}

static size_t list_files(DIR *listing, cache_file **files)
{
    size_t count = 0, capacity = 0;
    for (const struct dirent *item; (item = readdir(listing));) {
        struct stat about;
        if (!is_ours(item->d_name) || fstatat(dirfd(listing), item->d_name, &about, 0) != 0)
            continue;
        if (count == capacity) {
            capacity = 2 * capacity + 64;
            cache_file *more = realloc(*files, capacity * sizeof *more);
            if (!more)
                break;
            *files = more;
        }
        cache_file *file = &(*files)[count++];
        *file = (cache_file){.used = about.st_mtime, .bytes = (uint64_t)about.st_size};
        memcpy(file->name, item->d_name, strlen(item->d_name) + 1);
    }
    return count;
}

static int latest_first(const void *a, const void *b)
{
    const cache_file *first = a, *second = b;
    return (first->used < second->used) - (first->used > second->used);
}

static void delete_oldest(DIR *listing, cache_file *files, size_t count, uint64_t kept_bytes)
{
    qsort(files, count, sizeof *files, latest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += files[i].bytes;
        if (total > kept_bytes)
            unlinkat(dirfd(listing), files[i].name, 0);
    }
}

void folder_trim(const char *folder, uint64_t bytes)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    cache_file *files = NULL;
    size_t count = list_files(listing, &files);
    if (files)
        delete_oldest(listing, files, count, bytes);
    free(files);
    closedir(listing);
}
