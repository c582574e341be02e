/* Building a spirfft_audit. shader.c and plan.c each decide what counts as a finding. */
#ifndef SPIRFFT_AUDIT_AUDIT_H
#define SPIRFFT_AUDIT_AUDIT_H

#include "src/audit/operations.h"

#include <spirfft/audit.h>

enum { AUDIT_FLAGS = SPIRFFT_AUDIT | SPIRFFT_AUDIT_INT64 | SPIRFFT_AUDIT_ERROR };

/* Calls audit_add for what it finds in `subject`. `memory` is the audit's own arena. */
typedef void audit_function(spirfft_audit *audit, arena *memory, const void *subject);

/* With SPIRFFT_AUDIT_ERROR a finding is a failure, and the report is its message. */
spirfft_status audit_create(audit_function *examine, const void *subject, uint32_t flags,
                            spirfft_audit **result, spirfft_error *error);

/* Keeps a copy under this file name, unless the line is silenced or the flags pass it over. */
void audit_add(spirfft_audit *audit, const wide_operation *found, const char *file);

/* Compiles GLSL that has no #include left. Each operation's file is its source string's number. */
operation_list find_in_glsl(arena *memory, const char *glsl);

#endif
