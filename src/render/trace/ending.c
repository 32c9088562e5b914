#include "render/trace/trace.h"

#include "base/shell.h"
#include "os/registry.h"
#include "render/terminal/terminal.h"

#include <inttypes.h>

static void put_failed_drivers(const struct trace_summary *summary)
{
    EACH (driver, summary->failed_drivers, summary->failed_driver_count) {
        AUTO_FREE char *prefix = xformat("%s:", driver->library);
        if (starts_with(driver->detail, prefix))
            put_line(ERR, PLAIN, "  %s", driver->detail);
        else
            put_line(ERR, PLAIN, "  %s %s", prefix, driver->detail);
    }
}

static void explain_loaders(const struct trace_summary *summary)
{
    EACH (loader, summary->unhooked_loaders.items, summary->unhooked_loaders.count)
        put_note("clprobe could not hook the loader %s, so the calls that went through it are "
                 "unknown.",
                 *loader);
    if (summary->without_platform) {
        put_note("%s found no OpenCL platform. %s",
                 summary->contexts ? "a process of the command" : "the command",
                 summary->failed_driver_count
                     ? "These drivers failed in its process:"
                     : "Its loader named no driver that failed; 'clprobe doctor' shows "
                       "which are registered.");
        put_failed_drivers(summary);
    } else if (summary->failed_driver_count && !summary->contexts) {
        put_note("these drivers gave the command no platform:");
        put_failed_drivers(summary);
    }
}

static void explain_silence(const struct trace_summary *summary)
{
    /* On Windows, render_unloaded_layer says more. */
    if (summary->unhooked_loaders.count || summary->without_platform ||
        summary->last_activity.driver || (ON_WINDOWS && !summary->hooked_processes))
        return;
    if (!summary->hooked_processes)
        put_note("no OpenCL call was seen. The command may make none, or be out of reach: a driver "
                 "used without a loader, a 32-bit program, a sandbox, or a child whose environment "
                 "is cleared.");
    else if (!summary->signal && !summary->last_activity.call)
        put_note("the command used OpenCL but built nothing.%s",
                 summary->contexts || summary->failure_count
                     ? ""
                     : " It may have found no device that suits it.");
}

static void put_launch(const struct unfinished_launch *launch)
{
    AUTO(text_free) struct text sizes = {0};
    text_put(&sizes, "global ");
    describe_range(&sizes, &launch->global);
    text_put(&sizes, launch->local.axes ? ", local " : ", local left to the driver");
    describe_range(&sizes, &launch->local);
    put(ERR, BOLD, "    %s", launch->kernel);
    put(ERR, PLAIN, "  %s", launch->global.axes ? sizes.data : "of several sizes");
    if (launch->count > 1)
        put(ERR, PLAIN, "  (%" PRIu64 " times)", launch->count);
    end_line(ERR);
}

static void put_last_activity(const struct last_activity *last)
{
    if (last->driver)
        put_line(ERR, PLAIN, "  It was loading the driver %s.", last->driver);
    if (last->call) {
        AUTO_FREE char *others = list_join(&last->other_calls, ", ");
        put_line(ERR, PLAIN, "  It was in %s%s%s.", last->call, *others ? ", and also in " : "",
                 others);
    }
    if (last->hint) {
        pad_to(ERR, 2, 0);
        put_wrapped(ERR, 2, last->hint);
    }
    if (last->launch_count)
        put_line(ERR, PLAIN, "  These launches were not known to have finished, oldest first:");
    EACH (launch, last->launches, last->launch_count)
        put_launch(launch);
    if (last->unlisted_launches)
        put_line(ERR, PLAIN, "    and up to %" PRIu64 " later ones", last->unlisted_launches);
}

void render_trace_ending(const struct trace_summary *summary, bool has_builds)
{
    const struct last_activity *last = &summary->last_activity;
    if (summary->signal)
        put_line(ERR, RED, "The command was ended by %s.", summary->signal);
    else if (last->call || last->driver || last->launch_count)
        put_line(ERR, RED, "A process of the command ended abruptly.");
    put_last_activity(last);
    explain_loaders(summary);
    if (!has_builds)
        explain_silence(summary);
}

void render_unloaded_layer(const char *tracer, bool is_elevated)
{
    complain("nothing was traced: no process of the command loaded clprobe's layer");
    put_note("the command may make no OpenCL call, be a 32-bit program, or use an OpenCL.dll that "
             "is too old for layers.");
    if (!is_elevated)
        return;
    AUTO_FREE char *quoted = shell_pasteable(tracer);
    put_note("this terminal is elevated, and there the loader ignores OPENCL_LAYERS. Trace from "
             "one that is not, or register the layer yourself:");
    put_line(ERR, PLAIN, "  reg add HKLM\\" LAYERS_KEY " /v %s /t REG_DWORD /d 0", quoted);
}
