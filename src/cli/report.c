#include "cli/commands.h"

#include "cli/invocation.h"
#include "os/destination.h"
#include "os/scratch.h"
#include "os/system.h"
#include "render/formats/formats.h"
#include "render/terminal/terminal.h"
#include "share/share.h"

/* The trace's directory is a temporary one, since it holds the application's source. */
static bool add_trace(struct report *shared, const struct report *machine,
                      const struct list *command, struct text *error)
{
    const struct list none = {0};
    AUTO_FREE char *directory = scratch_path(".trace");
    const struct trace_request request = {directory, command,           &none,
                                          &none,     .launches = &none, .diverts_output = true};
    AUTO(list_free) struct list settings = {0};
    AUTO(trace_close) struct trace trace = {0};
    terminal_flush();
    if (!trace_open(&trace, &request, &settings, error))
        return false;
    const int problem = trace_start(&trace, &settings);
    if (problem)
        return fail(error, "cannot run %s: %s", *command->items, strerror(problem));
    while (trace_step(&trace)) {
    }
    trace_finish(&trace);
    share_trace(shared, machine, &trace);
    return true;
}

/* NULL, after a message, if the machine or the command cannot be looked at. */
static struct report *gather(const struct options *options)
{
    struct invocation invocation;
    scratch_keep_short();
    if (!invocation_open(&invocation, options, CACHES_UNTOUCHED))
        return NULL;
    invocation_diagnose(&invocation);
    invocation_close(&invocation);
    if (!options->root)
        invocation.report->host.kernel = describe_kernel();
    struct report *shared = share_machine(invocation.report);
    AUTO(text_free) struct text error = {0};
    if (options->operands.count &&
        !add_trace(shared, invocation.report, &options->operands, &error)) {
        complain("%s", text_view(&error));
        report_free(shared);
        shared = NULL;
    }
    report_free(invocation.report);
    return shared;
}

static bool check_output(const struct destination *output, const struct list *command,
                         struct text *error)
{
    EACH (word, command->items, command->count)
        if (destination_changes(output, *word))
            return fail(error, "-o would replace %s, which the command names", *word);
    return destination_check(output, error);
}

static bool publish(const struct report *report, const struct destination *output,
                    struct text *error)
{
    AUTO(destination_free) struct destination standard = destination_of("-");
    const bool takes_standard_output = destinations_collide(output, &standard);
    AUTO_JS js *document = report_encode(report);
    AUTO(text_free) struct text content = {0};
    js_print(&content, document, true);
    if (!destination_write(output, &content, error))
        return false;
    if (takes_standard_output)
        terminal_divert_output();
    render_markdown(report, content.data);
    if (!takes_standard_output)
        put_line(ERR, PLAIN, "clprobe: paste the Markdown into your bug report, and attach %s",
                 output->path);
    return true;
}

enum exit_status command_report(const struct options *options)
{
    AUTO(text_free) struct text error = {0};
    AUTO(destination_free)
    struct destination output = destination_of(string_or(options->output, "clprobe-report.json"));
    struct report *report =
        check_output(&output, &options->operands, &error) ? gather(options) : NULL;
    const bool is_written = report && publish(report, &output, &error);
    if (error.length)
        complain("%s", error.data);
    report_free(report);
    return is_written ? STATUS_OK : STATUS_USAGE;
}
