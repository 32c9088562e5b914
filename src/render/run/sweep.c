#include "render/run/sweep.h"

#include "model/run.h"
#include "render/terminal/terminal.h"

enum {
    SIZE_COLUMN = 12,
    TIME_COLUMN = 11,
    BARS_START = SIZE_COLUMN + 2 * TIME_COLUMN,
    LONGEST_BAR = 32
};

static double median_of(const js *row)
{
    return js_is(row, "status", "ok") ? js_real_or(row, "kernel_seconds", 0) : 0;
}

static void put_size(enum style style, const js *row)
{
    struct text size = {0};
    js_join(&size, js_get(row, "local"), "x");
    put(OUT, style, "%s", text_view(&size));
    text_free(&size);
}

static void put_time(const js *row, const char *key, size_t column)
{
    struct text time = {0};
    if (js_get(row, key))
        describe_seconds(&time, js_real_or(row, key, 0));
    pad_to(OUT, column, 1);
    put(OUT, PLAIN, "%s", time.length ? time.data : "-");
    text_free(&time);
}

static void put_row(const js *row, size_t indent, double slowest, bool best)
{
    pad_to(OUT, indent, 0);
    put_size(best ? BOLD : PLAIN, row);
    put_time(row, "kernel_seconds", indent + SIZE_COLUMN);
    put_time(row, "min_kernel_seconds", indent + SIZE_COLUMN + TIME_COLUMN);
    pad_to(OUT, indent + BARS_START, 1);
    if (median_of(row) > 0) {
        const size_t length = size_max(1, (size_t)(median_of(row) / slowest * LONGEST_BAR));
        for (size_t i = 0; i < length; i++)
            put(OUT, best ? GREEN : PLAIN, "#");
    } else if (js_is(row, "status", "skipped")) {
        put(OUT, DIM, "too large for this kernel");
    } else {
        put(OUT, js_is(row, "status", "ok") ? PLAIN : RED, "%s", js_text_or(row, "status", "?"));
    }
    end_line(OUT);
}

void render_sweep(const js *run, size_t indent)
{
    const js *rows = js_get(run, "sweep");
    if (!rows || js_is(run, "stage", "check"))
        return;
    const js *best = NULL;
    double slowest = 0;
    JS_EACH (row, rows) {
        slowest = median_of(row) > slowest ? median_of(row) : slowest;
        if (median_of(row) > 0 && (!best || median_of(row) < median_of(best)))
            best = row;
    }
    pad_to(OUT, indent, 0);
    put_line(OUT, BOLD, "%-*s%-*s%s", SIZE_COLUMN, "local", TIME_COLUMN, "median", "minimum");
    JS_EACH (row, rows)
        put_row(row, indent, slowest, row == best);
    if (!js_find(rows, "status", "ok"))
        return;
    pad_to(OUT, indent, 0);
    if (best) {
        put(OUT, PLAIN, "%s: ", js_is(run, "status", "ok") ? "Best" : "Best of those that passed");
        put(OUT, BOLD, "--local ");
        put_size(BOLD, best);
        end_line(OUT);
    } else {
        put_line(OUT, PLAIN, "The driver reports no times, so no size is the best.");
    }
}
