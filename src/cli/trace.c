#include "cli/commands.h"

#include "os/command.h"
#include "os/file.h"
#include "os/permissions.h"
#include "render/terminal/terminal.h"
#include "render/trace/trace.h"
#include "trace/trace.h"

#include <errno.h>

static void show_news(const struct trace *trace)
{
    render_traced_failures(trace->report, &trace->builds.news);
    if (trace->failures.news)
        render_call_failure(trace->failures.news);
    terminal_flush();
}

static enum exit_status follow(struct trace *trace, bool quiet)
{
    while (trace_step(trace))
        show_news(trace);
    show_news(trace);
    trace_finish(trace);
    if (!quiet)
        render_trace_summary(trace->report);
    render_recording_problem(trace->report->trace->recording);
    if (trace->archive.problem)
        complain("the saved trace is incomplete: %s", trace->archive.problem);
    const int status = command_status(trace->ending);
    /* On Windows, a loader that passes over the layer leaves no other sign than silence. */
    if (!ON_WINDOWS || trace->report->trace->hooked_processes)
        return (enum exit_status)status;
    render_unloaded_layer(trace->tracer, is_superuser());
    return status ? (enum exit_status)status : STATUS_USAGE;
}

static bool check_options(const struct options *options, struct text *error)
{
    if (options->max_size && !options->launches.count)
        return fail(error, "--max-size goes with --launches");
    EACH (source, options->sources.items, options->sources.count)
        if (!is_directory(*source))
            return fail(error, "--sources: %s is not a directory", *source);
    return true;
}

enum exit_status command_trace(const struct options *options)
{
    struct trace trace = {0};
    AUTO(list_free) struct list settings = {0};
    AUTO(text_free) struct text error = {0};
    const struct trace_request request = {string_or(options->output, DEFAULT_TRACE_DIRECTORY),
                                          &options->operands,
                                          &options->sources,
                                          &options->compile.flags,
                                          options->no_binaries,
                                          &options->launches,
                                          options->max_size,
                                          options->profile};
    enum exit_status status = STATUS_TRACE_FAILED;
    if (check_options(options, &error) && trace_open(&trace, &request, &settings, &error)) {
        const int problem = trace_start(&trace, &settings);
        if (problem)
            fail(&error, "cannot run %s: %s", options->operands.items[0], strerror(problem));
        status = !problem            ? follow(&trace, options->quiet)
                 : problem == ENOENT ? STATUS_NO_COMMAND
                                     : STATUS_CANNOT_RUN;
    }
    if (error.length)
        complain("%s", error.data);
    trace_close(&trace);
    terminal_flush();
    command_share_interrupt(trace.ending);
    return status;
}
