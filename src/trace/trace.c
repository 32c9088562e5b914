#include "trace/trace.h"

#include "base/status.h"
#include "os/clock.h"
#include "os/command.h"
#include "os/file.h"
#include "os/listener.h"
#include "os/private.h"
#include "os/scratch.h"
#include "trace/binaries.h"
#include "trace/environment.h"
#include "trace/save/saved_report.h"

#include <errno.h>

enum { TICK_MS = 50 };

static js *new_facts(void)
{
    static const char *const counts[] = {"loaders", "contexts", "without_platform",
                                         "refused_binaries", "losses"};
    static const char *const lists[] = {"unhooked_loaders", "failed_drivers", "in_flight",
                                        "launches"};
    js *facts = js_object();
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        js_set_uint(facts, counts[i], 0);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        js_set(facts, lists[i], js_array());
    js_set(facts, "fatal_call", NULL);
    return facts;
}

bool trace_open(struct trace *trace, const struct trace_request *request, struct list *settings,
                struct text *error)
{
    *trace = (struct trace){
        .report = report_new("trace"), .command = request->command, .waiting.connection = -1};
    js_set(trace->report->json, "calls", js_array());
    js_set(trace->report->json, "partial", js_bool(true));
    scratch_keep_short();
    char *path = scratch_path(".socket");
    trace->processes =
        (struct traced_processes){path, js_set(trace->report->json, "trace", new_facts())};
    trace->devices = (struct traced_devices){trace->report, js_object()};
    trace->failures = (struct failures){&trace->devices, js_object(), js_array()};
    trace->builds = (struct traced_builds){.devices = &trace->devices,
                                           .processes = &trace->processes,
                                           .origins = {request->sources},
                                           .refuses_binaries = request->refuses_binaries,
                                           .news = js_array()};
    if (request->options->count)
        js_set(trace->processes.facts, "added_options", js_bool(true));
    bool good = trace_environment(settings, path, request->options, error);
    trace->listener = good ? listener_open(path) : NULL;
    good = good &&
           (trace->listener || fail(error, "cannot create %s: %s", path, strerror(errno))) &&
           archive_open(&trace->archive, request->directory, error);
    if (good)
        programs_open(&trace->builds.programs, &trace->archive);
    return good;
}

int trace_start(struct trace *trace, const struct list *settings)
{
    const int problem = command_start(trace->command, settings);
    if (problem) {
        archive_abandon(&trace->archive);
        return problem;
    }
    create_privately();
    archive_clear(&trace->archive);
    js *facts = trace->processes.facts;
    js_push(js_set(facts, "command", js_array()), js_string(path_base(*trace->command->items)));
    js_set_text(facts, "directory", trace->archive.path);
    return 0;
}

/* The call of that process with that serial, or with any if it is 0; or NULL. */
static struct pending_build *find_pending(const struct trace *trace, uint64_t process,
                                          uint64_t serial)
{
    for (size_t i = 0; i < trace->pending_count; i++)
        if (trace->pending[i].event.process == process &&
            (!serial || trace->pending[i].event.serial == serial))
            return &trace->pending[i];
    return NULL;
}

static void remove_pending(struct trace *trace, struct pending_build *pending)
{
    pending_build_free(pending);
    *pending = trace->pending[--trace->pending_count];
}

/* A process gives up its board a moment before it can be waited for. */
static char *describe_death(struct trace *trace)
{
    const double deadline = clock_seconds() + 0.25;
    while (!trace->has_ended && clock_seconds() < deadline) {
        clock_sleep(1);
        trace->has_ended = command_ended(&trace->ending);
    }
    if (!trace->has_ended)
        return xstrdup("its process ended");
    return trace->ending.signalled
               ? signal_describe(trace->ending.number)
               : xformat("the command ended with status %d", trace->ending.number);
}

/* The application may catch the signal and exit, or be the child of a shell that tells of it. */
static bool was_interrupted(const struct trace *trace, const struct pending_build *pending)
{
    if (trace->has_ended && trace->ending.signalled)
        return is_interruption(trace->ending.number);
    return pending->interruptions != command_interruptions() ||
           (trace->has_ended && is_interruption(trace->ending.number - STATUS_SIGNALLED));
}

/* One that is not gone has been left behind by the command, and goes on untraced. */
static void end_process(struct trace *trace, size_t index, bool is_gone)
{
    const uint64_t id = trace->processes.items[index].id;
    char *detail = is_gone && find_pending(trace, id, 0)
                       ? describe_death(trace)
                       : xstrdup("it was still under way when the command ended");
    for (struct pending_build *pending = NULL; (pending = find_pending(trace, id, 0));) {
        build_is_cut_off(&trace->builds, pending,
                         is_gone && !was_interrupted(trace, pending) ? OUTCOME_CRASHED
                                                                     : OUTCOME_TIMED_OUT,
                         detail);
        remove_pending(trace, pending);
    }
    struct activity *activity = processes_remove(&trace->processes, index);
    if (is_gone || command_interruptions())
        last_activities_note(&trace->last_activities, &trace->devices, id, activity);
    free(activity);
    free(detail);
}

