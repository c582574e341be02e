#include "tools/bench/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

spirfft_status library_open(const char *file, const char *prefix, const symbol *symbols,
                            size_t count, spirfft_error *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return fail(error, SPIRFFT_ERROR_UNSUPPORTED, "%s", dlerror());
    for (size_t i = 0; i < count; i++) {
        char name[128];
        snprintf(name, sizeof name, "%s%s", prefix, symbols[i].name);
        void *function = dlsym(library, name);
        if (!function)
            return fail(error, SPIRFFT_ERROR_UNSUPPORTED, "%s has no %s", file, name);
        memcpy(symbols[i].pointer, &function, sizeof function);
    }
    return SPIRFFT_OK;
}
