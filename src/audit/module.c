#include "src/audit/module.h"

#define kDefaultMaxIdBound module_id_bound
#include "src/audit/spirv_tools.h"
#include <string.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MAGIC = 0x07230203, SWAPPED_MAGIC = 0x03022307 };

bool is_spirv(const void *bytes, size_t size)
{
    uint32_t first = 0;
    if (size >= sizeof first)
        memcpy(&first, bytes, sizeof first);
    return first == MAGIC || first == SWAPPED_MAGIC;
}

static const uint32_t *native_words(arena *memory, const void *bytes, size_t count)
{
    uint32_t *words = memcpy(ARENA_NEW(memory, uint32_t, count), bytes, count * sizeof *words);
    bool swapped = words[0] == SWAPPED_MAGIC;
    for (size_t i = 0; swapped && i < count; i++) {
        uint32_t w = words[i];
        words[i] = w << 24 | (w & 0xff00) << 8 | (w >> 8 & 0xff00) | w >> 24;
    }
    return words;
}

static spirfft_status validate(const uint32_t *words, size_t count, spirfft_error *error)
{
    /* Layout rules depend on device features, which the audit knows nothing of. */
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetSkipBlockLayout(options, true);
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic diagnostic = NULL;
    spirfft_status status = SPIRFFT_OK;
    if (spvValidateWithOptions(context, options, &(spv_const_binary_t){words, count}, &diagnostic))
        status = fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT, "the SPIR-V is malformed: %s",
                      diagnostic ? diagnostic->error : "the validator gives no reason");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    spvValidatorOptionsDestroy(options);
    return status;
}

typedef struct parser {
    module *parsed;
    const uint32_t *next_word;
    uint32_t *next_id;
} parser;

static instruction_set set_of(spv_ext_inst_type_t type)
{
    if (type == SPV_EXT_INST_TYPE_NONE)
        return SET_CORE;
    if (type == SPV_EXT_INST_TYPE_GLSL_STD_450)
        return SET_GLSL;
    return type == SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100 ? SET_DEBUG_INFO : SET_OTHER;
}

/* The caller is C++, which a failing arena must not unwind, so this allocates nothing. */
static spv_result_t keep_instruction(void *user, const spv_parsed_instruction_t *source)
{
    parser *state = user;
    instruction *kept = &state->parsed->instructions[state->parsed->count++];
    *kept = (instruction){.words = state->next_word,
                          .ids = state->next_id,
                          .opcode = source->opcode,
                          .word_count = source->num_words,
                          .type = source->type_id,
                          .result = source->result_id,
                          .set = set_of(source->ext_inst_type)};
    for (uint16_t i = 0; i < source->num_operands; i++)
        if (source->operands[i].type == SPV_OPERAND_TYPE_ID)
            state->next_id[kept->id_count++] = source->words[source->operands[i].offset];
    if (kept->result)
        state->parsed->definitions[kept->result] = kept;
    state->next_word += kept->word_count;
    state->next_id += kept->id_count;
    return SPV_SUCCESS;
}

module module_read(arena *memory, const void *bytes, size_t size)
{
    size_t count = size / sizeof(uint32_t);
    if (size % sizeof(uint32_t) != 0 || count < HEADER_WORDS)
        arena_fail(memory, SPIRFFT_ERROR_INVALID_ARGUMENT,
                   "the SPIR-V is malformed: %zu bytes are not a header and whole words", size);
    const uint32_t *words = native_words(memory, bytes, count);
    spirfft_error reason;
    if (validate(words, count, &reason))
        arena_fail(memory, reason.status, "%s", reason.message);

    size_t instruction_count = 0;
    for (size_t i = HEADER_WORDS; i < count; i += words[i] >> 16)
        instruction_count++;
    module parsed = {.instructions = ARENA_NEW(memory, instruction, instruction_count),
                     .id_bound = words[BOUND_WORD],
                     .definitions = ARENA_NEW(memory, const instruction *, words[BOUND_WORD])};
    parser state = {&parsed, words + HEADER_WORDS, ARENA_NEW(memory, uint32_t, count)};
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spvBinaryParse(context, &state, words, count, NULL, keep_instruction, NULL);
    spvContextDestroy(context);
    return parsed;
}

const char *instruction_string(arena *memory, const instruction *holder, uint32_t word)
{
    size_t length = (holder->word_count - word) * sizeof(uint32_t);
    char *chars = ARENA_NEW(memory, char, length + 1);
    for (size_t i = 0; i < length; i++)
        chars[i] = (char)(holder->words[word + i / 4] >> i % 4 * 8);
    return chars;
}
