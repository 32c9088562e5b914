#include "render/run/abilities.h"

#include "model/run.h"
#include "render/build/columns.h"
#include "render/terminal/layout.h"

enum { GAP = 2, INDENT = 2, LONGEST_QUOTE = 200 };

struct table {
    struct columns columns;
    /* From an ability to an object from a device's id to its run. */
    js *rows;
    size_t name_width;
};

/* The plain smoke test's runs have no feature, and share a row. */
static const char *ability_of(const js *run)
{
    return js_text_or(run, "feature", "basic");
}

/* A launch that clprobe refused never reached the driver. */
static bool is_broken(const js *run)
{
    return has_failed(run) && !js_is(run, "stage", "check");
}

static js *gather_rows(const js *runs)
{
    js *rows = js_object();
    JS_EACH (run, runs) {
        js *row = js_get(rows, ability_of(run));
        if (!row)
            row = js_set(rows, ability_of(run), js_object());
        const js *earlier = js_get(row, build_device(run));
        if (!earlier || (has_failed(run) && !has_failed(earlier)))
            js_set(row, build_device(run), js_share(run));
    }
    return rows;
}

static struct columns columns_of_runs(const struct report *report)
{
    /* A run names its device as a build does. */
    struct report view = *report;
    view.json = js_object();
    js_merge(view.json, report->json);
    js_set(view.json, "builds", js_share(js_get(report->json, "runs")));
    const struct columns columns = columns_of(&view);
    js_free(view.json);
    return columns;
}

static bool is_not_offered(const js *run)
{
    return js_is(run, "status", "skipped") && js_is_bool(js_get(run, "offered")) &&
           !js_flag(run, "offered");
}

static enum style describe_cell(struct text *text, const js *run)
{
    if (!js_is(run, "status", "ok")) {
        const bool broken = run && is_broken(run);
        text_put(text, broken ? "BROKEN" : is_not_offered(run) ? "not offered" : "not tried");
        return broken ? RED : is_not_offered(run) ? DIM : YELLOW;
    }
    text_put(text, "works");
    if (js_is(run, "feature", "work_group") && js_size_at(js_get(run, "local"), 0, 0)) {
        text_put(text, " (");
        js_join(text, js_get(run, "local"), "x");
        text_put(text, ")");
    }
    if (js_get(run, "gigabytes_per_second"))
        text_format(text, " (%.4g GB/s)", js_real_or(run, "gigabytes_per_second", 0));
    return GREEN;
}

/* With the gap before it. */
static size_t column_width(const struct table *table, size_t column)
{
    const char *id = table->columns.items[column].id;
    size_t width = text_width(id);
    JS_MEMBERS (row, table->rows) {
        struct text cell = {0};
        describe_cell(&cell, js_get(row.value, id));
        width = size_max(width, text_width(cell.data));
        text_free(&cell);
    }
    return GAP + width;
}

/* A row of NULL gives the headings. */
static void put_row(const struct table *table, const char *name, const js *row, size_t first,
                    size_t end)
{
    put(OUT, row ? PLAIN : BOLD, "%s", name);
    for (size_t c = first, at = table->name_width; c < end; at += column_width(table, c++)) {
        const char *id = table->columns.items[c].id;
        struct text cell = {0};
        const enum style style = row ? describe_cell(&cell, js_get(row, id)) : BOLD;
        pad_to(OUT, at + GAP, 1);
        put(OUT, style, "%s", row ? cell.data : id);
        text_free(&cell);
    }
    end_line(OUT);
}

/* Shows as many columns from the first on as fit, and gives the next. */
static size_t put_band(const struct table *table, size_t first)
{
    size_t end = first + 1;
    for (size_t at = table->name_width + column_width(table, first);
         end < table->columns.count && at + column_width(table, end) <= terminal_width(OUT);)
        at += column_width(table, end++);
    put_row(table, "ability", NULL, first, end);
    JS_MEMBERS (row, table->rows)
        put_row(table, row.key, row.value, first, end);
    end_line(OUT);
    return end;
}

