/* What a kernel expects of whoever dispatches it. */
#ifndef SPIRFFT_CODEGEN_INTERFACE_H
#define SPIRFFT_CODEGEN_INTERFACE_H

#include <spirfft/spirfft.h>

/* Without buffer addresses, a slot is the storage buffer at that binding of set 0. */
typedef enum slot {
    SLOT_INPUT,
    SLOT_INPUT_IMAG,
    SLOT_OUTPUT,
    SLOT_OUTPUT_IMAG,
    SLOT_SCRATCH,
    SLOT_TABLES,
    SLOT_FILTER,
    SLOT_HOOK, /* the first of them */
    SLOT_COUNT = SLOT_HOOK + SPIRFFT_MAX_HOOK_BUFFERS,
} slot;

/* Exactly the 128 bytes that every device offers. */
typedef struct push_constants {
    uint64_t addresses[SLOT_COUNT]; /* with descriptors, byte offsets within the bindings */
    uint32_t batch;                 /* items in this round */
    uint32_t first_item;            /* of this round, for hooks; the addresses already lead to it */
    uint8_t hook_constants[SPIRFFT_MAX_HOOK_CONSTANT_BYTES];
} push_constants;

/* A kernel that serves both directions has no hooks, and finds this in hook_constants instead. */
typedef uint32_t inverse_flag;

/* Workgroups are numbered y * (groups along x) + x. Surplus ones do nothing. */

#endif
