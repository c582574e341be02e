/* A routine is printed as a dispatch is, in our own names. Then the library is trimmed to what it
 * uses, and the names get the caller's prefix. In F32 our GLSL is HLSL but for a few words. */
#include "base/util.h"
#include "codegen/embedded.h"
#include "codegen/glsl/printer.h"
#include "codegen/glsl/trim.h"

#include <string.h>

#define HLSL_THREAD "group_index"

static const struct {
    const char *glsl, *hlsl;
} HLSL_WORDS[] = {
    {"vec2", "float2"},
    {"uvec2", "uint2"},
    {"fma", "mad"},
    {"floatBitsToUint", "asuint"},
    {"uintBitsToFloat", "asfloat"},
    {"const", "static const"},
    {"shared", "groupshared"},
    {"barrier", "GroupMemoryBarrierWithGroupSync"},
    {ROUTINE_THREAD, HLSL_THREAD},
};

static void print_comment(text *out, const char *lines)
{
    for (; *lines; lines += strcspn(lines, "\n") + 1)
        text_printf(out, "//%s%.*s\n", *lines == '\n' ? "" : " ", (int)strcspn(lines, "\n"), lines);
}

static void print_constants(text *out, const routine *r)
{
    text_printf(out,
                "\nconst uint sf_length = %uu;\n"
                "const uint sf_threads = %uu; // to a transform\n"
                "const uint sf_rows = %uu; // transforms in a workgroup\n"
                "const uint sf_values = %uu; // in a thread\n"
                "const uint sf_shared_words = %uu; // %u bytes of shared memory\n",
                r->length, r->threads, r->rows, r->values, r->shared.cells, 4 * r->shared.cells);
    if (r->shared.cells == 0)
        return;
    if (!r->shared_name)
        text_printf(out, "shared uint " SHARED_ARRAY "[sf_shared_words];\n");
    else if (r->language == SPIRFFT_GLSL)
        text_printf(out,
                    "\n// An error on the next line means that %s has fewer than %u words.\n"
                    "struct sf_shared_check { uint fits[" SHARED_ARRAY
                    ".length() < %u ? -1 : 1]; };\n",
                    r->shared_name, r->shared.cells, r->shared.cells);
}

static void print_functions(printer *p)
{
    static const char *const names[] = {"sf_forward", "sf_inverse"};
    const routine *r = p->routine;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_printf(&p->out, "\n// %s\nvoid %s(inout %s " ARGUMENT_ARRAY "[sf_values]%s)\n",
                    r->kernels[i].comment, names[i], caller_type_of(&r->type),
                    r->language == SPIRFFT_HLSL ? ", uint " HLSL_THREAD : "");
        print_kernel(p, r->kernels[i].body);
    }
}

static const char *with_library(const printer *p, const char *user)
{
    text library = {.memory = p->memory};
    text_printf(&library, "\n");
    print_arithmetic_library(&library, &p->type, false);
    print_kernel_arithmetic(&library, &p->type, p->used.formats);
    text_printf(&library, "\n");
    print_shader_file(&library, "kernel/roots.glsl");
    return link_library(p->memory, library.chars, user);
}

static bool has_word(token_list tokens, const char *word)
{
    for (size_t i = 0; i < tokens.count; i++)
        if (is_spelled(&tokens.at[i], word))
            return true;
    return false;
}

/* The caller's arrays are named within our functions, where a variable of ours would hide them. */
static void name_callers_array(name_map *names, const char *glsl, const char *ours,
                               const char *field, const char *theirs)
{
    arena *memory = names->memory;
    name_put(names, ours, "");
    if (has_word(scan_glsl(memory, translate_words(memory, glsl, names)), theirs))
        arena_fail(memory, SPIRFFT_ERROR_INVALID_ARGUMENT,
                   "%s is \"%.80s\", a word that the text uses itself; rename the array", field,
                   theirs);
    name_put(names, ours, theirs);
}

static name_map choose_names(arena *memory, const routine *r, const char *glsl)
{
    name_map names = {.memory = memory};
    prefix_globals(&names, glsl, r->name);
    for (size_t i = 0; r->language == SPIRFFT_HLSL && i < COUNT_OF(HLSL_WORDS); i++)
        name_put(&names, HLSL_WORDS[i].glsl, HLSL_WORDS[i].hlsl);
    if (r->shared_name)
        name_callers_array(&names, glsl, SHARED_ARRAY, "shared_array", r->shared_name);
    if (r->table_name)
        name_callers_array(&names, glsl, TABLE_ARRAY, "table_array", r->table_name);
    return names;
}

/* OpenGL ES 3.1 has no fma. Named fft_fma, ours would make that of a text named fft_c collide with
 * the fft_c_fma of one named fft. */
static void print_portable_fma(text *out, const routine *r, name_map *names)
{
    const char *own = arena_printf(out->memory, "%s_multiply_add", r->name);
    text_printf(out,
                "\n#ifdef GL_ES\n#define %s(a, b, c) ((a) * (b) + (c))\n"
                "#else\n#define %s fma\n#endif\n",
                own, own);
    name_put(names, "fma", own);
}

const char *print_routine(arena *memory, const routine *r)
{
    printer p = {.memory = memory,
                 .routine = r,
                 .type = r->type,
                 .shared = r->shared,
                 .tables = r->tables,
                 .out = {.memory = memory}};
    print_functions(&p);
    ENSURE(memory, r->shared.cells == 0 || r->shared.cell_words == 1);

    text code = {.memory = memory};
    print_constants(&code, r);
    print_constant_arrays(&code, &p);
    print_butterflies(&code, &p.type, &p.used);
    text_append(&code, p.out.chars, p.out.length);
    const char *glsl = with_library(&p, code.chars);
    name_map names = choose_names(memory, r, glsl);

    text whole = {.memory = memory};
    print_comment(&whole, r->summary);
    print_advice_on_arrays(&whole, &p);
    print_name_legend(&whole, false);
    if (r->language == SPIRFFT_GLSL && r->type.precision == SPIRFFT_F32)
        print_portable_fma(&whole, r, &names);
    text_printf(&whole, "%s", translate_words(memory, glsl, &names));

    text wrapped = {.memory = memory};
    print_wrapped(&wrapped, whole.chars);
    return wrapped.chars;
}