/* The first line that speaks of an error, else the first of all. */
static void quote_driver(struct text *text, const char *said)
{
    struct list lines = {0};
    list_split(&lines, said, "\n");
    size_t chosen = 0;
    while (chosen < lines.count && !contains_nocase(lines.items[chosen], "error"))
        chosen++;
    if (lines.count) {
        char *line = shortened(lines.items[chosen % lines.count], LONGEST_QUOTE, LONGEST_QUOTE / 2);
        text_format(text, "; the driver said: %s", line);
        free(line);
    }
    list_free(&lines);
}

static void describe_reason(struct text *text, const js *run)
{
    const js *mismatch = js_at(js_get(run, "mismatches"), 0);
    if (!is_broken(run)) {
        text_format(text, "not tried: %s", js_text_or(run, "detail", "no detail"));
    } else if (is_fault(run)) {
        describe_fault(text, run);
    } else if (mismatch) {
        describe_mismatch(text, mismatch);
        text_put(text, "; ");
        describe_difference(text, mismatch, js_at(js_get(mismatch, "first"), 0));
    } else if (js_text(run, "error")) {
        text_format(text, "%s from %s", js_text(run, "error"),
                    js_text_or(run, "call", "the driver"));
    } else {
        text_put(text, js_text_or(run, "detail", "no detail"));
    }
    if (js_is(run, "stage", "build") && *js_text_or(run, "log", ""))
        quote_driver(text, js_text(run, "log"));
    else if (is_broken(run))
        quote_driver(text, js_text_or(run, "output", ""));
}

/* From each reason to the abilities that share it. */
static js *gather_reasons(const struct table *table, const char *id)
{
    js *reasons = js_object();
    JS_MEMBERS (row, table->rows) {
        const js *run = js_get(row.value, id);
        if (!run || js_is(run, "status", "ok") || is_not_offered(run))
            continue;
        struct text reason = {0};
        describe_reason(&reason, run);
        report_add(reasons, text_view(&reason), js_string(row.key));
        text_free(&reason);
    }
    return reasons;
}

static void put_all_said(const struct table *table, const char *id)
{
    JS_MEMBERS (row, table->rows) {
        const js *run = js_get(row.value, id);
        const char *log = js_text_or(run, "log", "");
        const char *output = js_text_or(run, "output", "");
        if (!*log && !*output)
            continue;
        put_line(ERR, BOLD, "The driver printed (device %s, %s)", id, row.key);
        put_block(ERR, "  ", log);
        put_block(ERR, "  ", output);
    }
}

static void put_device(const struct table *table, const struct column *column, bool quiet)
{
    js *reasons = gather_reasons(table, column->id);
    if (!quiet || js_count(reasons)) {
        char *label = xformat("%s, %s", column->name, column->driver);
        put_column_id(&table->columns, column);
        put_phrase(OUT, PLAIN, GAP, 2 * (size_t)INDENT, label);
        end_line(OUT);
        free(label);
    }
    JS_MEMBERS (reason, reasons) {
        struct text line = {0};
        js_join(&line, reason.value, ", ");
        text_format(&line, ": %s", reason.key);
        pad_to(OUT, INDENT, 0);
        put_wrapped(OUT, 2 * (size_t)INDENT, line.data);
        text_free(&line);
    }
    js_free(reasons);
}

void render_abilities(const struct report *report, bool quiet, bool verbose)
{
    struct table table = {columns_of_runs(report), gather_rows(js_get(report->json, "runs")),
                          strlen("ability")};
    JS_MEMBERS (row, table.rows)
        table.name_width = size_max(table.name_width, text_width(row.key));
    for (size_t first = 0; !quiet && first < table.columns.count;)
        first = put_band(&table, first);
    for (size_t c = 0; c < table.columns.count; c++) {
        put_device(&table, &table.columns.items[c], quiet);
        if (verbose)
            put_all_said(&table, table.columns.items[c].id);
    }
    columns_free(&table.columns);
    js_free(table.rows);
}
