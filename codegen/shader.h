/* One dispatch: a kernel, or a relay of them, with all that its GLSL needs. */
#ifndef SPIRFFT_CODEGEN_SHADER_H
#define SPIRFFT_CODEGEN_SHADER_H

#include "codegen/kernel.h"

enum { MAX_RELAY = 3, RELAY_FIRST_COUNTER = 32 };
enum { TICKET_BYTES = 16 }; /* of shared memory, beside the exchanges' */

/* Variables that a kernel's indices may name. */
#define VARIABLE_THREAD "thread"
#define VARIABLE_SLAB "slab" /* in a relay */
#define VARIABLE_TILE "tile" /* within the slab, in a relay */
#define VARIABLE_BATCH "sf_batch"
#define VARIABLE_FIRST_ITEM "sf_first_item"
#define VARIABLE_DETOURS "sf_detours" /* in a shader whose ring is a detour */
#define VARIABLE_INVERSE "sf_inverse" /* in a two-way shader */

/* Functions that a kernel's hook calls may name. Each passes the call on to the caller's own. */
#define HOOK_READ "sf_hook_read"
#define HOOK_LOAD "sf_hook_load"
#define HOOK_SPECTRUM "sf_hook_spectrum"
#define HOOK_STORE "sf_hook_store"
#define HOOK_WRITE "sf_hook_write"

/* How a lone kernel's workgroups take its tiles, if not from first to last. At most one is set. */
typedef struct tile_order {
    bool is_backwards;
    uint32_t interleaved_run; /* so many from each item in turn */
} tile_order;

/* The data are cut into slabs, and each kernel cuts a slab into tiles. With one kernel, a slab is a
 * tile and a workgroup's number is its slab.
 *
 * Several kernels form a relay, in which each follows the one before at a short distance and finds
 * its input still in the cache. Workgroups draw tickets, so that they only ever wait for one that
 * has started. Every beat of tickets holds `share` tiles of each kernel. The counters lie at the
 * start of the scratch: the tickets', and then one for each kernel and slab. */
typedef struct shader {
    arithmetic type;
    uint32_t threads;
    shared_array shared;
    table_list tables;
    bool two_way;    /* serves both directions, and is told which by VARIABLE_INVERSE */
    bool is_one_row; /* its workgroups fit along x, so there are none to spare */
    bool late_loads; /* keeps the compiler from moving loads up past a barrier */

    uint32_t kernel_count;
    struct shader_kernel {
        kernel *body;
        const char *comment;
        uint32_t tiles, share;
    } kernels[MAX_RELAY];
    uint64_t lines_per_item, fixed_lines, lines_per_slab; /* these give the number of slabs */
    tile_order order;
    uint32_t beats_per_slab, lag_beats;
    uint32_t ring_slabs; /* if set, the first kernel stays within so many slabs of the last */
    bool ring_is_detour; /* and that only where VARIABLE_DETOURS is 1 */

    uint32_t rank;
    spirfft_hooks hooks; /* all NULL if it calls none */
    const char *spectrum_hook;
    const char *hooks_field; /* of the config, for the compiler's messages */
    const char *hook_constants;
    const spirfft_hook_buffer *hook_buffers;
} shader;

/* A shader's text, and what it must be given. */
typedef struct printed_shader {
    const char *glsl;
    slot_set slots;
    resources declared;
} printed_shader;

printed_shader print_shader(arena *memory, const shader *description);

#endif
