#include "render/device/devices.h"

#include "render/terminal/terminal.h"

static void put_title(const struct explanation *explanation)
{
    const char *name = explanation->entry->name;
    if (explanation->kind != KIND_ERROR) {
        put(OUT, BOLD, "%s", name);
        put(OUT, DIM, ", a %s", code_kind_name(explanation->kind));
    } else if (name) {
        put(OUT, BOLD, "%s (%d)", name, explanation->number);
    } else {
        put(OUT, BOLD, "Error %d", explanation->number);
    }
    end_line(OUT);
    if (explanation->extension)
        put_line(OUT, DIM, "From the extension %s", explanation->extension);
}

static void put_heading(const char *heading)
{
    end_line(OUT);
    put_line(OUT, BOLD, "%s:", heading);
}

static void put_entry(const struct glossary_entry *entry)
{
    AUTO(list_free) struct list causes = {0};
    list_split(&causes, entry->causes, "\n");
    put_wrapped(OUT, 0, entry->meaning);
    if (causes.count)
        put_heading("Usual causes");
    for (size_t i = 0; i < causes.count; i++) {
        put(OUT, PLAIN, "  - ");
        put_wrapped(OUT, strlen("  - "), causes.items[i]);
    }
    /* Commands are never wrapped, so that they can be pasted. */
    if (entry->next) {
        put_heading("Run next");
        put_block(OUT, "  ", entry->next);
    }
}

void render_explanations(const struct explanations *explanations)
{
    EACH (explanation, explanations->items, explanations->count) {
        if (explanation != explanations->items)
            end_line(OUT);
        put_title(explanation);
        put_entry(explanation->entry);
    }
}

void render_code_list(const struct explanations *explanations)
{
    EACH (explanation, explanations->items, explanations->count) {
        const bool is_first = explanation == explanations->items;
        if (is_first || explanation->kind != explanation[-1].kind) {
            if (!is_first)
                end_line(OUT);
            put_line(OUT, BOLD, "Codes of %ss:", code_kind_name(explanation->kind));
        }
        if (explanation->kind == KIND_ERROR)
            put(OUT, PLAIN, "%7d", explanation->number);
        put_line(OUT, PLAIN, "  %s",
                 string_or(explanation->entry->name, "(a driver's own, without a name)"));
    }
}
