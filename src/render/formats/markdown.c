/* The text of `clprobe report`. All that comes from a machine stands in blocks of code. */
#include "model/trace.h"
#include "render/device/devices.h"
#include "render/formats/formats.h"
#include "render/trace/trace.h"

/* It is longer than any run of backquotes in the text, so that none of those can end a block. */
static char *fence_for(const char *text)
{
    size_t longest = 2;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest = size_max(longest, strspn(at, "`"));
    struct text fence = {0};
    memset(text_extend(&fence, longest + 1), '`', longest + 1);
    return text_take(&fence);
}

static void put_machine(const struct report *report)
{
    render_system(&report->host);
    render_doctor(report, true, false, false);
}

/* What a trace says goes to standard error elsewhere. */
static void put_application(const struct report *report)
{
    terminal_join_streams(true);
    render_shared_trace(report);
    terminal_join_streams(false);
}

static void put_section(const char *title, const char *fence,
                        void (*put_content)(const struct report *report),
                        const struct report *report)
{
    end_line(OUT);
    put_line(OUT, PLAIN, "#### %s", title);
    end_line(OUT);
    put_line(OUT, PLAIN, "%stext", fence);
    put_content(report);
    put_line(OUT, PLAIN, "%s", fence);
}

void render_markdown(const struct report *report, const char *document)
{
    AUTO_FREE char *fence = fence_for(document);
    put_line(OUT, PLAIN, "### OpenCL report, by clprobe %s", PACKAGE_VERSION);
    put_section("Diagnosis", fence, put_machine, report);
    if (js_count(report_platforms(report)))
        put_section("Devices", fence, render_summaries, report);
    if (report->trace->is_present)
        put_section("Application", fence, put_application, report);
}
