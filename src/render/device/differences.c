#include "render/device/differences.h"

#include "render/device/property.h"
#include "render/terminal/terminal.h"

static void put_items(const char *sign, enum style style, const js *items)
{
    JS_EACH (item, items)
        put_line(OUT, style, "    %s %s", sign, js_as_text(item) ? js_as_text(item) : "?");
}

static void describe_side(struct text *text, const struct query *query, const js *value, bool exact)
{
    if (!value)
        text_put(text, "(not reported)");
    else if (exact || starts_with(js_as_text(value), "<error") ||
             ends_with(query ? query->name : "", "_WITH_VERSION"))
        describe_bare(text, value);
    else
        describe_readable(text, query, value);
}

static void put_change(const js *difference)
{
    const char *name = js_text_or(difference, "property", "?");
    if (js_count(js_get(difference, "gained")) || js_count(js_get(difference, "lost"))) {
        put_line(OUT, PLAIN, "  %s", name);
        put_items("+", GREEN, js_get(difference, "gained"));
        put_items("-", RED, js_get(difference, "lost"));
        return;
    }
    struct text before = {0};
    struct text after = {0};
    /* Rounded sizes can look equal; then the exact numbers are shown. */
    for (int exact = 0; exact <= 1 && equal(text_view(&before), text_view(&after)); exact++) {
        text_truncate(&before, 0);
        text_truncate(&after, 0);
        describe_side(&before, query_named(name), js_get(difference, "before"), exact);
        describe_side(&after, query_named(name), js_get(difference, "after"), exact);
    }
    text_format(&before, " -> %s", text_view(&after));
    put(OUT, PLAIN, "  %s: ", name);
    put_wrapped(OUT, 4, before.data);
    text_free(&before);
    text_free(&after);
}

static void put_differences(const js *differences)
{
    const js *previous = NULL;
    JS_EACH (difference, differences) {
        const char *kind = js_text_or(difference, "kind", "");
        const char *subject = js_text_or(difference, "subject", "");
        if (!js_is(difference, "change", "changed")) {
            put_line(OUT, js_is(difference, "change", "lost") ? RED : GREEN, "%s %s: %s",
                     js_text(difference, "change"), kind, subject);
            previous = NULL;
            continue;
        }
        if (!js_is(previous, "subject", subject) || !js_is(previous, "kind", kind))
            put_line(OUT, CYAN, "%s %s", kind, subject);
        put_change(difference);
        previous = difference;
    }
}

static void put_members(const js *group, size_t most)
{
    const js *reports = js_get(group, "reports");
    struct text names = {0};
    for (size_t i = 0; i < size_min(js_count(reports), most); i++) {
        text_separate(&names, ", ");
        js_join(&names, js_at(reports, i), "");
    }
    if (js_count(reports) > most)
        text_format(&names, " and %zu more", js_count(reports) - most);
    put_wrapped(OUT, 2, text_view(&names));
    text_free(&names);
}

void render_differences(const struct report *report, bool quiet, bool verbose)
{
    enum { USUAL_MEMBERS_SHOWN = 6 };
    const js *groups = js_get(report->json, "groups");
    const size_t usual = js_count(js_get(js_at(groups, 0), "reports"));
    if (js_count(groups) == 1) {
        if (!quiet)
            put_line(OUT, GREEN, "No differences between the %zu reports.", usual);
        return;
    }
    if (js_count(groups) == 2 && usual == 1) {
        put_line(OUT, BOLD, "From %s to %s",
                 js_as_text(js_at(js_get(js_at(groups, 0), "reports"), 0)),
                 js_as_text(js_at(js_get(js_at(groups, 1), "reports"), 0)));
        put_differences(js_get(js_at(groups, 1), "differences"));
        return;
    }
    JS_EACH (group, groups) {
        const size_t count = js_count(js_get(group, "reports"));
        if (group_index)
            end_line(OUT);
        put(OUT, BOLD, "%zu report%s %s: ", count, plural(count),
            !group_index ? "as the reference"
            : count == 1 ? "differs"
                         : "differ alike");
        put_members(group, group_index || verbose ? SIZE_MAX : USUAL_MEMBERS_SHOWN);
        put_differences(js_get(group, "differences"));
    }
}
