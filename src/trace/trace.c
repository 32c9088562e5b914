#include "trace/trace.h"

#include "os/command.h"
#include "os/file.h"
#include "os/listener.h"
#include "os/scratch.h"
#include "os/system.h"

#include <errno.h>

enum { TICK_MS = 50 };

bool trace_open(struct trace *trace, const struct trace_request *request, struct list *settings,
                struct text *error)
{
    struct report *report = report_new("trace");
    report_set_partial(report, true);
    report->trace->is_present = true;
    report->trace->added_options = request->options->count > 0;
    scratch_keep_short();
    char *path = scratch_path(".socket");
    *trace = (struct trace){.report = report,
                            .request = *request,
                            .processes = {path, report->trace, &trace->profile},
                            .devices = {report},
                            .builds = {.programs = {&trace->archive, .redaction = redaction_open()},
                                       .devices = &trace->devices,
                                       .processes = &trace->processes,
                                       .origins = {request->sources},
                                       .refuses_binaries = request->refuses_binaries},
                            .failures = {&trace->devices}};
    if (!trace_environment(trace, settings, error))
        return false;
    trace->listener = listener_open(path);
    if (!trace->listener)
        return fail(error, "cannot create %s: %s", path, strerror(errno));
    return archive_open(&trace->archive, request->directory, error);
}

int trace_start(struct trace *trace, const struct list *settings)
{
    const int problem =
        command_start(trace->request.command, settings, trace->request.diverts_output);
    if (problem) {
        archive_abandon(&trace->archive);
        return problem;
    }
    create_privately();
    archive_clear(&trace->archive);
    list_add(&trace->report->trace->command, path_base(*trace->request.command->items));
    trace->report->trace->directory = xstrdup(trace->archive.path);
    struct trace_summary *summary = trace->report->trace;
    if (trace->request.launches->count) {
        summary->recording = xcalloc(1, sizeof *summary->recording);
        recorder_start(&trace->recorder, &trace->builds, summary->recording,
                       trace->request.max_size);
    }
    if (trace->request.profiles)
        profile_start(&trace->profile, summary, &trace->archive);
    return 0;
}

/* The call of that process with that serial, or with any if it is 0; or NULL. */
static struct pending_build *find_pending(const struct trace *trace, uint64_t process,
                                          uint64_t serial)
{
    EACH (pending, trace->pending, trace->pending_count)
        if (pending->event.process == process && (!serial || pending->event.serial == serial))
            return pending;
    return NULL;
}

static void remove_pending(struct trace *trace, struct pending_build *pending)
{
    pending_build_free(pending);
    *pending = trace->pending[--trace->pending_count];
}

