#include "render/device/explanations.h"

#include "render/terminal/terminal.h"

#include <inttypes.h>

enum { INDENT = 2 };

static void put_title(const js *code)
{
    const char *name = js_text(code, "name");
    const int64_t number = js_int_or(code, "number", 0);
    if (!js_is(code, "kind", "error")) {
        put(OUT, BOLD, "%s", js_text_or(code, "name", "?"));
        put(OUT, DIM, ", a %s", js_text_or(code, "kind", "code"));
    } else if (name) {
        put(OUT, BOLD, "%s (%" PRId64 ")", name, number);
    } else {
        put(OUT, BOLD, "Error %" PRId64, number);
    }
    end_line(OUT);
    if (js_text(code, "extension"))
        put_line(OUT, DIM, "From the extension %s", js_text(code, "extension"));
}

static void put_heading(const char *heading)
{
    end_line(OUT);
    put_line(OUT, BOLD, "%s:", heading);
}

static void put_explanation(const js *code)
{
    put_title(code);
    put_wrapped(OUT, 0, js_text_or(code, "meaning", ""));
    JS_EACH (cause, js_get(code, "causes")) {
        if (!cause_index)
            put_heading("Usual causes");
        put(OUT, PLAIN, "  - ");
        put_wrapped(OUT, INDENT + strlen("- "), js_as_text(cause));
    }
    /* Never wrapped, so that they can be pasted. */
    JS_EACH (command, js_get(code, "next")) {
        if (!command_index)
            put_heading("Run next");
        put_line(OUT, PLAIN, "  %s", js_as_text(command));
    }
}

void render_explanations(const struct report *report)
{
    JS_EACH (code, js_get(report->json, "explanations")) {
        if (code_index)
            end_line(OUT);
        put_explanation(code);
    }
}

void render_code_list(const struct report *report)
{
    const char *kind = NULL;
    JS_EACH (code, js_get(report->json, "explanations")) {
        const char *own = js_text_or(code, "kind", "?");
        if (!equal(kind, own)) {
            if (kind)
                end_line(OUT);
            put_line(OUT, BOLD, "Codes of %ss:", own);
        }
        kind = own;
        if (equal(kind, "error"))
            put(OUT, PLAIN, "%7" PRId64, js_int_or(code, "number", 0));
        put_line(OUT, PLAIN, "  %s", js_text_or(code, "name", "(a driver's own, without a name)"));
    }
}
