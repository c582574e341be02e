#include "tools/common/arguments.h"

#include <string.h>

arguments arguments_of(int argc, char **argv)
{
    return (arguments){.words = argv + 1, .count = argc - 1};
}

bool asks_for_help(arguments line)
{
    for (int i = 0; i < line.count; i++)
        if (strcmp(line.words[i], "--help") == 0 || strcmp(line.words[i], "-h") == 0)
            return true;
    return false;
}

static const char *take_next(arguments *line)
{
    line->count--;
    return *line->words++;
}

bool take_flag(arguments *line, const char *name, bool *flag)
{
    if (strcmp(line->words[0], name) != 0)
        return false;
    take_next(line);
    *flag = true;
    return true;
}

bool take_bit(arguments *line, const char *name, uint32_t *bits, uint32_t bit)
{
    bool given = false;
    if (take_flag(line, name, &given))
        *bits |= bit;
    return given;
}

bool take_value(arguments *line, const char *name, const char **value)
{
    const char *word = line->words[0];
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || (word[length] != 0 && word[length] != '='))
        return false;
    if (word[length] == 0 && line->count == 1) {
        line->lacks_value = name;
        return false;
    }
    take_next(line);
    *value = word[length] == '=' ? word + length + 1 : take_next(line);
    return true;
}

spirfft_status take_operand(arguments *line, const char **operands, size_t count,
                            spirfft_error *error)
{
    if (line->lacks_value)
        return fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT, "%s needs a value", line->lacks_value);
    const char *word = take_next(line);
    if (*word == '-')
        return fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT, "there is no option %s; see --help",
                    word);
    for (size_t i = 0; i < count; i++)
        if (!operands[i]) {
            operands[i] = word;
            return SPIRFFT_OK;
        }
    return fail(error, SPIRFFT_ERROR_INVALID_ARGUMENT, "'%s' is one argument too many; see --help",
                word);
}
