#include "render/build/scanned.h"

#include "render/build/kernels.h"
#include "render/terminal/terminal.h"

enum { INDENT = 4 };

static void put_remark(const char *words)
{
    pad_to(OUT, INDENT, 0);
    put_wrapped(OUT, INDENT + 2, words);
}

static void put_match(const js *entry)
{
    put(OUT, CYAN, "%s:%zu: ", js_text_or(entry, "file", "?"),
        (size_t)js_uint_or(entry, "line", 0));
    put(OUT, BOLD, "%s", js_text_or(entry, "name", js_text_or(entry, "macro", "?")));
}

static void put_details(const js *entry)
{
    put_remark(js_text_or(entry, "signature", ""));
    JS_EACH (condition, js_get(entry, "conditions")) {
        char *words = xformat("%s %s", condition_index ? "and" : "if", js_as_text(condition));
        put_remark(words);
        free(words);
    }
}

static void render_kernel(const js *kernel, const char *mark)
{
    put_match(kernel);
    put(OUT, PLAIN, "%s, ", js_flag(kernel, "name_is_guess") ? " (a guess at the name)" : "");
    put_arity(kernel);
    put_line(OUT, YELLOW, "%s", mark);
    put_details(kernel);
}

static void render_macro(const js *macro)
{
    put_match(macro);
    if (js_is(macro, "role", "undefined"))
        put_line(OUT, PLAIN, " is not defined; if it stands for __kernel, say so with -D");
    else if (js_is(macro, "role", "names"))
        put_line(OUT, PLAIN, ", a macro, makes a name that only a build can tell");
    else
        put_line(OUT, PLAIN, ", a macro, generates kernels that only a build can name");
    put_details(macro);
}

static bool has_any(const struct report *report)
{
    return js_count(js_get(report->json, "scanned")) ||
           js_count(js_get(report->json, "scanned_macros"));
}

static void render_all(const struct report *report, const char *mark)
{
    JS_EACH (kernel, js_get(report->json, "scanned"))
        render_kernel(kernel, mark);
    JS_EACH (macro, js_get(report->json, "scanned_macros"))
        render_macro(macro);
}

void render_scan(const struct report *report, size_t files)
{
    const size_t kernels = js_count(js_get(report->json, "scanned"));
    const size_t macros = js_count(js_get(report->json, "scanned_macros"));
    render_all(report, "");
    if (has_any(report))
        end_line(OUT);
    put(OUT, BOLD, "%zu kernel%s in the text of %zu file%s", kernels, plural(kernels), files,
        plural(files));
    if (macros)
        put(OUT, PLAIN, "; macros hide more in %zu place%s", macros, plural(macros));
    end_line(OUT);
}

void render_unbuilt(const struct report *report)
{
    if (!has_any(report))
        return;
    end_line(OUT);
    put_line(OUT, BOLD, "In the text of what did not build:");
    render_all(report, " (not built)");
}
