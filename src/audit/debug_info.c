#include "src/audit/debug_info.h"

#include <spirfft/audit.h>
#include <string.h>

/* Instructions of NonSemantic.Shader.DebugInfo.100, whose operands start at word 5. */
enum { DEBUG_SOURCE = 35, DEBUG_SOURCE_CONTINUED = 102, DEBUG_LINE = 103, DEBUG_NO_LINE = 104 };

static bool is_debug(const instruction *step, uint32_t number)
{
    return step->set == SET_DEBUG_INFO && step->words[4] == number;
}

const char **read_strings(arena *memory, const module *code)
{
    const char **strings = ARENA_NEW(memory, const char *, code->id_bound);
    for (uint32_t id = 0; id < code->id_bound; id++)
        strings[id] = "";
    for (const instruction *step = code->instructions; step < code->instructions + code->count;
         step++) {
        if (step->opcode == OP_STRING)
            strings[step->result] = instruction_string(memory, step, 2);
        if (step->opcode == OP_NAME && code->definitions[step->words[1]]->opcode == OP_FUNCTION) {
            const char *mangled = instruction_string(memory, step, 2);
            strings[step->words[1]] =
                arena_printf(memory, "%.*s", (int)strcspn(mangled, "("), mangled);
        }
    }
    return strings;
}

/* The piece of source text that the instruction holds, or NULL. It sets `file` if it starts one. */
static const char *piece_of_source(arena *memory, const instruction *step,
                                   const char *const *strings, const char **file)
{
    if (step->opcode == OP_SOURCE && step->word_count > 4) {
        *file = strings[step->words[3]];
        return instruction_string(memory, step, 4);
    }
    if (is_debug(step, DEBUG_SOURCE) && step->word_count > 6) {
        *file = strings[step->words[5]];
        return strings[step->words[6]];
    }
    if (step->opcode == OP_SOURCE_CONTINUED)
        return instruction_string(memory, step, 1);
    return is_debug(step, DEBUG_SOURCE_CONTINUED) ? strings[step->words[5]] : NULL;
}

void scan_embedded_sources(source_marks *marks, const module *code, const char *const *strings)
{
    const char *file = "";
    text source = {.memory = marks->memory};
    size_t total = 0;
    for (size_t i = 0; i < code->count && total <= SPIRFFT_MAX_AUDIT_BYTES; i++) {
        const char *next_file = NULL;
        const char *piece =
            piece_of_source(marks->memory, &code->instructions[i], strings, &next_file);
        if (next_file && source.length)
            marks_scan(marks, file, source.chars);
        if (next_file) {
            file = next_file;
            source.length = 0;
        }
        if (piece) {
            text_append(&source, piece, strlen(piece));
            total += strlen(piece);
        }
    }
    if (source.length)
        marks_scan(marks, file, source.chars);
}

void follow_line(const module *code, const char *const *strings, const instruction *step,
                 place *where)
{
    if (step->opcode == OP_LINE)
        *where = (place){strings[step->words[1]], step->words[2]};
    if (step->opcode == OP_NO_LINE || is_debug(step, DEBUG_NO_LINE))
        *where = (place){"", 0};
    if (is_debug(step, DEBUG_LINE)) {
        const instruction *source = code->definitions[step->words[5]];
        const instruction *line = code->definitions[step->words[6]];
        if (is_debug(source, DEBUG_SOURCE) && line->opcode == OP_CONSTANT)
            *where = (place){strings[source->words[5]], line->words[3]};
    }
}
