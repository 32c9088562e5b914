#include "trace/processes.h"

#include "os/board.h"
#include "os/command.h"
#include "os/file.h"

static struct board *make_activity(const struct traced_processes *processes, unsigned long long id)
{
    const bool has_spans = processes->summary->has_profile;
    AUTO_FREE char *path =
        xformat(TRACE_FILE_FORMAT, processes->socket_path, id, TRACE_ACTIVITY_SUFFIX);
    AUTO_FREE struct activity *empty = xcalloc(1, activity_size(has_spans));
    empty->has_spans = has_spans;
    return board_open(path, (uint32_t)id, empty, activity_size(has_spans));
}

struct traced_process *process_of(struct traced_processes *processes, unsigned long long id)
{
    EACH (known, processes->items, processes->count)
        if (known->id == id)
            return known;
    struct traced_process *process = APPEND(processes->items, processes->count);
    *process = (struct traced_process){
        id, make_activity(processes, id),
        xformat(TRACE_FILE_FORMAT, processes->socket_path, id, TRACE_OPENS_SUFFIX)};
    file_append(process->opens_path, "", 0);
    return process;
}

static void add_failed_driver(struct traced_processes *processes, const char *library,
                              const char *detail)
{
    struct trace_summary *summary = processes->summary;
    AUTO_FREE char *key = xformat("%s\n%s", library, detail);
    if (map_add(&processes->failed_drivers, key))
        *APPEND(summary->failed_drivers, summary->failed_driver_count) =
            (struct failed_driver){xstrdup(library), xstrdup(detail)};
}

void process_note_loading(struct traced_processes *processes, struct traced_call *call)
{
    struct traced_process *process = process_of(processes, call->event.process);
    AUTO_FREE char *name = read_string(call, call->event.arguments[0]);
    if (call->event.kind == EVENT_HOOKED) {
        processes->summary->hooked_processes += !process->is_hooked;
        process->is_hooked = true;
    } else if (call->event.kind == EVENT_LOADER) {
        set_string(&process->loader, string_or(name, "?"));
        process->is_followed = call->event.arguments[1];
    } else if (!call->event.arguments[1]) {
        process->has_platform = true;
    } else {
        AUTO_FREE char *problem = read_string(call, call->event.arguments[1]);
        add_failed_driver(processes, string_or(name, "?"), string_or(problem, "?"));
    }
}

size_t process_opens_start(const struct traced_process *process, bool may_forget_earlier)
{
    if (may_forget_earlier && path_remove(process->opens_path))
        file_append(process->opens_path, "", 0);
    return (size_t)file_facts_of(process->opens_path).size;
}

void process_opens(const struct traced_process *process, size_t start, struct list *paths)
{
    AUTO(text_free) struct text content = {0};
    file_read(process->opens_path, 1024 * MIB, &content, NULL);
    for (size_t at = start; at < content.length; at += strlen(content.data + at) + 1)
        list_add(paths, content.data + at);
}

/* The result is all zeros if the process has no activity. */
static struct activity *read_activity(const struct traced_process *process)
{
    struct activity *activity = xcalloc(1, activity_size(true));
    board_read(process->activity, activity);
    return activity;
}

bool process_is_gone(const struct traced_process *process)
{
    if (board_is_held(process->activity))
        return false;
    AUTO_FREE struct activity *activity = read_activity(process);
    /* The process may have taken its board since the first look. */
    return activity->is_attached && !board_is_held(process->activity);
}

static void keep_as(struct ended_process *ended, uint64_t id, const struct activity *activity)
{
    free(ended->activity);
    ended->id = id;
    ended->activity = xcalloc(1, sizeof *activity);
    memcpy(ended->activity, activity, sizeof *activity);
}

static void keep_activity(struct ended_process *ended, uint64_t id, const struct activity *activity)
{
    /* On Windows, Ctrl-C ends a process as its own exit would. */
    const bool has_exited = activity->has_exited && !(ON_WINDOWS && command_interruptions());
    bool is_in_call = *activity->loading;
    for (size_t i = 0; i < MOST_PENDING_CALLS; i++)
        is_in_call |= activity->calls[i].serial != 0;
    if ((uint32_t)id == command_process())
        keep_as(&ended[END_OF_COMMAND], id, activity);
    if (is_in_call)
        keep_as(&ended[has_exited ? END_BY_EXIT_IN_CALL : END_IN_CALL], id, activity);
    else if (activity->launch_count && !has_exited)
        keep_as(&ended[END_WITH_LAUNCHES], id, activity);
}

void processes_remove(struct traced_processes *processes, size_t index, bool keeps_activity)
{
    struct traced_process *process = &processes->items[index];
    AUTO_FREE struct activity *activity = read_activity(process);
    const bool has_searched = process->loader && !*activity->loading;
    if (has_searched && process->is_followed && !process->has_platform)
        processes->summary->without_platform++;
    else if (has_searched && !process->is_hooked)
        list_add_once(&processes->summary->unhooked_loaders, process->loader);
    processes->summary->losses += activity->losses;
    profile_take_rest(processes->profile, process->id, activity);
    if (keeps_activity)
        keep_activity(processes->ended, process->id, activity);
    board_close(process->activity);
    path_remove(process->opens_path);
    free(process->opens_path);
    free(process->loader);
    list_free(&process->lasting_options);
    memmove(process, process + 1, (--processes->count - index) * sizeof *process);
}

void processes_free(struct traced_processes *processes)
{
    for (size_t i = 0; i < END_KINDS; i++)
        free(processes->ended[i].activity);
    map_free(&processes->failed_drivers);
    free(processes->items);
    free(processes->socket_path);
}
