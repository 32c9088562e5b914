/* The launches of a replay, by device and kernel. */
#include "render/replay/replay.h"

#include "render/terminal/table.h"

#include <inttypes.h>
#include <math.h>

/* The launches of one kernel on one device. */
struct kernel_tally {
    size_t launches;
    size_t counts[REPLAY_STATUS_COUNT];
    /* The number of the first launch with each status. */
    uint64_t firsts[REPLAY_STATUS_COUNT];
    double rounding_error;
    const char *read_as;
    size_t nans;
    uint64_t first_nan;
};

static void add_launch(struct kernel_tally *tally, const struct replayed_launch *launch)
{
    tally->launches++;
    if (!tally->counts[launch->status]++)
        tally->firsts[launch->status] = launch->number;
    if (launch->status == REPLAY_ROUNDING)
        tally->rounding_error = fmax(tally->rounding_error, launch->rounding_error);
    if (launch->status == REPLAY_ROUNDING && launch->rounding_read_as)
        tally->read_as = launch->rounding_read_as;
    if (launch->makes_nan && !tally->nans++)
        tally->first_nan = launch->number;
}

static void add_row(struct table *table, const char *kernel, const struct kernel_tally *tally)
{
    AUTO(text_free) struct text results = {0};
    enum style style = tally->counts[REPLAY_SKIPPED] || tally->nans ? YELLOW : GREEN;
    for (enum replay_status status = 0; status < REPLAY_STATUS_COUNT; status++) {
        const size_t count = tally->counts[status];
        if (!count)
            continue;
        text_separate(&results, ", ");
        if (count < tally->launches)
            text_format(&results, "%zu ", count);
        text_put(&results, replay_status_name(status));
        if (status == REPLAY_ROUNDING)
            text_format(&results, " (up to %.2g%s%s)", tally->rounding_error,
                        tally->read_as ? ", read as " : "", string_or(tally->read_as, ""));
        if (replay_status_exit(status) == STATUS_OK)
            continue;
        text_format(&results, " (%slaunch %" PRIu64 ")", count > 1 ? "first in " : "",
                    tally->firsts[status]);
        style = RED;
    }
    if (tally->nans)
        text_format(&results, "; makes NaN (%slaunch %" PRIu64 ")",
                    tally->nans > 1 ? "first in " : "", tally->first_nan);
    table_add_row(table);
    table_set(table, 0, PLAIN, "%s", kernel);
    table_set(table, 1, PLAIN, "%zu", tally->launches);
    table_set(table, 2, style, "%s", text_view(&results));
}

static void put_kernels(const struct replayed_launches *launches, const char *device)
{
    AUTO(table_free)
    struct table table = {3, {{.most = 40, OVERFLOW_PUSH}}, OUT, .indent = 2, .gap = 2};
    AUTO(map_free) struct map tallies = {0};
    EACH (launch, launches->items, launches->count) {
        if (!equal(launch->device, device))
            continue;
        struct map_entry *entry = map_put(&tallies, launch->kernel);
        if (!entry->pointer)
            entry->pointer = xcalloc(1, sizeof(struct kernel_tally));
        add_launch(entry->pointer, launch);
    }
    table_add_row(&table);
    table_set(&table, 0, DIM, "kernel");
    table_set(&table, 1, DIM, "launches");
    table_set(&table, 2, DIM, "result");
    MAP_EACH (entry, &tallies) {
        add_row(&table, entry->key, entry->pointer);
        free(entry->pointer);
    }
    table_put(&table);
}

/* Each reason stands once, with the first launch that has it. */
static void put_reasons(const struct replayed_launches *launches, const char *device)
{
    AUTO(map_free) struct map reasons = {0};
    EACH (launch, launches->items, launches->count) {
        if (!launch->detail || launch->status == REPLAY_INVALID_ACCESS ||
            !equal(launch->device, device))
            continue;
        struct map_entry *entry = map_put(&reasons, launch->detail);
        if (!entry->number++)
            entry->pointer = (void *)launch;
    }
    MAP_EACH (reason, &reasons) {
        const struct replayed_launch *first = reason->pointer;
        AUTO(text_free) struct text line = {0};
        text_format(&line, "launch %" PRIu64, first->number);
        if (reason->number > 1)
            text_format(&line, " and %" PRIu64 " more", reason->number - 1);
        text_format(&line, ", %s: %s", replay_status_name(first->status), reason->key);
        pad_to(OUT, 2, 0);
        put_wrapped(OUT, 4, line.data);
    }
}

void render_replay_tables(const struct report *report)
{
    const struct replayed_launches *launches = report->launches;
    AUTO(map_free) struct map devices = {0};
    EACH (launch, launches->items, launches->count) {
        if (!map_add(&devices, launch->device))
            continue;
        end_line(OUT);
        put(OUT, BOLD, "%s", launch->device);
        put_line(OUT, PLAIN, "  %s", name_of(report_device(report, launch->device).entry));
        put_kernels(launches, launch->device);
        put_reasons(launches, launch->device);
    }
}
