#include "trace/trace.h"

#include "os/clock.h"
#include "os/command.h"
#include "os/file.h"
#include "os/listener.h"
#include "os/private.h"
#include "os/scratch.h"
#include "trace/environment.h"
#include "util/status.h"

#include <errno.h>

enum { TICK_MS = 50 };

bool trace_open(struct trace *trace, const char *directory, const struct list *sources,
                struct list *settings, struct text *error)
{
    *trace = (struct trace){.report = report_new("trace"), .waiting.connection = -1};
    js_set(trace->report, "calls", js_array());
    js_set(trace->report, "partial", js_bool(true));
    js_set_uint(js_set(trace->report, "trace", js_object()), "loaders", 0);
    trace->devices = (struct traced_devices){trace->report, js_object()};
    trace->failures = (struct failures){&trace->devices, js_object(), js_array()};
    trace->builds = (struct traced_builds){
        .devices = &trace->devices, .origins = {sources}, .news = js_array()};
    scratch_keep_short();
    char *path = scratch_path(".socket");
    bool good = trace_environment(settings, path, error);
    trace->listener = good ? listener_open(path) : NULL;
    good = good &&
           (trace->listener || fail(error, "cannot create %s: %s", path, strerror(errno))) &&
           archive_open(&trace->archive, directory, error);
    if (good)
        programs_open(&trace->builds.programs, &trace->archive);
    free(path);
    return good;
}

int trace_start(struct trace *trace, const struct list *command, const struct list *settings)
{
    const int problem = command_start(command, settings);
    if (problem) {
        archive_abandon(&trace->archive);
        return problem;
    }
    create_privately();
    archive_clear(&trace->archive);
    js_set(js_get(trace->report, "trace"), "command", js_from_list(command));
    js_set_text(js_get(trace->report, "trace"), "directory", trace->archive.path);
    return 0;
}

/* Takes it off the list. False if nothing has begun on the connection. */
static bool take_pending(struct trace *trace, int connection, struct pending_build *pending)
{
    for (size_t i = 0; i < trace->pending_count; i++) {
        if (trace->pending[i].connection == connection) {
            *pending = trace->pending[i];
            trace->pending[i] = trace->pending[--trace->pending_count];
            return true;
        }
    }
    return false;
}

/* A process closes its connections a moment before it can be waited for. */
static char *describe_death(struct trace *trace)
{
    const double deadline = clock_seconds() + 0.25;
    while (!trace->has_ended && clock_seconds() < deadline) {
        clock_sleep(1);
        trace->has_ended = command_ended(&trace->ending);
    }
    if (!trace->has_ended)
        return xstrdup("its process ended, or stopped answering clprobe");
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

static void end_connection(struct trace *trace, int connection)
{
    struct pending_build pending;
    listener_drop(trace->listener, connection);
    if (!take_pending(trace, connection, &pending))
        return;
    char *detail = describe_death(trace);
    build_is_cut_off(&trace->builds, &pending,
                     was_interrupted(trace, &pending) ? BUILD_TIMED_OUT : BUILD_CRASHED, detail);
    pending_build_free(&pending);
    free(detail);
}

static void handle(struct trace *trace, struct call *call)
{
    js *facts = js_get(trace->report, "trace");
    struct pending_build pending;
    struct build_result result = {(int)call->event.status, false};
    if (call->event.kind == EVENT_HELLO) {
        js_set_uint(facts, "loaders", js_uint_or(facts, "loaders", 0) + 1);
    } else if (call->event.kind == EVENT_BEGIN) {
        pending = build_begins(&trace->builds, call);
        pending.interruptions = command_interruptions();
        *APPEND(trace->pending, trace->pending_count) = pending;
    } else if (call->event.kind == EVENT_CALLBACK) {
        for (size_t i = 0; i < trace->pending_count; i++)
            if (trace->pending[i].connection == call->connection)
                build_calls_back(&trace->builds, &trace->pending[i], call);
    } else if (take_pending(trace, call->connection, &pending)) {
        result = build_ends(&trace->builds, &pending, call);
        pending_build_free(&pending);
    }
    if (result.status != CL_SUCCESS)
        failures_note(&trace->failures, call, result.status, result.has_entry);
}

static void release_waiting(struct trace *trace)
{
    struct call *call = &trace->waiting;
    if (call->connection < 0)
        return;
    call_release(call);
    if (call->broken)
        end_connection(trace, call->connection);
    call->connection = -1;
}

/* A process that the command has left behind may be in the middle of one. */
static void cut_off_pending(struct trace *trace)
{
    for (; trace->pending_count; pending_build_free(&trace->pending[--trace->pending_count]))
        build_is_cut_off(&trace->builds, &trace->pending[trace->pending_count - 1], BUILD_TIMED_OUT,
                         "it was still under way when the command ended");
}

bool trace_step(struct trace *trace)
{
    release_waiting(trace);
    if (!trace->has_ended)
        trace->has_ended = command_ended(&trace->ending);
    const bool is_last_look = trace->has_ended && !trace->pending_count;
    const int connection =
        is_last_look ? -1 : listener_next(trace->listener, trace->has_ended ? 0 : TICK_MS);
    if (connection < 0 && trace->has_ended) {
        cut_off_pending(trace);
        return false;
    }
    struct call call = {.connection = connection};
    if (connection < 0)
        return true;
    if (!listener_read(connection, &call.event, sizeof call.event) ||
        call.event.magic != TRACE_MAGIC) {
        end_connection(trace, connection);
        return true;
    }
    call.event.function[sizeof call.event.function - 1] = '\0';
    handle(trace, &call);
    trace->waiting = call;
    return true;
}

void trace_finish(struct trace *trace)
{
    struct text content = {0};
    listener_close(trace->listener);
    trace->listener = NULL;
    js_set(trace->report, "builds", programs_finish(&trace->builds.programs));
    char *signal = trace->ending.signalled ? signal_describe(trace->ending.number) : NULL;
    js_set_text(js_get(trace->report, "trace"), "signal", signal);
    free(signal);
    js_print(&content, trace->report, true);
    archive_save(&trace->archive, "report.json", &content);
    text_free(&content);
}

void trace_close(struct trace *trace)
{
    listener_close(trace->listener);
    programs_close(&trace->builds.programs);
    archive_close(&trace->archive);
    free(trace->pending);
    origins_free(&trace->builds.origins);
    js_free(trace->builds.news);
    js_free(trace->failures.by_kind);
    js_free(trace->failures.news);
    js_free(trace->devices.ids);
    js_free(trace->report);
}
