/* What all printed text has in common, besides its kernels. */
#include "codegen/butterfly.h"
#include "codegen/glsl/printer.h"

#include <string.h>

enum { COLUMNS = 100, LEAST_COLUMNS = 24 };

void print_name_legend(text *out, bool reaches_memory)
{
    text_printf(out, "//\n"
                     "// A variable's letter says what it holds:\n"
                     "//   i  an index     c  a condition   v  a value          w  a twiddle\n"
                     "//   b  a leg of a butterfly          x  words exchanged  m  words loaded\n");
    if (reaches_memory)
        text_printf(
            out, "//   p  an address   h  a hook's result                   s  words to store\n");
}

void print_butterflies(text *out, const arithmetic *type, const needs *used)
{
    for (uint32_t radix = 2; radix <= MAX_RADIX; radix++) {
        if (used->radices >> (radix - 1) & 1) {
            text_printf(out, "\n// The DFT of %u points, in place and in natural order.\n", radix);
            print_butterfly(out, type, radix);
        }
    }
}

/* The space at which to break a line that has so much room, or 0 for none. Code breaks best after a
 * comma, and a comment at its end goes whole. */
static size_t break_in(const char *line, size_t room, bool is_comment)
{
    size_t last_space = 0, after_comma = 0;
    for (size_t i = LEAST_COLUMNS; i <= room; i++) {
        if (line[i] != ' ')
            continue;
        if (!is_comment && strncmp(line + i, " //", 3) == 0)
            return i;
        last_space = i;
        if (!is_comment && (line[i - 1] == ',' || line[i - 1] == ';'))
            after_comma = i;
    }
    return after_comma ? after_comma : last_space;
}

static void print_wrapped_line(text *out, const char *line, size_t length)
{
    int indent = (int)strspn(line, " ");
    bool is_comment = strncmp(line + indent, "//", 2) == 0;
    size_t room = COLUMNS;
    while (length > room && line[0] != '#' && line[length - 1] != '\\') {
        size_t end = break_in(line, room, is_comment);
        if (end == 0)
            break;
        const char *opening = is_comment ? "// " : "    ";
        text_printf(out, "%.*s\n%*s%s", (int)end, line, indent, "", opening);
        line += end + 1;
        length -= end + 1;
        room = COLUMNS - (size_t)indent - strlen(opening);
        is_comment |= strncmp(line, "//", 2) == 0;
    }
    text_append(out, line, length);
    text_append(out, "\n", 1);
}

void print_wrapped(text *out, const char *glsl)
{
    while (*glsl) {
        size_t length = strcspn(glsl, "\n");
        print_wrapped_line(out, glsl, length);
        glsl += glsl[length] ? length + 1 : length;
    }
}
