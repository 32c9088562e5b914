/* The results of `smoke --all`. */
#include "render/run/parts.h"

#include "render/build/labels.h"

enum { INDENT = 2, LONGEST_QUOTE = 200 };

/* From each ability to an array with a run or NULL for each device. */
static struct map gather_rows(const struct runs *runs, const struct device_labels *labels)
{
    struct map rows = {0};
    EACH (run, runs->items, runs->count) {
        /* The plain smoke test's runs have no feature, and share a row. */
        struct map_entry *row = map_put(&rows, string_or(run->feature, "basic"));
        if (!row->pointer)
            row->pointer = xcalloc(labels->count, sizeof(struct run *));
        const struct run **cell =
            (const struct run **)row->pointer + label_position(labels, run->device);
        if (!*cell || (outcome_is_failure(run->verdict.outcome) &&
                       !outcome_is_failure((*cell)->verdict.outcome)))
            *cell = run;
    }
    return rows;
}

static const struct run *run_at(const struct map_entry *row, size_t device)
{
    return ((const struct run **)row->pointer)[device];
}

static bool is_not_offered(const struct run *run)
{
    return run->verdict.outcome == OUTCOME_SKIPPED && run->offered == ANSWER_NO;
}

static void set_cell(struct table *table, size_t column, const struct run *run)
{
    if (run && run_is_ok(run)) {
        AUTO(text_free) struct text text = {0};
        AUTO_FREE char *local = range_text(&run->local);
        if (equal(run->feature, "work_group") && run->local.sizes[0])
            text_format(&text, " (%s)", local);
        if (run->gigabytes_per_second > 0)
            text_format(&text, " (%.4g GB/s)", run->gigabytes_per_second);
        table_set(table, column, GREEN, "works%s", text_view(&text));
    } else if (run && run_is_broken(run)) {
        table_set(table, column, RED, "BROKEN");
    } else if (run && is_not_offered(run)) {
        table_set(table, column, DIM, "not offered");
    } else {
        table_set(table, column, YELLOW, "not tried");
    }
}

static void put_abilities(const struct map *rows, const struct device_labels *labels)
{
    AUTO(table_free)
    struct table table = {.column_count = 1 + labels->count, .gap = 2, .banded = true};
    table_add_row(&table);
    table_set(&table, 0, BOLD, "ability");
    for (size_t i = 0; i < labels->count; i++)
        table_set(&table, 1 + i, BOLD, "%s", labels->items[i].id);
    MAP_EACH (row, rows) {
        table_add_row(&table);
        table_set(&table, 0, PLAIN, "%s", row->key);
        for (size_t i = 0; i < labels->count; i++)
            set_cell(&table, 1 + i, run_at(row, i));
    }
    table_put(&table);
}

/* Quotes the first line that speaks of an error, or else the first of all. */
static void quote_driver(struct text *text, const char *said)
{
    AUTO(list_free) struct list lines = {0};
    list_split(&lines, said, "\n");
    size_t chosen = 0;
    while (chosen < lines.count && !contains_nocase(lines.items[chosen], "error"))
        chosen++;
    if (lines.count) {
        AUTO_FREE char *line =
            shortened(lines.items[chosen % lines.count], LONGEST_QUOTE, LONGEST_QUOTE / 2);
        text_format(text, "; the driver said: %s", line);
    }
}

static void describe_reason(struct text *text, const struct run *run)
{
    const struct mismatch *mismatch = run->mismatches;
    if (!run_is_broken(run))
        text_format(text, "not tried: %s", string_or(run->verdict.detail, "no detail"));
    else
        run_describe_cause(text, run);
    if (run->verdict.outcome == OUTCOME_WRONG_RESULT && mismatch && mismatch->first_count) {
        text_put(text, "; ");
        describe_wrong_number(text, mismatch, mismatch->first);
    }
    if (run->stage == RUN_STAGE_BUILD && run->log && *run->log)
        quote_driver(text, run->log);
    else if (run_is_broken(run))
        quote_driver(text, run->output);
}

static void put_reasons(const struct map *rows, const struct device_labels *labels, size_t device,
                        bool quiet)
{
    /* From each reason to the names of the abilities that share it. */
    AUTO(map_free) struct map reasons = {0};
    MAP_EACH (row, rows) {
        const struct run *run = run_at(row, device);
        if (!run || run_is_ok(run) || is_not_offered(run))
            continue;
        AUTO(text_free) struct text reason = {0};
        describe_reason(&reason, run);
        struct map_entry *entry = map_put(&reasons, text_view(&reason));
        AUTO_FREE char *earlier = entry->text;
        entry->text = earlier ? xformat("%s, %s", earlier, row->key) : xstrdup(row->key);
    }
    if (!quiet || map_count(&reasons))
        put_label_line(labels, &labels->items[device]);
    MAP_EACH (reason, &reasons) {
        AUTO_FREE char *line = xformat("%s: %s", reason->text, reason->key);
        pad_to(OUT, INDENT, 0);
        put_wrapped(OUT, 2 * (size_t)INDENT, line);
    }
}

static void put_all_said(const struct map *rows, size_t device)
{
    MAP_EACH (row, rows) {
        const struct run *run = run_at(row, device);
        if (!run || (!*string_or(run->log, "") && !*string_or(run->output, "")))
            continue;
        put_line(ERR, BOLD, "The driver printed (device %s, %s)", run->device, row->key);
        put_block(ERR, "  ", run->log);
        put_block(ERR, "  ", run->output);
    }
}

void render_abilities(const struct report *report, bool quiet, bool verbose)
{
    AUTO(list_free) struct list ids = {0};
    EACH (run, report->runs->items, report->runs->count)
        list_add(&ids, run->device);
    AUTO(device_labels_free) struct device_labels labels = label_devices(report, &ids);
    AUTO(map_free) struct map rows = gather_rows(report->runs, &labels);
    if (!quiet)
        put_abilities(&rows, &labels);
    for (size_t i = 0; i < labels.count; i++) {
        put_reasons(&rows, &labels, i, quiet);
        if (verbose)
            put_all_said(&rows, i);
    }
    MAP_EACH (row, &rows)
        free(row->pointer);
}
