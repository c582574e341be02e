#include "tools/common/files.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct contents {
    void (*write)(FILE *file, const void *user);
    const void *user;
} contents;

spirfft_status fail_on_file(const char *path, spirfft_error *error)
{
    return fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT, "%s: %s", path, strerror(errno));
}

spirfft_status read_file(const char *path, void *data, size_t capacity, size_t *length,
                         spirfft_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_on_file(path, error);
    spirfft_status status = SPIRFFT_OK;
    *length = fread(data, 1, capacity, file);
    if (ferror(file))
        status = fail_on_file(path, error);
    else if (fgetc(file) != EOF)
        status = fail(error, SPIRFFT_ERROR_TOO_LARGE, "%s is larger than the limit of %zu KiB",
                      path, capacity / 1024);
    fclose(file);
    return status;
}

static bool write_and_close(FILE *file, contents data)
{
    if (!file)
        return false;
    data.write(file, data.user);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

static bool write_beside(const char *target, mode_t mode, contents data)
{
    char draft[PATH_MAX + sizeof ".XXXXXX"];
    snprintf(draft, sizeof draft, "%s.XXXXXX", target);
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return false;
    fchmod(descriptor, mode);
    if (write_and_close(fdopen(descriptor, "wb"), data) && rename(draft, target) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

spirfft_status replace_file(const char *path, void (*write)(FILE *file, const void *user),
                            const void *user, spirfft_error *error)
{
    contents data = {write, user};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) /* a pipe or a device must stay what it is */
        return write_and_close(fopen(path, "wb"), data) ? SPIRFFT_OK : fail_on_file(path, error);
    char resolved[PATH_MAX];
    if (exists && (access(path, W_OK) != 0 || !realpath(path, resolved)))
        return fail_on_file(path, error);

    /* A signal waits, so that it leaves no draft behind. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool written = exists ? write_beside(resolved, old.st_mode & ACCESSPERMS, data)
                          : write_beside(path, new_file_mode(), data);
    spirfft_status status = written ? SPIRFFT_OK : fail_on_file(path, error);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}