static void end_processes(struct trace *trace, bool all)
{
    for (size_t i = 0; i < trace->processes.count;) {
        const struct traced_process *process = &trace->processes.items[i];
        const bool is_gone = process_is_gone(process) ||
                             (trace->has_ended && (uint32_t)process->id == command_process());
        if (is_gone || all)
            end_process(trace, i, is_gone);
        else
            i++;
    }
    trace->last_round = clock_seconds();
}

static void begin_call(struct trace *trace, struct traced_call *call)
{
    struct pending_build pending =
        build_begins(&trace->builds, call, !find_pending(trace, call->event.process, 0));
    pending.interruptions = command_interruptions();
    if (call->instruction == REFUSE_BINARY) {
        js_add_to(trace->processes.facts, "refused_binaries", 1);
        pending_build_free(&pending);
    } else {
        *APPEND(trace->pending, trace->pending_count) = pending;
    }
}

static void end_call(struct trace *trace, struct traced_call *call, struct pending_build *pending)
{
    struct build_result result = {(int)call->event.status, false};
    if (pending) {
        result = build_ends(&trace->builds, pending, call);
        remove_pending(trace, pending);
    }
    if (result.status != CL_SUCCESS)
        failures_note(&trace->failures, call, result.status, result.has_entry);
}

static void handle(struct trace *trace, struct traced_call *call)
{
    const struct trace_event *event = &call->event;
    struct pending_build *pending =
        event->serial ? find_pending(trace, event->process, event->serial) : NULL;
    process_of(&trace->processes, event->process);
    switch (event->kind) {
    case EVENT_LOADER:
    case EVENT_DRIVER:
    case EVENT_HOOKED:
        process_note_loading(&trace->processes, call);
        break;
    case EVENT_CONTEXT:
        js_add_to(trace->processes.facts, "contexts", 1);
        traced_context(&trace->devices, call, event->result);
        break;
    case EVENT_BEGIN:
        begin_call(trace, call);
        break;
    case EVENT_CALLBACK:
    case EVENT_SUPERSEDED:
        if (pending)
            build_calls_back(&trace->builds, pending, call);
        if (pending && event->kind == EVENT_SUPERSEDED) {
            build_is_cut_off(&trace->builds, pending, OUTCOME_TIMED_OUT,
                             "the driver had not called back when the program was built again");
            remove_pending(trace, pending);
        }
        break;
    case EVENT_BINARIES:
        binaries_note(&trace->builds.programs, call);
        break;
    default:
        end_call(trace, call, pending);
    }
}

bool trace_step(struct trace *trace)
{
    if (trace->waiting.connection >= 0)
        call_release(&trace->waiting);
    trace->waiting.connection = -1;
    if (!trace->has_ended)
        trace->has_ended = command_ended(&trace->ending);
    if (clock_seconds() - trace->last_round > TICK_MS / 1000.0)
        end_processes(trace, false);
    const bool is_last_look = trace->has_ended && !trace->pending_count;
    struct traced_call call = {
        is_last_look ? -1 : listener_next(trace->listener, trace->has_ended ? 0 : TICK_MS)};
    if (call.connection < 0) {
        if (trace->has_ended)
            end_processes(trace, true);
        return !trace->has_ended;
    }
    call.broken = !listener_read(call.connection, &call.event, sizeof call.event) ||
                  call.event.magic != TRACE_MAGIC;
    call.event.function[sizeof call.event.function - 1] = '\0';
    if (!call.broken)
        handle(trace, &call);
    trace->waiting = call;
    return true;
}

void trace_finish(struct trace *trace)
{
    js *facts = trace->processes.facts;
    listener_close(trace->listener);
    trace->listener = NULL;
    js_set(trace->report->json, "builds", programs_finish(&trace->builds.programs));
    char *signal = trace->ending.signalled ? signal_describe(trace->ending.number) : NULL;
    js_set_text(facts, "signal", signal);
    free(signal);
    last_activities_report(&trace->last_activities, trace->ending, command_interruptions(), facts);
    /* The report is the one that is still to come. */
    js_set_uint(facts, "saved_files", js_count(trace->archive.hashes) + 1);
    report_save(trace->report, &trace->builds.programs, trace->command);
    js_set_uint(facts, "saved_files", js_count(trace->archive.hashes));
}

void trace_close(struct trace *trace)
{
    listener_close(trace->listener);
    programs_close(&trace->builds.programs);
    archive_close(&trace->archive);
    free(trace->pending);
    free(trace->processes.items);
    free(trace->processes.socket_path);
    last_activities_free(&trace->last_activities);
    origins_free(&trace->builds.origins);
    js_free(trace->builds.news);
    js_free(trace->failures.by_kind);
    js_free(trace->failures.news);
    js_free(trace->devices.ids);
    report_free(trace->report);
}
