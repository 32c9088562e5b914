/* The processes that have loaded the tracer: their files, their loaders, and their ends. */
#ifndef CLPROBE_TRACE_PROCESSES_H
#define CLPROBE_TRACE_PROCESSES_H

#include "model/trace.h"
#include "os/process.h"
#include "trace/devices.h"
#include "trace/profile.h"

/* A process that is not known to have ended. */
struct traced_process {
    uint64_t id;
    struct board *activity;
    char *opens_path;
    /* The path of its latest loader, or NULL; and whether that loader's attempts are seen. */
    char *loader;
    bool is_followed;
    bool has_platform;
    bool is_hooked;
    /* The options of its earlier builds that a driver applies to all later ones. */
    struct list lasting_options;
};

/* The kinds of ended process whose last activity may explain how the command ends. */
enum process_end { END_OF_COMMAND, END_IN_CALL, END_BY_EXIT_IN_CALL, END_WITH_LAUNCHES, END_KINDS };

/* All processes of one trace. */
struct traced_processes {
    char *socket_path;
    /* These two are borrowed. */
    struct trace_summary *summary;
    struct profile *profile;
    struct traced_process *items;
    size_t count;
    /* The failed drivers that the summary has already. */
    struct map failed_drivers;
    /* The latest process of each kind. Its activity is NULL if there is none. */
    struct ended_process {
        uint64_t id;
        struct activity *activity;
    } ended[END_KINDS];
};

/* A new process gets its files. The result stays in place until another process comes or goes. */
struct traced_process *process_of(struct traced_processes *processes, unsigned long long id);
/* Takes an EVENT_LOADER, an EVENT_DRIVER or an EVENT_HOOKED. */
void process_note_loading(struct traced_processes *processes, struct traced_call *call);

/* The offset at which the paths that its compilers open from now on will be listed. */
size_t process_opens_start(const struct traced_process *process, bool may_forget_earlier);
void process_opens(const struct traced_process *process, size_t start, struct list *paths);

bool process_is_gone(const struct traced_process *process);
/* Notes in the summary what came of the process's loader, and if asked keeps its last activity. */
void processes_remove(struct traced_processes *processes, size_t index, bool keeps_activity);
/* Gives the summary the last activity that can explain the command's end, if there is one. */
void explain_ending(const struct traced_processes *processes, const struct traced_devices *devices,
                    struct ending ending);
void processes_free(struct traced_processes *processes);

#endif
