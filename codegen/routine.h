/* A transform and its inverse as functions for someone else's shader. Their kernels take values
 * from the caller's registers and give them back, and reach no buffer. */
#ifndef SPIRFFT_CODEGEN_ROUTINE_H
#define SPIRFFT_CODEGEN_ROUTINE_H

#include "codegen/kernel.h"

#include <spirfft/generate.h>

/* The thread's index, as a routine's kernels name it. */
#define ROUTINE_THREAD "gl_LocalInvocationIndex"

typedef struct routine {
    const char *name; /* every global name starts with it */
    spirfft_language language;
    arithmetic type;
    const char *summary; /* lines for the comment at its top */

    uint32_t length, threads, rows, values;
    shared_array shared;     /* of single words, so that any two routines can share one */
    const char *shared_name; /* the caller's array, or NULL for one of its own */

    table_list tables;
    const char *table_bytes; /* what SLOT_TABLES would hold */
    const char *table_name;  /* the caller's array of those words, or NULL to print them */

    struct routine_kernel {
        kernel *body;
        const char *comment;
    } kernels[2]; /* forward and inverse */
} routine;

const char *print_routine(arena *memory, const routine *r);

/* Whether roots of unity are computed where they are needed, and not read from tables. */
bool routine_computes_roots(const number *type);

#endif
