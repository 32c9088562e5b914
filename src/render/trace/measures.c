/* What --launches and --profile add to a trace's summary. */
#include "render/trace/trace.h"

#include "base/path.h"
#include "base/shell.h"
#include "render/run/parts.h"

#include <inttypes.h>

enum { MOST_PROFILE_ROWS = 25 };

static const char *launches_ending(uint64_t count)
{
    return count == 1 ? "" : "es";
}

static void put_replay_command(const char *directory)
{
    AUTO_FREE char *quoted = shell_pasteable(directory);
    const bool is_default = equal(directory, DEFAULT_TRACE_DIRECTORY);
    put_line(ERR, PLAIN, "Replay them with: clprobe replay%s%s%s", is_default ? "" : " ",
             *directory == '-' ? "./" : "", is_default ? "" : quoted);
}

void render_recording_problem(const struct recording_summary *recording)
{
    if (recording && recording->stopped)
        put_warning("the recording stopped after %" PRIu64 " launch%s: %s", recording->launches,
                    launches_ending(recording->launches), recording->stopped);
}

void render_recording(const struct trace_summary *summary)
{
    const struct recording_summary *recording = summary->recording;
    AUTO(text_free) struct text size = {0};
    text_bytes(&size, recording->bytes);
    put_line(ERR, BOLD, "Recorded %" PRIu64 " launch%s in %s.", recording->recorded,
             launches_ending(recording->recorded), size.data);
    MAP_EACH (obstacle, &recording->obstacles)
        put_line(ERR, PLAIN, "  %" PRIu64 " x not recorded: %s", obstacle->number, obstacle->key);
    if (recording->from_binaries)
        put_note("%" PRIu64 " of them ran a cached binary, which replays only on the same device. "
                 "For other devices, record with --no-binaries, or clear the application's cache.",
                 recording->from_binaries);
    if (!recording->recorded)
        return;
    put_note("the recording holds the application's data. Only you can read it; think before you "
             "pass it on.");
    put_replay_command(summary->directory);
}

static void add_profile_row(struct table *table, const struct profile_row *row)
{
    const uint64_t timed = row->count - row->untimed;
    AUTO_FREE char *total = seconds_text(row->seconds);
    AUTO_FREE char *each = seconds_text(timed ? row->seconds / (double)timed : 0);
    AUTO(text_free) struct text bytes = {0};
    if (row->bytes)
        text_bytes(&bytes, row->bytes);
    table_add_row(table);
    table_set(table, 0, PLAIN, "%s%s", timed && row->untimed ? ">" : "", timed ? total : "unknown");
    table_set(table, 1, PLAIN, "%" PRIu64, row->count);
    table_set(table, 2, PLAIN, "%s", timed ? each : "-");
    table_set(table, 3, PLAIN, "%s", row->bytes ? bytes.data : "-");
    table_set(table, 4, PLAIN, "%s", profile_kind_name(row->kind));
    table_set(table, 5, BOLD, "%s", row->name);
}

void render_profile(const struct trace_summary *summary)
{
    static const char *const headings[] = {"time", "count", "each", "bytes", "kind", "name"};
    AUTO(table_free)
    struct table table = {COUNT_OF(headings), .stream = ERR, .indent = 2, .gap = 2};
    uint64_t untimed = 0;
    put_line(ERR, BOLD, "Where the time went");
    table_add_row(&table);
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_set(&table, i, DIM, "%s", headings[i]);
    for (size_t i = 0; i < summary->profile_count; i++) {
        untimed += summary->profile[i].untimed;
        if (i < MOST_PROFILE_ROWS)
            add_profile_row(&table, &summary->profile[i]);
    }
    table_put(&table);
    if (summary->profile_count > MOST_PROFILE_ROWS)
        put_line(ERR, DIM, "  The other %zu rows are in report.json.",
                 summary->profile_count - MOST_PROFILE_ROWS);
    AUTO_FREE char *timeline = path_join(summary->directory, "timeline.json");
    put_line(ERR, DIM, "  A wait overlaps the commands that it waits for. Perfetto opens %s.",
             timeline);
    if (untimed)
        put_note("the driver gave no time for %" PRIu64 " command%s.", untimed, plural(untimed));
    if (summary->omitted_from_timeline)
        put_note("the timeline had no room for the last %" PRIu64 " events; the table has them.",
                 summary->omitted_from_timeline);
}