/* A process gives up its lock a moment before it can be waited for. */
static char *describe_end(struct trace *trace)
{
    const double deadline = clock_seconds() + 0.25;
    while (!trace->has_ended && clock_seconds() < deadline) {
        clock_pause(1);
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
           (trace->has_ended && is_interruption(ending_signal(trace->ending)));
}

/* A process that is not gone has been left behind by the command, and goes on untraced. */
static void end_process(struct trace *trace, size_t index, bool is_gone)
{
    const uint64_t id = trace->processes.items[index].id;
    AUTO_FREE char *detail = is_gone && find_pending(trace, id, 0)
                                 ? describe_end(trace)
                                 : xstrdup("it was still under way when the command ended");
    for (struct pending_build *pending = NULL; (pending = find_pending(trace, id, 0));) {
        const bool has_crashed = is_gone && !was_interrupted(trace, pending);
        build_is_cut_off(&trace->builds, pending, has_crashed ? OUTCOME_CRASHED : OUTCOME_TIMED_OUT,
                         detail);
        remove_pending(trace, pending);
    }
    processes_remove(&trace->processes, index, is_gone || command_interruptions());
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
    trace->last_look = clock_seconds();
}

static void begin_call(struct trace *trace, struct traced_call *call)
{
    struct pending_build pending =
        build_begins(&trace->builds, call, !find_pending(trace, call->event.process, 0));
    pending.interruptions = command_interruptions();
    if (call->instruction == REFUSE_BINARY) {
        trace->report->trace->refused_binaries++;
        pending_build_free(&pending);
    } else {
        *APPEND(trace->pending, trace->pending_count) = pending;
    }
}

/* A build with a callback is over at that, and has its time already when the call's end is told. */
static void time_build(struct trace *trace, const struct pending_build *pending,
                       const struct traced_call *call)
{
    const struct traced_program *program =
        pending->program          ? pending->program
        : pending->binary_options ? program_of_binary(&trace->builds.programs, pending->text)
                                  : NULL;
    if (program && !pending->is_over)
        profile_add_build(&trace->profile, call->event.process, program->units[0]->text->file,
                          call->event.nanoseconds);
}

static void end_call(struct trace *trace, struct traced_call *call, struct pending_build *pending)
{
    struct call_result result = {(int)call->event.status, false};
    if (pending) {
        result = build_ends(&trace->builds, pending, call);
        remove_pending(trace, pending);
    }
    if (result.status != CL_SUCCESS)
        failures_note(&trace->failures, call, result.status, result.is_build);
}

static void handle(struct trace *trace, struct traced_call *call)
{
    const struct trace_event *event = &call->event;
    struct pending_build *pending =
        event->serial ? find_pending(trace, event->process, event->serial) : NULL;
    process_of(&trace->processes, event->process);
    if (pending && (event->kind == EVENT_CALLBACK || event->kind == EVENT_END))
        time_build(trace, pending, call);
    switch (event->kind) {
    case EVENT_LOADER:
    case EVENT_DRIVER:
    case EVENT_HOOKED:
        process_note_loading(&trace->processes, call);
        break;
    case EVENT_CONTEXT:
        trace->report->trace->contexts++;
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
    case EVENT_SPECIALISED:
        map_put(&trace->builds.programs.specialised, HANDLE_KEY(call, event->arguments[0]))
            ->number = true;
        break;
    case EVENT_LAUNCH:
    case EVENT_INPUTS:
    case EVENT_OUTPUTS:
        recorder_take(&trace->recorder, call);
        break;
    case EVENT_NAME:
    case EVENT_SPANS:
        profile_take(&trace->profile, call);
        break;
    default:
        end_call(trace, call, pending);
    }
}

bool trace_step(struct trace *trace)
{
    trace->builds.news.count = 0;
    trace->failures.news = NULL;
    if (trace->waiting.connection)
        call_release(&trace->waiting);
    trace->waiting.connection = NULL;
    if (!trace->has_ended)
        trace->has_ended = command_ended(&trace->ending);
    if (clock_seconds() - trace->last_look > TICK_MS / 1000.0)
        end_processes(trace, false);
    struct traced_call call = {0};
    if (!trace->has_ended || trace->pending_count)
        call.connection = listener_accept(trace->listener, trace->has_ended ? 0 : TICK_MS);
    if (!call.connection) {
        if (trace->has_ended)
            end_processes(trace, true);
        return !trace->has_ended;
    }
    call.broken = !caller_read(call.connection, &call.event, sizeof call.event) ||
                  call.event.magic != TRACE_MAGIC;
    call.event.function[sizeof call.event.function - 1] = '\0';
    if (!call.broken)
        handle(trace, &call);
    trace->waiting = call;
    return true;
}

void trace_finish(struct trace *trace)
{
    struct trace_summary *summary = trace->report->trace;
    listener_close(trace->listener);
    trace->listener = NULL;
    recorder_finish(&trace->recorder);
    profile_finish(&trace->profile);
    programs_finish(&trace->builds.programs, trace->report->builds);
    summary->signal = trace->ending.signalled ? signal_describe(trace->ending.number) : NULL;
    explain_ending(&trace->processes, &trace->devices, trace->ending);
    /* The saved report counts itself. The summary counts it only if it could be saved. */
    summary->saved_files = map_count(&trace->archive.hashes) + 1;
    report_save(trace->report, &trace->builds.programs, trace->request.command);
    summary->saved_files = map_count(&trace->archive.hashes);
}

void trace_close(struct trace *trace)
{
    listener_close(trace->listener);
    recorder_free(&trace->recorder);
    profile_free(&trace->profile);
    programs_close(&trace->builds.programs);
    archive_close(&trace->archive);
    processes_free(&trace->processes);
    free(trace->pending);
    free(trace->builds.news.items);
    map_free(&trace->builds.origins.known);
    map_free(&trace->failures.by_kind);
    map_free(&trace->devices.ids);
    free(trace->tracer);
    report_free(trace->report);
}
