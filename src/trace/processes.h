/* The processes that have loaded the tracer: their files, their loaders, and their ends. */
#ifndef CLPROBE_TRACE_PROCESSES_H
#define CLPROBE_TRACE_PROCESSES_H

#include "base/js.h"
#include "trace/call.h"
#include "trace/tracer/activity_layout.h"

struct traced_process {
    uint64_t id;
    char *activity_path;
    char *opens_path;
    /* The path of its latest loader, or NULL; and whether all that it tried was seen. */
    char *loader;
    bool is_followed;
    bool has_platform;
    bool is_hooked;
    /* Those of its earlier builds that a driver applies to all later ones. */
    struct list lasting_options;
};

struct traced_processes {
    char *socket_path;
    /* The report's `trace`. Borrowed. */
    js *facts;
    /* Those that are not known to have ended. */
    struct traced_process *items;
    size_t count;
};

/* A new one gets its files. It stays in place until another comes or goes. */
struct traced_process *process_of(struct traced_processes *processes, unsigned long long id);
/* Takes an EVENT_LOADER, an EVENT_DRIVER or an EVENT_HOOKED. */
void process_note_loading(struct traced_processes *processes, struct traced_call *call);

/* Where the paths that its compilers open from now on will be. It may forget the earlier ones. */
size_t process_opens_start(const struct traced_process *process, bool may_forget);
void process_opens(const struct traced_process *process, size_t start, struct list *paths);

bool process_is_gone(const struct traced_process *process);
/* Enters in the report what came of its loader, and removes it. Returns its activity; free that. */
struct activity *processes_remove(struct traced_processes *processes, size_t index) NEVER_NULL;

#endif
