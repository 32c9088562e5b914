#include "trace/last_activity.h"

#include "os/command.h"
#include "trace/explain/explain.h"

static int compare_calls(const void *a, const void *b)
{
    const uint64_t one = ((const struct pending_call *)a)->serial;
    const uint64_t other = ((const struct pending_call *)b)->serial;
    return (one < other) - (one > other);
}

static int compare_launches(const void *a, const void *b)
{
    const uint64_t one = ((const struct pending_launch *)a)->first;
    const uint64_t other = ((const struct pending_launch *)b)->first;
    return (one > other) - (one < other);
}

/* Which thread died is not known, so the latest call comes first and the others follow. */
static void add_calls(js *death, const struct traced_devices *devices, uint64_t process,
                      struct activity *activity)
{
    struct list names = {0};
    qsort(activity->calls, MOST_PENDING_CALLS, sizeof *activity->calls, compare_calls);
    for (size_t i = 0; i < MOST_PENDING_CALLS && activity->calls[i].serial; i++) {
        struct pending_call *call = &activity->calls[i];
        call->function[sizeof call->function - 1] = '\0';
        list_add_once(&names, call->function);
        const struct device device = device_of_table(devices, process, call->table);
        char *hint = explain_newer_call(call->function, &device);
        if (hint)
            js_set_text(death, "fatal_hint", hint);
        free(hint);
    }
    js_set_text(death, "fatal_call", names.count ? *names.items : NULL);
    if (names.count > 1)
        js_set(death, "other_calls",
               js_from_list(&(struct list){names.items + 1, names.count - 1}));
    list_free(&names);
}

static js *sizes_entry(const uint64_t *sizes, uint64_t dimensions)
{
    js *entry = dimensions && *sizes ? js_array() : NULL;
    for (size_t i = 0; entry && i < size_min((size_t)dimensions, 3); i++)
        js_push(entry, js_uint(sizes[i]));
    return entry;
}

static void add_launches(js *death, struct activity *activity)
{
    const size_t count = size_min((size_t)activity->launch_count, MOST_PENDING_LAUNCHES);
    js *names = js_set(death, "in_flight", js_array());
    js *entries = js_set(death, "launches", js_array());
    qsort(activity->launches, count, sizeof *activity->launches, compare_launches);
    for (struct pending_launch *launch = activity->launches; launch < activity->launches + count;
         launch++) {
        js *entry = js_push(entries, js_object());
        launch->kernel[sizeof launch->kernel - 1] = '\0';
        js_push(names, js_string(launch->kernel));
        js_set_text(entry, "kernel", launch->kernel);
        js_set(entry, "global", sizes_entry(launch->sizes.global, launch->sizes.dimensions));
        js_set(entry, "local", sizes_entry(launch->sizes.local, launch->sizes.dimensions));
        js_set_uint(entry, "count", launch->count);
    }
    if (activity->unlisted_launches)
        js_set_uint(death, "unlisted_launches", activity->unlisted_launches);
}

static void keep(js **place, const js *death)
{
    js_free(*place);
    *place = js_share(death);
}

void last_activities_note(struct last_activities *last_activities,
                          const struct traced_devices *devices, uint64_t process,
                          struct activity *activity)
{
    js *death = js_object();
    add_calls(death, devices, process, activity);
    add_launches(death, activity);
    activity->loading[sizeof activity->loading - 1] = '\0';
    if (*activity->loading)
        js_set_text(death, "fatal_driver", activity->loading);
    if ((uint32_t)process == command_process())
        keep(&last_activities->own, death);
    if (js_text(death, "fatal_call") || *activity->loading)
        keep(activity->has_exited ? &last_activities->exited_in_call : &last_activities->in_call,
             death);
    else if (activity->launch_count && !activity->has_exited)
        keep(&last_activities->with_launches, death);
    js_free(death);
}

void last_activities_report(const struct last_activities *last_activities, struct ending ending,
                            bool was_interrupted, js *facts)
{
    /* A shell passes on its child's signal in its status. */
    const bool follows_signal =
        ending.signalled || ending.number > STATUS_SIGNALLED || was_interrupted;
    const js *death =
        ending.signalled && !is_interruption(ending.number) ? last_activities->own : NULL;
    if (!death)
        death = last_activities->in_call;
    if (!death && (follows_signal || ending.number))
        death = last_activities->exited_in_call;
    if (!death && follows_signal)
        death = last_activities->with_launches;
    js_merge(facts, death);
}

void last_activities_free(struct last_activities *last_activities)
{
    js_free(last_activities->own);
    js_free(last_activities->in_call);
    js_free(last_activities->exited_in_call);
    js_free(last_activities->with_launches);
}
