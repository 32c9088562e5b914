/* The table of run --sweep. */
#include "render/run/parts.h"

enum { LONGEST_BAR = 32 };

static double median_of(const struct sweep_row *row)
{
    return row->outcome == OUTCOME_OK ? row->kernel_seconds : 0;
}

static void set_time(struct table *table, size_t column, double seconds)
{
    AUTO_FREE char *time = seconds_text(seconds);
    table_set(table, column, PLAIN, "%s", seconds > 0 ? time : "-");
}

static void add_row(struct table *table, const struct sweep_row *row, double slowest, bool best)
{
    AUTO_FREE char *size = range_text(&row->local);
    table_add_row(table);
    table_set(table, 0, best ? BOLD : PLAIN, "%s", size);
    set_time(table, 1, row->kernel_seconds);
    set_time(table, 2, row->min_kernel_seconds);
    if (median_of(row) > 0) {
        char bar[LONGEST_BAR + 1] = {0};
        memset(bar, '#', size_max(1, (size_t)(median_of(row) / slowest * LONGEST_BAR)));
        table_set(table, 3, best ? GREEN : PLAIN, "%s", bar);
    } else if (row->outcome == OUTCOME_SKIPPED) {
        table_set(table, 3, DIM, "too large for this kernel");
    } else {
        table_set(table, 3, row->outcome == OUTCOME_OK ? PLAIN : RED, "%s",
                  outcome_name(row->outcome));
    }
}

void render_sweep(const struct run *run, size_t indent)
{
    static const char *const headings[] = {"local", "median", "minimum"};
    if (!run->sweep_count || run->stage == RUN_STAGE_CHECK)
        return;
    const struct sweep_row *best = NULL;
    double slowest = 0;
    bool any_passed = false;
    EACH (row, run->sweep, run->sweep_count) {
        any_passed |= row->outcome == OUTCOME_OK;
        slowest = median_of(row) > slowest ? median_of(row) : slowest;
        if (median_of(row) > 0 && (!best || median_of(row) < median_of(best)))
            best = row;
    }
    AUTO(table_free)
    struct table table = {
        .column_count = 4, .limits = {{11, 11}, {10, 10}, {10, 10}}, .indent = indent, .gap = 1};
    table_add_row(&table);
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_set(&table, i, BOLD, "%s", headings[i]);
    EACH (row, run->sweep, run->sweep_count)
        add_row(&table, row, slowest, row == best);
    table_put(&table);
    if (!any_passed)
        return;
    pad_to(OUT, indent, 0);
    if (best) {
        AUTO_FREE char *size = range_text(&best->local);
        put(OUT, PLAIN, "%s: ", run_is_ok(run) ? "Best" : "Best of those that passed");
        put_line(OUT, BOLD, "--local %s", size);
    } else {
        put_line(OUT, PLAIN, "The driver reports no times, so no size is the best.");
    }
}
