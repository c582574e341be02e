/* The names, lines and text that a compiler has left in a module, in either of their two forms. */
#ifndef SPIRFFT_AUDIT_DEBUG_INFO_H
#define SPIRFFT_AUDIT_DEBUG_INFO_H

#include "src/audit/module.h"
#include "src/audit/source.h"

/* By id: the text of each OpString and each function's name; "" for all else. */
const char **read_strings(arena *memory, const module *code);

/* Scans the source text that the module carries. */
void scan_embedded_sources(source_marks *marks, const module *code, const char *const *strings);

/* Moves `where` if the instruction is one that gives a line. */
void follow_line(const module *code, const char *const *strings, const instruction *step,
                 place *where);

#endif
