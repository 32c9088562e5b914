#include "cli/commands.h"

#include "os/command.h"
#include "os/file.h"
#include "render/terminal/terminal.h"
#include "render/trace/trace.h"
#include "trace/trace.h"

#include <errno.h>

#define DEFAULT_DIRECTORY "clprobe-trace"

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
    if (trace->archive.problem)
        complain("the saved trace is incomplete: %s", trace->archive.problem);
    return (enum exit_status)(trace->ending.signalled ? STATUS_SIGNALLED + trace->ending.number
                                                      : trace->ending.number);
}

static bool check_sources(const struct list *sources, struct text *error)
{
    EACH (source, sources->items, sources->count)
        if (!is_directory(*source))
            return fail(error, "--sources: %s is not a directory", *source);
    return true;
}

enum exit_status command_trace(const struct options *options)
{
    struct trace trace = {0};
    AUTO(list_free) struct list settings = {0};
    AUTO(text_free) struct text error = {0};
    const struct trace_request request = {string_or(options->output, DEFAULT_DIRECTORY),
                                          &options->operands, &options->sources,
                                          &options->compile.flags, options->no_binaries};
    enum exit_status status = STATUS_TRACE_FAILED;
    if (check_sources(&options->sources, &error) &&
        trace_open(&trace, &request, &settings, &error)) {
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
