#include "render/device/targets.h"

#include "render/terminal/terminal.h"

enum { INDENT = 2, DESCRIPTION_COLUMN = 20 };

/* Neighbours with one description share a line. */
static void put_targets(const js *all, const js *ids)
{
    struct text names = {0};
    JS_EACH (id, ids) {
        const char *description = js_text_or(js_find(all, "id", js_as_text(id)), "description", "");
        const js *next = js_at(ids, id_index + 1);
        text_separate(&names, " ");
        text_put(&names, js_as_text(id));
        if (next && js_is(js_find(all, "id", js_as_text(next)), "description", description))
            continue;
        pad_to(OUT, INDENT, 0);
        if (names.length + INDENT < DESCRIPTION_COLUMN)
            put(OUT, PLAIN, "%s", names.data);
        else
            put_wrapped(OUT, INDENT, names.data);
        pad_to(OUT, DESCRIPTION_COLUMN, 0);
        put_wrapped(OUT, DESCRIPTION_COLUMN, description);
        text_truncate(&names, 0);
    }
    text_free(&names);
}

void render_targets(const struct report *report)
{
    const js *all = js_get(report->json, "targets");
    JS_EACH (family, js_get(report->json, "target_families")) {
        const js *first = js_find(all, "id", js_as_text(js_at(js_get(family, "targets"), 0)));
        if (family_index)
            end_line(OUT);
        put(OUT, BOLD, "%s", js_text_or(family, "title", "?"));
        if (js_text(first, "version"))
            put(OUT, DIM, " (version %s)", js_text(first, "version"));
        end_line(OUT);
        put_line(OUT, DIM, "  --target takes %s", js_text_or(family, "names", "?"));
        put_targets(all, js_get(family, "targets"));
        if (js_text(family, "problem")) {
            put(OUT, YELLOW, "  not available: ");
            put_wrapped(OUT, INDENT, js_text(family, "problem"));
        }
    }
}
