#include "render/device/devices.h"

#include "render/terminal/table.h"

enum { INDENT = 2, NAMES_WIDTH = 17 };

static const char *description_at(const struct offline_targets *all, const struct list *ids,
                                  size_t index)
{
    return offline_targets_find(all, ids->items[index])->description;
}

/* Neighbours with one description share a line. */
static void put_targets(const struct offline_targets *all, const struct list *ids)
{
    AUTO(table_free)
    struct table table = {
        .column_count = 2,
        .limits = {{NAMES_WIDTH, NAMES_WIDTH, OVERFLOW_WRAP}, {.overflow = OVERFLOW_WRAP}},
        .indent = INDENT,
        .gap = 1,
    };
    AUTO(text_free) struct text names = {0};
    for (size_t i = 0; i < ids->count; i++) {
        const char *description = description_at(all, ids, i);
        text_separate(&names, " ");
        text_put(&names, ids->items[i]);
        if (i + 1 < ids->count && equal(description_at(all, ids, i + 1), description))
            continue;
        table_add_row(&table);
        table_set(&table, 0, PLAIN, "%s", names.data);
        table_set(&table, 1, PLAIN, "%s", description);
        text_truncate(&names, 0);
    }
    table_put(&table);
}

void render_targets(const struct offline_targets *targets)
{
    EACH (family, targets->families, targets->family_count) {
        if (family != targets->families)
            end_line(OUT);
        put(OUT, BOLD, "%s", family->title);
        if (family->targets.count)
            put(OUT, DIM, " (version %s)",
                offline_targets_find(targets, family->targets.items[0])->version);
        end_line(OUT);
        put_line(OUT, DIM, "  --target takes %s", family->names);
        put_targets(targets, &family->targets);
        if (family->problem) {
            put(OUT, YELLOW, "  not available: ");
            put_wrapped(OUT, INDENT, family->problem);
        }
    }
}
