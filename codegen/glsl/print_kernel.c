#include "codegen/glsl/printer.h"

static uint32_t element_bytes(const element *place)
{
    return format_of(place->format)->bytes / (place->real ? 2 : 1);
}

static const char *decoded(printer *p, const element *place, const char *words)
{
    const format *layout = format_of(place->format);
    p->used.formats |= 1U << place->format;
    if (place->real && layout->bytes > 4)
        words = arena_printf(p->memory, "%s(%s, %s(0u))", words_type(layout->bytes), words,
                             words_type(layout->bytes / 2));
    return arena_printf(p->memory, "decode_%s(%s)", layout->name, words);
}

/* The words of a value, or of its real part. */
static const char *print_encoded(printer *p, const element *place, value stored, uint32_t position)
{
    const format *layout = format_of(place->format);
    const char *name = print_value(p, stored);
    p->used.formats |= 1U << place->format;
    const char *words = arena_printf(p->memory, "s%u_%u", stored->id, position);
    text_printf(&p->out, "    %s %s = encode_%s(%s);\n", words_type(layout->bytes), words,
                layout->name, name);
    if (!place->real || layout->bytes == 4)
        return words;
    return arena_printf(p->memory, "%s.%s", words, layout->bytes == 16 ? "xy" : "x");
}

const char *decoded_entry(printer *p, value entry, const char *words)
{
    if (entry->is_root)
        return arena_printf(p->memory, "decode_root(%s)", words);
    return decoded(p, &entry->place, words);
}

static const char *print_table_entry(printer *p, value entry)
{
    const number *type = number_of(p->type.precision);
    uint32_t bytes = entry->is_root ? type->root_bytes : element_bytes(&entry->place);
    const char *read = print_read(p, &entry->place, bytes);
    const char *words = arena_printf(p->memory, "m%u", entry->id);
    text_printf(&p->out, "    %s %s = %s;", words_type(bytes), words, read);
    if (entry->place.slot == SLOT_TABLES)
        print_table_note(p, entry->place.address);
    text_printf(&p->out, "\n");
    return decoded_entry(p, entry, words);
}

static const char *print_hook_call(printer *p, const hook_call *hook, value argument)
{
    text code = {.memory = p->memory};
    text_printf(&code, "%s(sf_point(uint[](", hook->function);
    for (uint32_t axis = 0; axis < p->shader->rank; axis++)
        text_printf(&code, "%s%s", axis ? ", " : "", print_index(p, hook->coordinates[axis]));
    text_printf(&code, "), %s)", print_index(p, hook->item));
    if (argument)
        text_printf(&code, ", c_to_hook(%s)", print_value(p, argument));
    text_printf(&code, ")");
    return code.chars;
}

static const char *print_hook_result(printer *p, value result)
{
    const char *call = print_hook_call(p, result->hook, result->a);
    const char *condition = print_condition(p, result->hook->guard);
    text_printf(&p->out, "    sf_complex h%u;\n    if (%s) h%u = %s;\n", result->id, condition,
                result->id, call);
    return arena_printf(p->memory, "%s ? c_from_hook(h%u) : c_zero()", condition, result->id);
}

/* Its legs are the variables that it works on. */
static const char *print_butterfly_call(printer *p, value butterfly)
{
    text inputs = {.memory = p->memory}, legs = {.memory = p->memory};
    for (uint32_t leg = 0; leg < butterfly->count; leg++) {
        const char *comma = leg ? ", " : "";
        text_printf(&inputs, "%sb%u_%u = %s", comma, butterfly->id, leg,
                    print_value(p, butterfly->inputs[leg]));
        text_printf(&legs, "%sb%u_%u", comma, butterfly->id, leg);
    }
    text_printf(&p->out, "    value %s;\n    dft%u(%s);\n", inputs.chars, butterfly->count,
                legs.chars);
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it has a leg or more */
    p->used.radices |= UINT64_C(1) << (butterfly->count - 1);
    return arena_printf(p->memory, "b%u", butterfly->id);
}

static const char *print_operands(printer *p, value wanted, const char *between)
{
    const char *first = print_value(p, wanted->a);
    if (!wanted->b)
        return first;
    return arena_printf(p->memory, "%s%s%s", first, between, print_value(p, wanted->b));
}

