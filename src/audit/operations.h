/* Finds the 64-bit operations in a module, and guesses why each is there. */
#ifndef SPIRFFT_AUDIT_OPERATIONS_H
#define SPIRFFT_AUDIT_OPERATIONS_H

#include "src/audit/module.h"
#include "src/audit/source.h"

typedef enum width { WIDTH_FLOAT64, WIDTH_INT64, WIDTH_COUNT } width;

typedef enum operation_kind {
    KIND_ARITHMETIC,
    KIND_CONVERSION,
    KIND_LIBRARY_CALL,
    /* Loads and the like cost nothing, but the module still needs the device feature. One is
     * listed only if there is no other operation of its width. */
    KIND_MOVE,
} operation_kind;

typedef struct wide_operation {
    place where; /* its file is "" if the module does not say */
    const char *function, *name, *cause;
    width width;
    operation_kind kind;
    bool silenced;
} wide_operation;

typedef struct operation_list {
    wide_operation *items;
    size_t count;
} operation_list;

/* What the sf_ functions do is listed where they are called. `glsl` is the module's text if that
 * is known, or else NULL. */
operation_list find_wide_operations(arena *memory, const module *code, const char *glsl);

#endif
