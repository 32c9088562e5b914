#include "trace/profile.h"

#include "os/system.h"

void profile_start(struct profile *profile, struct trace_summary *summary, struct archive *archive)
{
    *profile = (struct profile){summary};
    summary->has_profile = true;
    timeline_start(&profile->timeline, archive);
}

static const struct map_entry *find_row(struct profile *profile, enum profile_kind kind,
                                        const char *name)
{
    struct trace_summary *summary = profile->summary;
    AUTO_FREE char *key = xformat("%d %s", (int)kind, name);
    struct map_entry *entry = map_put(&profile->rows, key);
    if (entry->text)
        return entry;
    AUTO_JS js *string = js_string(name);
    struct text quoted = {0};
    js_print(&quoted, string, false);
    text_truncate(&quoted, quoted.length - 1);
    entry->text = text_take(&quoted);
    entry->number = summary->profile_count;
    *APPEND(summary->profile, summary->profile_count) = (struct profile_row){xstrdup(name), kind};
    return entry;
}

static void add(struct profile *profile, const struct map_entry *entry, uint64_t process,
                const struct timed_span *span)
{
    struct profile_row *row = &profile->summary->profile[entry->number];
    row->count++;
    row->bytes += span->bytes;
    if (span->nanoseconds == SPAN_IS_UNTIMED) {
        row->untimed++;
        return;
    }
    row->seconds += (double)span->nanoseconds / 1e9;
    timeline_add(&profile->timeline,
                 &(struct timeline_event){process, row->kind, span->lane, entry->text, span->start,
                                          span->nanoseconds, span->bytes});
}

/* `count` is that of all the process's spans, of which the array has the latest. */
static void take_spans(struct profile *profile, uint64_t process, const struct timed_span *spans,
                       uint64_t count)
{
    static const enum profile_kind kinds[] = {[SPAN_KERNEL] = PROFILE_KERNEL,
                                              [SPAN_TRANSFER] = PROFILE_TRANSFER,
                                              [SPAN_WAIT] = PROFILE_WAIT};
    struct map_entry *taken = map_put(&profile->taken, NUMBER_KEY(process, 0));
    const struct timed_span *before = NULL;
    const struct map_entry *row = NULL;
    if (count > taken->number + MOST_SPANS)
        taken->number = count - MOST_SPANS;
    for (; taken->number < count; taken->number++) {
        const struct timed_span *span = &spans[taken->number % MOST_SPANS];
        if (!before || before->name != span->name || before->kind != span->kind)
            row = find_row(profile, kinds[span->kind % COUNT_OF(kinds)],
                           string_or(map_text(&profile->names, NUMBER_KEY(span->name, 0)), "?"));
        add(profile, row, process, span);
        before = span;
    }
}

void profile_take(struct profile *profile, struct traced_call *call)
{
    const uint64_t *arguments = call->event.arguments;
    if (!profile->summary)
        return;
    if (call->event.kind == EVENT_NAME) {
        AUTO_FREE char *text = read_string(call, arguments[1]);
        if (text)
            set_string(&map_put(&profile->names, NUMBER_KEY(arguments[0], 0))->text, text);
        return;
    }
    const size_t size = MOST_SPANS * sizeof(struct timed_span);
    AUTO_FREE struct timed_span *spans = xcalloc(1, size);
    if (ask_exactly(call, QUESTION(ASK_BYTES, 0, arguments[1], size), spans, size))
        take_spans(profile, call->event.process, spans, arguments[0]);
}

void profile_take_rest(struct profile *profile, uint64_t process, const struct activity *activity)
{
    if (profile->summary)
        take_spans(profile, process, activity->spans, activity->span_count);
}

void profile_add_build(struct profile *profile, uint64_t process, const char *name,
                       uint64_t nanoseconds)
{
    const uint64_t now = (uint64_t)(clock_seconds() * 1e9);
    if (profile->summary)
        add(profile, find_row(profile, PROFILE_BUILD, name), process,
            &(struct timed_span){.start = now - nanoseconds, .nanoseconds = nanoseconds});
}

static int compare_rows(const void *a, const void *b)
{
    const struct profile_row *first = a;
    const struct profile_row *second = b;
    const int by_time = (first->seconds < second->seconds) - (first->seconds > second->seconds);
    return by_time ? by_time : strcmp(first->name, second->name);
}

void profile_finish(struct profile *profile)
{
    struct trace_summary *summary = profile->summary;
    if (!summary)
        return;
    if (summary->profile_count)
        qsort(summary->profile, summary->profile_count, sizeof *summary->profile, compare_rows);
    timeline_finish(&profile->timeline);
    summary->omitted_from_timeline = profile->timeline.omitted;
}

void profile_free(struct profile *profile)
{
    map_free(&profile->names);
    map_free(&profile->rows);
    map_free(&profile->taken);
    timeline_free(&profile->timeline);
}
