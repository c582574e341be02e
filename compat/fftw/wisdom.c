/* spirfft has no use for wisdom. But programs load their wisdom file and save it again, and that
 * must not erase what FFTW once learned: so the last text imported is what gets exported. */
#include "compat/fftw/api.h"

#include <ctype.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *wisdom;

static void keep(char *text)
{
    pthread_mutex_lock(&lock);
    free(wisdom);
    wisdom = text;
    pthread_mutex_unlock(&lock);
}

void X(forget_wisdom)(void)
{
    keep(NULL);
}

/* Wisdom is one list in parentheses. Nothing past its end is read. */
static bool copy_list(X(read_char_func) read_char, void *data, FILE *copy)
{
    int c = read_char(data);
    while (c > 0 && isspace((unsigned char)c))
        c = read_char(data);
    if (c != '(')
        return false;
    for (size_t depth = 0; c > 0 && fputc(c, copy) != EOF; c = read_char(data)) {
        depth += c == '(';
        if (c == ')' && --depth == 0)
            return fputc('\n', copy) != EOF;
    }
    return false;
}

int X(import_wisdom)(X(read_char_func) read_char, void *data)
{
    char *text = NULL;
    size_t size = 0;
    FILE *copy = open_memstream(&text, &size);
    if (!copy)
        return 0;
    bool whole = copy_list(read_char, data, copy);
    if (fclose(copy) != 0 || !whole || !strstr(text, " " PREFIX "_wisdom")) {
        free(text);
        return 0;
    }
    keep(text);
    return 1;
}

static int read_from_string(void *cursor)
{
    const char **next = cursor;
    return **next ? (unsigned char)*(*next)++ : EOF;
}

static int read_from_file(void *file)
{
    return fgetc(file);
}

int X(import_wisdom_from_string)(const char *input_string)
{
    return X(import_wisdom)(read_from_string, &input_string);
}

int X(import_wisdom_from_file)(FILE *input_file)
{
    return X(import_wisdom)(read_from_file, input_file);
}

int X(import_wisdom_from_filename)(const char *filename)
{
    FILE *file = fopen(filename, "r");
    if (!file)
        return 0;
    int imported = X(import_wisdom_from_file)(file);
    return fclose(file) == 0 && imported;
}

/* The answer that FFTW gives on a system that has none. */
int X(import_system_wisdom)(void)
{
    return 0;
}

char *X(export_wisdom_to_string)(void)
{
    pthread_mutex_lock(&lock);
    char *text = strdup(wisdom ? wisdom : "(spirfft " PREFIX "_wisdom)\n");
    pthread_mutex_unlock(&lock);
    return text;
}

void X(export_wisdom)(X(write_char_func) write_char, void *data)
{
    char *text = X(export_wisdom_to_string)();
    for (const char *next = text; next && *next; next++)
        write_char(*next, data);
    free(text);
}

static void write_to_file(char c, void *file)
{
    (void)fputc(c, file);
}

void X(export_wisdom_to_file)(FILE *output_file)
{
    X(export_wisdom)(write_to_file, output_file);
}

int X(export_wisdom_to_filename)(const char *filename)
{
    FILE *file = fopen(filename, "w");
    if (!file)
        return 0;
    X(export_wisdom_to_file)(file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}
