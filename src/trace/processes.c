#include "trace/processes.h"

#include "os/file.h"
#include "os/file_facts.h"
#include "os/private.h"

#include <stdio.h>

/* Writing the zeros claims their room, so that a full disk cannot crash the process later. */
static void make_files(const struct traced_process *process)
{
    struct activity *empty = xcalloc(1, sizeof *empty);
    if (!file_append(process->activity_path, empty, sizeof *empty))
        remove(process->activity_path);
    file_append(process->opens_path, "", 0);
    free(empty);
}

struct traced_process *process_of(struct traced_processes *processes, unsigned long long id)
{
    for (size_t i = 0; i < processes->count; i++)
        if (processes->items[i].id == id)
            return &processes->items[i];
    struct traced_process *process = APPEND(processes->items, processes->count);
    *process =
        (struct traced_process){id, xformat(TRACE_ACTIVITY_FORMAT, processes->socket_path, id),
                                xformat(TRACE_OPENS_FORMAT, processes->socket_path, id)};
    make_files(process);
    return process;
}

static void add_once(js *array, js *item)
{
    JS_EACH (known, array) {
        if (js_equal(known, item)) {
            js_free(item);
            return;
        }
    }
    js_push(array, item);
}

void process_note_loading(struct traced_processes *processes, struct traced_call *call)
{
    struct traced_process *process = process_of(processes, call->event.process);
    char *name = read_string(call, call->event.arguments[0]);
    if (call->event.kind == EVENT_HOOKED) {
        js_add_to(processes->facts, "loaders", !process->is_hooked);
        process->is_hooked = true;
    } else if (call->event.kind == EVENT_LOADER) {
        free(process->loader);
        process->loader = xstrdup(name ? name : "?");
        process->is_followed = call->event.arguments[1];
    } else if (!call->event.arguments[1]) {
        process->has_platform = true;
    } else {
        char *problem = read_string(call, call->event.arguments[1]);
        js *driver = js_object();
        js_set_text(driver, "library", name ? name : "?");
        js_set_text(driver, "detail", problem ? problem : "?");
        add_once(js_get(processes->facts, "failed_drivers"), driver);
        free(problem);
    }
    free(name);
}

size_t process_opens_start(const struct traced_process *process, bool may_forget)
{
    if (may_forget && remove(process->opens_path) == 0)
        file_append(process->opens_path, "", 0);
    return (size_t)file_facts_of(process->opens_path).size;
}

void process_opens(const struct traced_process *process, size_t start, struct list *paths)
{
    struct text content = {0};
    struct text error = {0};
    file_read(process->opens_path, 1024 * MIB, &content, &error);
    for (size_t at = start; at < content.length; at += strlen(content.data + at) + 1)
        list_add(paths, content.data + at);
    text_free(&content);
    text_free(&error);
}

/* All zeros if the process has none. */
static struct activity *read_activity(const struct traced_process *process)
{
    struct activity *activity = xcalloc(1, sizeof *activity);
    struct text content = {0};
    struct text error = {0};
    if (file_read(process->activity_path, 2 * sizeof *activity, &content, &error) &&
        content.length == sizeof *activity)
        memcpy(activity, content.data, sizeof *activity);
    text_free(&content);
    text_free(&error);
    return activity;
}

bool process_is_gone(const struct traced_process *process)
{
    if (file_is_locked(process->activity_path))
        return false;
    struct activity *activity = read_activity(process);
    /* It may have attached since the first look. */
    const bool is_gone = activity->is_attached && !file_is_locked(process->activity_path);
    free(activity);
    return is_gone;
}

struct activity *processes_remove(struct traced_processes *processes, size_t index)
{
    struct traced_process *process = &processes->items[index];
    struct activity *activity = read_activity(process);
    const bool has_searched = process->loader && !*activity->loading;
    if (has_searched && process->is_followed && !process->has_platform)
        js_add_to(processes->facts, "without_platform", 1);
    else if (has_searched && !process->is_hooked)
        add_once(js_get(processes->facts, "unhooked_loaders"), js_string(process->loader));
    js_add_to(processes->facts, "losses", activity->losses);
    remove(process->activity_path);
    remove(process->opens_path);
    free(process->activity_path);
    free(process->opens_path);
    free(process->loader);
    list_free(&process->lasting_options);
    memmove(process, process + 1, (--processes->count - index) * sizeof *process);
    return activity;
}
