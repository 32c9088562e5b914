#include "render/build/verdicts.h"

#include "render/terminal/terminal.h"

enum { OUTCOME_WIDTH = 10, INDENT = 4, SHORTEST_NAME = 11 };

enum { LOOK_OK, LOOK_WARNINGS, LOOK_SKIPPED, LOOK_FAILED, LOOK_CRASHED, LOOK_TIMED_OUT };

const struct outcome_look outcome_looks[] = {
    [LOOK_OK] = {"ok", "ok", GREEN},
    [LOOK_WARNINGS] = {"warnings", "w", YELLOW},
    [LOOK_SKIPPED] = {"skipped", "-", DIM},
    [LOOK_FAILED] = {"failed", "F", RED},
    [LOOK_CRASHED] = {"crashed", "C", RED},
    [LOOK_TIMED_OUT] = {"timed out", "T", RED},
    {0},
};

const struct outcome_look *outcome_look_of(const js *build)
{
    if (js_is(build, "status", "ok"))
        return &outcome_looks[count_severity(build, "warning") ? LOOK_WARNINGS : LOOK_OK];
    if (is_fault(build))
        return &outcome_looks[js_is(build, "status", "timed_out") ? LOOK_TIMED_OUT : LOOK_CRASHED];
    return &outcome_looks[has_failed(build) ? LOOK_FAILED : LOOK_SKIPPED];
}

static char *detail_of(const js *build)
{
    const size_t kernels = js_count(js_get(build, "kernels"));
    if (is_fault(build))
        return xstrdup("");
    if (!js_is(build, "status", "ok"))
        return xstrdup(js_text_or(build, "error", js_text_or(build, "detail", "")));
    return kernels ? xformat("%zu kernel%s, %.2f s", kernels, plural(kernels),
                             js_real_or(build, "seconds", 0))
                   : xstrdup("no kernels");
}

/* The driver is what tells look-alikes apart, so it is the name that gives way. */
static char *label_within(const struct column *column, size_t room, size_t detail_width)
{
    char *driver = column->needs_driver ? xformat(", %s", column->driver) : xstrdup("");
    const size_t others = text_width(driver) + (detail_width ? detail_width + 2 : 0);
    const size_t left = room - size_min(room, others);
    /* Rather than leave too little of the name, the detail takes a line of its own. */
    const bool cut = column->needs_driver && equal(column->kind, "device") && left >= SHORTEST_NAME;
    char *name = shortened(column->name, cut ? left : SIZE_MAX, 0);
    char *label = xformat("%s%s", name, driver);
    free(name);
    free(driver);
    return label;
}

/* So that the details of all devices line up. */
struct widest {
    size_t label;
    size_t detail;
};

static void render_verdict(const struct columns *columns, const js *build, struct widest widest)
{
    const struct column *column = &columns->items[column_position(columns, build)];
    const struct outcome_look *look = outcome_look_of(build);
    const size_t width = terminal_width(OUT);
    put_column_id(columns, column);
    struct text outcome = {0};
    text_put(&outcome, look->word);
    describe_implied_options(&outcome, build);
    put_phrase(OUT, look->style, 2, INDENT, outcome.data);
    const size_t gap = outcome.length < OUTCOME_WIDTH ? OUTCOME_WIDTH - outcome.length : 2;
    text_free(&outcome);

    const size_t start = current_column(OUT) + gap;
    char *detail = detail_of(build);
    char *label = label_within(column, width - size_min(width, start), text_width(detail));
    put_phrase(OUT, PLAIN, gap, INDENT, label);
    if (column->twins)
        put_phrase(OUT, DIM, 1, INDENT, column->twins);
    const size_t aligned =
        size_min(start + widest.label + 2, width - size_min(width, widest.detail));
    const size_t now = current_column(OUT);
    if (*detail)
        put_phrase(OUT, DIM, size_max(aligned, now + 2) - now, INDENT, detail);
    end_line(OUT);
    free(label);
    free(detail);
}

void render_verdicts(const js *builds, const struct columns *columns, bool failures_only)
{
    struct widest widest = {0};
    JS_EACH (build, builds) {
        char *label = label_within(&columns->items[column_position(columns, build)], SIZE_MAX, 0);
        char *detail = detail_of(build);
        widest.label = size_max(widest.label, text_width(label));
        widest.detail = size_max(widest.detail, text_width(detail));
        free(label);
        free(detail);
    }
    JS_EACH (build, builds)
        if (!failures_only || has_failed(build))
            render_verdict(columns, build, widest);
}
