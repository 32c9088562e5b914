#include "trace/death.h"

#include "os/command.h"
#include "trace/explain/explain.h"

static int compare_calls(const void *a, const void *b)
{
    const uint64_t one = ((const struct board_call *)a)->serial;
    const uint64_t other = ((const struct board_call *)b)->serial;
    return (one < other) - (one > other);
}

static int compare_launches(const void *a, const void *b)
{
    const uint64_t one = ((const struct board_launch *)a)->first;
    const uint64_t other = ((const struct board_launch *)b)->first;
    return (one > other) - (one < other);
}

/* Which thread died is not known, so the latest call comes first and the others follow. */
static void add_calls(js *death, const struct traced_devices *devices, uint64_t process,
                      struct board *board)
{
    struct list names = {0};
    qsort(board->calls, BOARD_CALLS, sizeof *board->calls, compare_calls);
    for (size_t i = 0; i < BOARD_CALLS && board->calls[i].serial; i++) {
        struct board_call *call = &board->calls[i];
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

static void add_launches(js *death, struct board *board)
{
    const size_t count = size_min((size_t)board->launch_count, BOARD_LAUNCHES);
    js *names = js_set(death, "in_flight", js_array());
    js *entries = js_set(death, "launches", js_array());
    qsort(board->launches, count, sizeof *board->launches, compare_launches);
    for (struct board_launch *launch = board->launches; launch < board->launches + count;
         launch++) {
        js *entry = js_push(entries, js_object());
        launch->kernel[sizeof launch->kernel - 1] = '\0';
        js_push(names, js_string(launch->kernel));
        js_set_text(entry, "kernel", launch->kernel);
        js_set(entry, "global", sizes_entry(launch->sizes.global, launch->sizes.dimensions));
        js_set(entry, "local", sizes_entry(launch->sizes.local, launch->sizes.dimensions));
        js_set_uint(entry, "count", launch->count);
    }
    if (board->unlisted_launches)
        js_set_uint(death, "unlisted_launches", board->unlisted_launches);
}

static void keep(js **place, const js *death)
{
    js_free(*place);
    *place = js_share(death);
}

void deaths_note(struct deaths *deaths, const struct traced_devices *devices, uint64_t process,
                 struct board *board)
{
    js *death = js_object();
    add_calls(death, devices, process, board);
    add_launches(death, board);
    board->loading[sizeof board->loading - 1] = '\0';
    if (*board->loading)
        js_set_text(death, "fatal_driver", board->loading);
    if ((uint32_t)process == command_process())
        keep(&deaths->own, death);
    if (js_text(death, "fatal_call") || *board->loading)
        keep(board->has_exited ? &deaths->exited_in_call : &deaths->in_call, death);
    else if (board->launch_count && !board->has_exited)
        keep(&deaths->with_launches, death);
    js_free(death);
}

void deaths_report(const struct deaths *deaths, struct ending ending, bool was_interrupted,
                   js *facts)
{
    /* A shell passes on its child's signal in its status. */
    const bool follows_signal =
        ending.signalled || ending.number > STATUS_SIGNALLED || was_interrupted;
    const js *death = ending.signalled && !is_interruption(ending.number) ? deaths->own : NULL;
    if (!death)
        death = deaths->in_call;
    if (!death && (follows_signal || ending.number))
        death = deaths->exited_in_call;
    if (!death && follows_signal)
        death = deaths->with_launches;
    js_merge(facts, death);
}

void deaths_free(struct deaths *deaths)
{
    js_free(deaths->own);
    js_free(deaths->in_call);
    js_free(deaths->exited_in_call);
    js_free(deaths->with_launches);
}
