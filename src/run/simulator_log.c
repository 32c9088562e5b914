#include "run/simulator_log.h"

#include "os/system.h"

#include <inttypes.h>

/* Fewer reports than this are no flood, however long they take. */
enum { LEAST_FLOOD = 1000, LONGEST_LINE = 1 << 16 };

static bool parse_place(const char *at, struct simulator_place *place)
{
    uint64_t line = 0;
    uint64_t column = 0;
    if (!scan_unsigned(&at, &line) || !line || !contains(at, " of ") || !ends_with(at, ":"))
        return false;
    const char *file = strstr(at, " of ") + strlen(" of ");
    if (starts_with(at, " (column ")) {
        at += strlen(" (column ");
        scan_unsigned(&at, &column);
    }
    *place =
        (struct simulator_place){xstrndup(file, strlen(file) - 1), (size_t)line, (size_t)column};
    return true;
}

static enum report_kind kind_of(const char *heading)
{
    if (contains(heading, " data race at local "))
        return starts_with(heading, "Write-write") ? REPORT_LOCAL_CLASH : REPORT_LOCAL_RACE;
    if (contains(heading, " data race "))
        return REPORT_GLOBAL_RACE;
    if (contains(heading, "exceeds static array size"))
        return REPORT_ARRAY_INDEX;
    if (!starts_with(heading, "Invalid ") || !contains(heading, " of size "))
        return REPORT_OTHER;
    return contains(heading, " local ")     ? REPORT_LOCAL_ACCESS
           : contains(heading, " private ") ? REPORT_OTHER
                                            : REPORT_GLOBAL_ACCESS;
}

static void free_report(struct simulator_report *report)
{
    free(report->message);
    free(report->item);
    text_free(&report->source);
    for (size_t i = 0; i < COUNT_OF(report->places); i++)
        free(report->places[i].file);
}

/* What repeats have in common, apart from the buffer. */
static char *likeness_of(const struct simulator_report *report)
{
    struct text key = {0};
    /* Each index has words of its own. */
    text_format(&key, "%d %s", (int)report->kind,
                report->kind == REPORT_ARRAY_INDEX ? "" : report->message);
    EACH (place, report->places, COUNT_OF(report->places))
        text_format(&key, "\n%s:%zu:%zu:%zu", string_or(place->file, ""), place->line,
                    place->column, place->compilation);
    return text_take(&key);
}

/* Oclgrind numbers its buffers in the top 16 bits, and an access may fall short of its buffer. */
static uint64_t buffer_of(const struct simulator_report *report)
{
    return report->kind == REPORT_GLOBAL_ACCESS ? (report->lowest + (UINT64_C(1) << 47)) >> 48 : 0;
}

void simulator_log_keep(struct simulator_log *log, struct simulator_report report)
{
    AUTO_FREE char *likeness = likeness_of(&report);
    AUTO_FREE char *key = xformat("%s in %" PRIu64, likeness, buffer_of(&report));
    log->total++;
    log->kinds |= report.kind;
    if (!map_has(&log->alike, key)) {
        map_add(&log->alike, likeness);
        map_put(&log->alike, key)->number = log->report_count;
        *APPEND(log->reports, log->report_count) = report;
        return;
    }
    struct simulator_report *earlier = &log->reports[map_number(&log->alike, key, 0)];
    earlier->count++;
    earlier->lowest = report.lowest < earlier->lowest ? report.lowest : earlier->lowest;
    earlier->highest = report.highest > earlier->highest ? report.highest : earlier->highest;
    free_report(&report);
}

/* The lines are a heading and its indented details. They count if they are about a kernel. */
static void take_report(struct simulator_log *log)
{
    const char *heading = log->lines.count ? log->lines.items[0] : "";
    /* Addresses mean nothing to the user, and would keep repeats apart. */
    const char *address = strstr(heading, " address 0x");
    struct simulator_report report = {
        kind_of(heading),
        xstrndup(heading, address ? (size_t)(address - heading) : strlen(heading)), .count = 1,
        .is_read = starts_with(heading, "Invalid read")};
    report.lowest = report.highest =
        address ? strtoull(address + strlen(" address "), NULL, 16) : 0;
    log->is_fatal |= starts_with(heading, "OCLGRIND FATAL ERROR");
    bool about_kernel = false;
    size_t places = 0;
    for (size_t i = 1; i < log->lines.count; i++) {
        const char *line = log->lines.items[i];
        about_kernel |= starts_with(line, "\tKernel:");
        if (starts_with(line, "\tAt line ") && places < COUNT_OF(report.places)) {
            places += parse_place(line + strlen("\tAt line "), &report.places[places]);
            if (report.kind == REPORT_GLOBAL_ACCESS &&
                contains(log->lines.items[i - 1], "%opencl.image"))
                report.kind = REPORT_IMAGE_ACCESS;
        } else if (starts_with(log->lines.items[i - 1], "\tAt line ")) {
            text_put(&report.source, line);
        } else if (!starts_with(line, "\t ") && contains(line, " Global(") && !report.item) {
            const char *item = strstr(line, "Global(") + strlen("Global");
            report.item = xstrndup(item, strcspn(item, " "));
        }
    }
    if (about_kernel)
        simulator_log_keep(log, report);
    else
        free_report(&report);
    list_free(&log->lines);
}

void simulator_log_add(struct simulator_log *log, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        if (log->partial.length < LONGEST_LINE)
            text_add(&log->partial, bytes, (size_t)((newline ? newline : end) - bytes));
        if (!newline)
            break;
        if (*text_view(&log->partial) != '\t' && log->lines.count)
            take_report(log);
        if (log->partial.length)
            list_add_owned(&log->lines, text_take(&log->partial));
        bytes = newline + 1;
    }
    if (log->total && log->first_seen <= 0)
        log->first_seen = clock_seconds();
    log->is_flood |= log->total >= LEAST_FLOOD && clock_seconds() - log->first_seen > log->patience;
}

void simulator_log_end(struct simulator_log *log, bool timed_out)
{
    log->is_flood |= timed_out && log->total >= LEAST_FLOOD;
    /* A flood is cut within a report. */
    if (log->lines.count && !log->is_flood)
        take_report(log);
}

void simulator_log_merge(struct simulator_log *log, struct simulator_log *other)
{
    EACH (report, other->reports, other->report_count) {
        AUTO_FREE char *likeness = likeness_of(report);
        /* Another launch's addresses are not this one's. */
        report->lowest = report->highest = 0;
        if (map_has(&log->alike, likeness))
            free_report(report);
        else
            simulator_log_keep(log, *report);
    }
    other->report_count = 0;
}

void simulator_log_free(struct simulator_log *log)
{
    for (size_t i = 0; i < log->report_count; i++)
        free_report(&log->reports[i]);
    free(log->reports);
    map_free(&log->alike);
    list_free(&log->lines);
    text_free(&log->partial);
}