static const char *value_code(printer *p, value wanted)
{
    text code = {.memory = p->memory};
    switch (wanted->kind) {
    case NODE_CALL:
        return arena_printf(p->memory, "%s(%s)", wanted->function, print_operands(p, wanted, ", "));
    case NODE_SELECT:
        text_printf(&code, "%s", print_condition(p, wanted->condition));
        text_printf(&code, " ? %s", print_operands(p, wanted, " : "));
        return code.chars;
    case NODE_SCALED:
        print_scaled(&code, &p->type, print_value(p, wanted->a), wanted->constant.re);
        return code.chars;
    case NODE_ROOT:
        print_root(&code, &p->type, wanted->constant);
        return code.chars;
    case NODE_LOAD:
        return decoded(p, &wanted->place, arena_printf(p->memory, "m%u", wanted->id));
    case NODE_TABLE:
        return p->routine ? print_constant_value(p, wanted) : print_table_entry(p, wanted);
    case NODE_ARGUMENT:
        return arena_printf(p->memory, "%s(" ARGUMENT_ARRAY "[%u])", wanted->function,
                            wanted->count);
    case NODE_HOOK:
        return print_hook_result(p, wanted);
    default:
        return "c_zero()";
    }
}

static const char *define_value(printer *p, value wanted)
{
    if (wanted->kind == NODE_BUTTERFLY)
        return print_butterfly_call(p, wanted);
    if (wanted->kind == NODE_LEG)
        return arena_printf(p->memory, "%s_%u", print_value(p, wanted->a), wanted->count);
    const char *code = value_code(p, wanted);
    const char *name = arena_printf(p->memory, "%c%u", wanted->is_root ? 'w' : 'v', wanted->id);
    text_printf(&p->out, "    %s %s = %s;\n", wanted->is_root ? "root" : "value", name, code);
    return name;
}

const char *print_value(printer *p, value wanted)
{
    if (!p->value_names[wanted->id])
        p->value_names[wanted->id] = define_value(p, wanted);
    return p->value_names[wanted->id];
}

/* All of a section's loads are in flight before the first is used. */
static void print_loads(printer *p, const section *part)
{
    guarded *statements = ARENA_NEW(p->memory, guarded, 2 * (size_t)part->load_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->load_count; i++) {
        value load = part->loads[i];
        uint32_t bytes = element_bytes(&load->place);
        const char *type = words_type(bytes), *read = print_read(p, &load->place, bytes);
        const char *code = arena_printf(p->memory, "m%u = %s;", load->id, read);
        if (ix_is(load->place.guard, 1))
            code = arena_printf(p->memory, "%s %s", type, code);
        else
            text_printf(&p->out, "    %s m%u = %s(%s);\n", type, load->id, type,
                        bytes > 16 ? "uvec4(0u), uvec4(0u)" : "0u");
        statements[count++] = (guarded){load->place.guard, code};
        if (load->other_place) {
            code = arena_printf(p->memory, "m%u = %s;", load->id,
                                print_read(p, load->other_place, bytes));
            statements[count++] = (guarded){load->other_place->guard, code};
        }
    }
    print_guarded(p, statements, count);
}

static const char *print_store(printer *p, const section *part, const store *wanted)
{
    uint32_t position = p->store_count++;
    if (wanted->argument)
        return arena_printf(p->memory, ARGUMENT_ARRAY "[%u] = c_to_caller(%s);",
                            wanted->argument->count, print_value(p, wanted->stored));
    if (wanted->hook)
        return arena_printf(p->memory, "%s;", print_hook_call(p, wanted->hook, wanted->stored));
    if (wanted->place.texel)
        return print_texel_store(p, part, wanted);
    const char *words = print_encoded(p, &wanted->place, wanted->stored, position);
    return print_write(p, &wanted->place, element_bytes(&wanted->place), words);
}

static void print_stores(printer *p, const section *part)
{
    guarded *statements = ARENA_NEW(p->memory, guarded, part->store_count);
    for (uint32_t i = 0; i < part->store_count; i++)
        statements[i] =
            (guarded){part->stores[i].place.guard, print_store(p, part, &part->stores[i])};
    print_guarded(p, statements, part->store_count);
}

void print_kernel(printer *p, const kernel *body)
{
    p->value_names = ARENA_NEW(p->memory, const char *, body->node_count);
    p->index_name_count = p->pointer_count = p->store_count = p->exchange_count = 0;
    p->shared_in_use = p->routine != NULL; /* by whatever came before the call */
    text_printf(&p->out, "{\n");
    if (!p->routine) /* NVIDIA's compiler takes longer for each mention of a built-in variable */
        text_printf(&p->out, "    uint " VARIABLE_THREAD " = gl_LocalInvocationIndex;\n");
    for (uint32_t i = 0; i < body->section_count; i++) {
        const section *part = &body->sections[i];
        if (part->label)
            text_printf(&p->out, "    // %s\n", part->label);
        print_loads(p, part);
        print_stores(p, part);
        if (exchange_is_live(part->exchange)) {
            print_exchange(p, part->exchange);
            text_printf(&p->out, "\n");
        } else if (part->exchange && part->label && part[1].label) {
            text_printf(&p->out, "    // Each thread keeps its results, for:\n");
        }
    }
    text_printf(&p->out, "}\n");
}
