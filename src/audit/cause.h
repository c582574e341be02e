/* Guesses at what made an operation 64 bits wide. */
#ifndef SPIRFFT_AUDIT_CAUSE_H
#define SPIRFFT_AUDIT_CAUSE_H

#include "src/audit/operations.h"

/* What the 64-bit values in an expression came from. */
typedef enum origin {
    ORIGIN_CONSTANT = 1 << 0,
    ORIGIN_WIDENING = 1 << 1,
    ORIGIN_VARIABLE = 1 << 2,
} origin;

typedef struct evidence {
    width width;
    uint32_t origins; /* origin bits, of the operands */
    uint32_t marks;   /* mark bits, of the line */
    bool is_conversion;
    bool is_promoted_fma; /* one of its own arguments was widened */
} evidence;

const char *likely_cause(evidence facts);

#endif
