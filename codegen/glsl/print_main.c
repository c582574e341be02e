/* main finds the workgroup's tile, and calls its pass. shader.h says how a relay goes. */
#include "codegen/glsl/printer.h"

#include <string.h>

/* `left symbol right`, or just `left` where `right` is the number that changes nothing. */
static const char *apply(printer *p, const char *left, char symbol, uint64_t right)
{
    bool is_additive = symbol == '+' || symbol == '-';
    ENSURE(p->memory, right <= UINT32_MAX);
    if (right == (is_additive ? 0 : 1))
        return left;
    bool needs_brackets = !is_additive && strpbrk(left, "+-");
    return arena_printf(p->memory, needs_brackets ? "(%s) %c %uu" : "%s %c %uu", left, symbol,
                        (uint32_t)right);
}

static const char *slab_count(printer *p)
{
    const shader *s = p->shader;
    uint64_t rounded_up = s->fixed_lines + s->lines_per_slab - 1;
    if (s->lines_per_item == 0)
        return arena_printf(p->memory, "%uu", (uint32_t)(rounded_up / s->lines_per_slab));
    if (s->fixed_lines == 0 && s->lines_per_item % s->lines_per_slab == 0)
        return apply(p, VARIABLE_BATCH, '*', s->lines_per_item / s->lines_per_slab);
    const char *lines = apply(p, VARIABLE_BATCH, '*', s->lines_per_item);
    return apply(p, apply(p, lines, '+', rounded_up), '/', s->lines_per_slab);
}

static void print_backwards(printer *p)
{
    text_printf(&p->out,
                "\n// The last results of the dispatch before are still in the cache.\n"
                "uint backwards(uint workgroup)\n{\n"
                "    return %s - 1u - workgroup;\n"
                "}\n",
                slab_count(p));
}

static void print_interleaved(printer *p)
{
    const shader *s = p->shader;
    uint32_t run = s->order.interleaved_run;
    text_printf(&p->out,
                "\n// The items take turns, %u tiles each, and so share their tables' entries in "
                "the cache.\n"
                "uint interleaved(uint workgroup)\n{\n"
                "    uint run = workgroup / %uu, item = run %% " VARIABLE_BATCH ";\n"
                "    return item * %uu + run / " VARIABLE_BATCH " * %uu + workgroup %% %uu;\n"
                "}\n",
                run, run, (uint32_t)(s->lines_per_item / s->lines_per_slab), run, run);
}

/* Gives the tile of a workgroup, and prints the function that this may call. */
static const char *print_tile_order(printer *p, const char *workgroup)
{
    if (p->shader->order.is_backwards) {
        print_backwards(p);
        return arena_printf(p->memory, "backwards(%s)", workgroup);
    }
    if (p->shader->order.interleaved_run > 0) {
        print_interleaved(p);
        return arena_printf(p->memory, "interleaved(%s)", workgroup);
    }
    return workgroup;
}

/* Reading gl_NumWorkGroups delays the first load by 0.3 us on an H100, which is a tenth of a small
 * transform's time. */
static void print_one_row_main(printer *p)
{
    const char *tile = print_tile_order(p, "gl_WorkGroupID.x");
    text_printf(&p->out,
                "\n// Each workgroup takes one tile.\n"
                "void main()\n{\n"
                "    pass0(%s);\n"
                "}\n",
                tile);
}

static void print_plain_main(printer *p)
{
    const char *tile = print_tile_order(p, "tile");
    text_printf(&p->out,
                "\n// Each workgroup takes one tile. The last row of them may have some to spare.\n"
                "void main()\n{\n"
                "    uint tile = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;\n"
                "    if (tile < %s)\n"
                "        pass0(%s);\n"
                "}\n",
                slab_count(p), tile);
}

/* The counter of the tiles that a pass has finished in a slab. */
static const char *counter_of(printer *p, const char *slab, uint32_t pass)
{
    return apply(p, apply(p, slab, '*', p->shader->kernel_count), '+', RELAY_FIRST_COUNTER + pass);
}

