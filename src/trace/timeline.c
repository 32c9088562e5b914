#include "trace/timeline.h"

#include "os/file.h"
#include "os/system.h"
#include "trace/call.h"

#include <inttypes.h>

#define TIMELINE "timeline.json"
/* A browser's tab does not hold much more. */
#define LARGEST_TIMELINE (256 * MIB)

static void flush(struct timeline *timeline)
{
    struct text *pending = &timeline->pending;
    if (timeline->path && !file_append(timeline->path, pending->data, pending->length)) {
        archive_note_problem(timeline->archive, TIMELINE);
        set_string(&timeline->path, NULL);
    }
    timeline->size += pending->length;
    text_truncate(pending, 0);
}

void timeline_start(struct timeline *timeline, struct archive *archive)
{
    *timeline = (struct timeline){archive, archive_add_stream(archive, TIMELINE),
                                  .origin = (uint64_t)(clock_seconds() * 1e9)};
    text_put(&timeline->pending, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
}

static void enter_track(struct timeline *timeline, const struct timeline_event *event)
{
    const uint64_t track =
        event->kind == PROFILE_BUILD ? 1 : 2 * event->lane + 2 + (event->kind == PROFILE_WAIT);
    struct map_entry *process = map_put(&timeline->processes, NUMBER_KEY(event->process, 0));
    process->number = process->number ? process->number : map_count(&timeline->processes);
    timeline->last_process = event->process;
    timeline->last_kind = event->kind;
    timeline->last_lane = event->lane;
    text_truncate(&timeline->event_start, 0);
    text_format(&timeline->event_start,
                ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",\"name\":",
                profile_kind_name(event->kind), process->number, track);
    if (map_has(&timeline->tracks, NUMBER_KEY(event->process, track)))
        return;
    AUTO_FREE char *name =
        event->kind == PROFILE_BUILD
            ? xstrdup("builds")
            : xformat("%s %" PRIu64, event->kind == PROFILE_WAIT ? "thread" : "queue", event->lane);
    text_put(&timeline->pending, map_count(&timeline->tracks) ? ",\n" : "\n");
    map_add(&timeline->tracks, NUMBER_KEY(event->process, track));
    text_format(&timeline->pending,
                "{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64
                ",\"args\":{\"name\":\"%s\"}}",
                process->number, track, name);
}

/* printf would cost as much as a small launch does. */
static void put_microseconds(struct text *text, const char *key, uint64_t nanoseconds)
{
    char digits[sizeof "18446744073709551.615"];
    char *first = digits + sizeof digits;
    for (int place = 0; nanoseconds || place <= 3; place++, nanoseconds /= 10) {
        if (place == 3)
            *--first = '.';
        *--first = (char)('0' + nanoseconds % 10);
    }
    text_put(text, key);
    text_add(text, first, (size_t)(digits + sizeof digits - first));
}

void timeline_add(struct timeline *timeline, const struct timeline_event *event)
{
    if (timeline->size > LARGEST_TIMELINE) {
        timeline->omitted++;
        return;
    }
    if (event->process != timeline->last_process || event->kind != timeline->last_kind ||
        event->lane != timeline->last_lane || !timeline->event_start.length)
        enter_track(timeline, event);
    const uint64_t start = event->start > timeline->origin ? event->start - timeline->origin : 0;
    text_put(&timeline->pending, timeline->event_start.data);
    text_put(&timeline->pending, event->name);
    put_microseconds(&timeline->pending, ",\"ts\":", start);
    put_microseconds(&timeline->pending, ",\"dur\":", event->nanoseconds);
    if (event->bytes)
        text_format(&timeline->pending, ",\"args\":{\"bytes\":%" PRIu64 "}", event->bytes);
    text_char(&timeline->pending, '}');
    if (timeline->pending.length > MIB / 4)
        flush(timeline);
}

void timeline_finish(struct timeline *timeline)
{
    text_put(&timeline->pending, "\n]}\n");
    flush(timeline);
}

void timeline_free(struct timeline *timeline)
{
    free(timeline->path);
    text_free(&timeline->pending);
    text_free(&timeline->event_start);
    map_free(&timeline->processes);
    map_free(&timeline->tracks);
}
