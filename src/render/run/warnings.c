#include "render/run/warnings.h"

#include "render/terminal/terminal.h"

#include <inttypes.h>

static void gather_warnings(const js *run, struct list *warnings)
{
    JS_EACH (warning, js_get(run, "warnings"))
        list_add(warnings, js_as_text(warning) ? js_as_text(warning) : "?");
    JS_EACH (output, js_get(run, "unwritten")) {
        const char *name = js_text_or(output, "argument", "?");
        list_add_owned(warnings,
                       xformat("%" PRIu64 " of %" PRIu64
                               " elements of %s were never written%s, the first being %s[%" PRIu64
                               "]; a new buffer need not hold zeros",
                               js_uint_or(output, "count", 0), js_uint_or(output, "total", 0), name,
                               js_flag(output, "partly") ? " whole" : "", name,
                               js_uint_or(output, "first", 0)));
    }
}

void render_run_warnings(const struct report *report)
{
    const js *runs = js_get(report->json, "runs");
    const size_t count = js_count(runs);
    struct list *warnings = xcalloc(count, sizeof *warnings);
    for (size_t i = 0; i < count; i++)
        gather_warnings(js_at(runs, i), &warnings[i]);
    for (size_t i = 0; i < count; i++) {
        for (size_t w = 0; w < warnings[i].count; w++) {
            const char *text = warnings[i].items[w];
            bool is_common = true;
            for (size_t other = 0; other < count; other++)
                is_common &= list_has(&warnings[other], text);
            if (!is_common)
                put_line(ERR, PLAIN, "clprobe: warning: device %s: %s",
                         js_text_or(js_at(runs, i), "device", "?"), text);
            else if (!i)
                put_line(ERR, PLAIN, "clprobe: warning: %s", text);
        }
    }
    for (size_t i = 0; i < count; i++)
        list_free(&warnings[i]);
    free(warnings);
}