static void print_place(printer *p, uint32_t pass, uint32_t first_place)
{
    const shader *s = p->shader;
    const struct shader_kernel *own = &s->kernels[pass];
    const char *tile = apply(p, "place", '-', first_place);
    if (s->beats_per_slab > 1) {
        const char *beat = apply(p, "beat", '%', s->beats_per_slab);
        tile = arena_printf(p->memory, "%s + %s", apply(p, beat, '*', own->share), tile);
    }
    if (pass > 0 && s->lag_beats > 0)
        text_printf(&p->out,
                    "        beat -= %uu; // before its start, this wraps past all slabs\n",
                    pass * s->lag_beats);
    text_printf(&p->out, "        uint slab = %s, tile = %s;\n",
                apply(p, "beat", '/', s->beats_per_slab), tile);
    text_printf(&p->out, "        if (slab >= slabs");
    if (own->share * s->beats_per_slab > own->tiles)
        text_printf(&p->out, " || tile >= %uu", own->tiles);
    text_printf(&p->out, ")\n            return;\n");
}

static void print_relay_pass(printer *p, uint32_t pass, uint32_t first_place)
{
    const shader *s = p->shader;
    uint32_t last = s->kernel_count - 1;
    print_place(p, pass, first_place);
    if (pass > 0)
        text_printf(&p->out, "        await_tiles(%s, %uu); // all of this slab's in pass %u\n",
                    counter_of(p, "slab", pass - 1), s->kernels[pass - 1].tiles, pass - 1);
    else if (s->ring_slabs)
        text_printf(&p->out,
                    "        if (%sslab >= %uu) // until its place in the ring has been read\n"
                    "            await_tiles(%s, %uu);\n",
                    s->ring_is_detour ? VARIABLE_DETOURS " != 0u && " : "", s->ring_slabs,
                    counter_of(p, apply(p, "slab", '-', s->ring_slabs), last),
                    s->kernels[last].tiles);
    text_printf(&p->out, "        pass%u(slab, tile);\n", pass);
    if (pass == last && s->ring_is_detour)
        text_printf(&p->out, "        if (" VARIABLE_DETOURS " != 0u)\n    ");
    if (pass < last || s->ring_slabs)
        text_printf(&p->out, "        finish_tile(%s);\n", counter_of(p, "slab", pass));
}

static void print_relay_main(printer *p)
{
    const shader *s = p->shader;
    uint32_t period = 0;
    for (uint32_t pass = 0; pass < s->kernel_count; pass++)
        period += s->kernels[pass].share;
    p->used.widths[SLOT_SCRATCH][ACCESS_SHARED] |= 1;
    text_printf(&p->out,
                "\n// A relay: each pass follows the one before, and finds its slab still in the "
                "cache. A workgroup draws a ticket as it starts, and waits only for lower tickets, "
                "which are therefore running. Every beat of %u tickets holds tiles of each pass.\n"
                "void main()\n{\n"
                "    uint slabs = %s;\n"
                "    uint ticket = draw_ticket(), beat = ticket / %uu, place = ticket %% %uu;\n",
                period, slab_count(p), period, period);
    uint32_t place = 0;
    for (uint32_t pass = 0; pass < s->kernel_count; pass++) {
        uint32_t end = place + s->kernels[pass].share;
        text_printf(&p->out, pass == 0 ? "    " : "    } else ");
        if (end < period)
            text_printf(&p->out, "if (place < %uu) ", end);
        text_printf(&p->out, "{\n");
        print_relay_pass(p, pass, place);
        place = end;
    }
    text_printf(&p->out, "    }\n}\n");
}

void print_main(printer *p)
{
    if (p->shader->kernel_count > 1)
        print_relay_main(p);
    else if (p->shader->is_one_row)
        print_one_row_main(p);
    else
        print_plain_main(p);
}
