#include "src/audit/audit.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 500 };

struct spirfft_audit {
    arena memory;
    uint32_t flags;
    spirfft_finding *findings;
    size_t count;
    const char *report;
};

/* Names come from the shader, and must not break the report's lines or drive a terminal. */
static const char *printable(arena *memory, const char *name)
{
    char *copy = arena_printf(memory, "%.*s", MAX_NAME, name);
    for (char *at = copy; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            *at = '?';
    return copy;
}

void audit_add(spirfft_audit *audit, const wide_operation *found, const char *file)
{
    bool is_integer = found->width == WIDTH_INT64;
    if (found->silenced || (is_integer && !(audit->flags & SPIRFFT_AUDIT_INT64)))
        return;
    spirfft_finding finding = {.file = printable(&audit->memory, file),
                               .line = found->where.line,
                               .function = printable(&audit->memory, found->function),
                               .is_integer = is_integer,
                               .operation = printable(&audit->memory, found->name),
                               .cause = found->cause};
    *ARENA_APPEND(&audit->memory, audit->findings, audit->count) = finding;
}

static int compare_findings(const void *first, const void *second)
{
    const spirfft_finding *a = first, *b = second;
    int order = compare_places((place){a->file, a->line}, (place){b->file, b->line});
    order = order ? order : strcmp(a->function, b->function);
    order = order ? order : strcmp(a->operation, b->operation);
    return order ? order : strcmp(a->cause, b->cause);
}

static void sort_and_merge(spirfft_audit *audit)
{
    if (audit->count == 0)
        return;
    qsort(audit->findings, audit->count, sizeof *audit->findings, compare_findings);
    size_t kept = 1;
    for (size_t i = 1; i < audit->count; i++)
        if (compare_findings(&audit->findings[kept - 1], &audit->findings[i]) != 0)
            audit->findings[kept++] = audit->findings[i];
    audit->count = kept;
}

static void print_finding(text *out, const spirfft_finding *finding)
{
    text_printf(out, "%s", finding->file);
    if (finding->line)
        text_printf(out, ":%u", finding->line);
    text_printf(out, ": 64-bit %s %s", finding->is_integer ? "integer" : "float",
                finding->operation);
    if (*finding->function)
        text_printf(out, " in %s", finding->function);
    text_printf(out, "; likely cause: %s\n", finding->cause);
}

typedef struct job {
    spirfft_audit *audit;
    audit_function *examine;
    const void *subject;
} job;

static void run_job(arena *memory, void *argument)
{
    const job *work = argument;
    spirfft_audit *audit = work->audit;
    work->examine(audit, memory, work->subject);
    sort_and_merge(audit);
    text report = {.memory = memory};
    for (size_t i = 0; i < audit->count; i++)
        print_finding(&report, &audit->findings[i]);
    audit->report = report.chars ? report.chars : "";
    if (audit->count && (audit->flags & SPIRFFT_AUDIT_ERROR))
        arena_fail(memory, SPIRFFT_ERROR_AUDIT, "the audit has %zu finding%s:\n%.*s", audit->count,
                   audit->count == 1 ? "" : "s", (int)report.length - 1, report.chars);
}

spirfft_status audit_create(audit_function *examine, const void *subject, uint32_t flags,
                            spirfft_audit **result, spirfft_error *error)
{
    spirfft_audit *audit = calloc(1, sizeof *audit);
    if (!audit)
        return fail(error, SPIRFFT_ERROR_OUT_OF_MEMORY, "out of host memory for an audit");
    audit->flags = flags;
    spirfft_status status =
        arena_run(&audit->memory, run_job, &(job){audit, examine, subject}, error);
    if (status == SPIRFFT_OK)
        *result = audit;
    else
        spirfft_audit_destroy(audit);
    return status;
}

void spirfft_audit_destroy(spirfft_audit *audit)
{
    if (audit)
        arena_free(&audit->memory);
    free(audit);
}

const spirfft_finding *spirfft_audit_finding(const spirfft_audit *audit, size_t index)
{
    return audit && index < audit->count ? &audit->findings[index] : NULL;
}

const char *spirfft_audit_report(const spirfft_audit *audit)
{
    return audit ? audit->report : "";
}
