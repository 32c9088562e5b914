#include "render/trace/ending.h"

#include "render/terminal/terminal.h"

#include <inttypes.h>

static void put_failed_drivers(const js *facts)
{
    JS_EACH (driver, js_get(facts, "failed_drivers")) {
        const char *library = js_text_or(driver, "library", "?");
        const char *detail = js_text_or(driver, "detail", "?");
        const bool names_itself = starts_with(detail, library) && detail[strlen(library)] == ':';
        put_line(ERR, PLAIN, "  %s%s%s", names_itself ? "" : library, names_itself ? "" : ": ",
                 detail);
    }
}

static void explain_loaders(const js *facts)
{
    const bool has_failures = js_count(js_get(facts, "failed_drivers"));
    JS_EACH (loader, js_get(facts, "unhooked_loaders"))
        put_note("clprobe could not hook the loader %s, so the calls that went through it are "
                 "unknown.",
                 js_as_text(loader));
    if (js_uint_or(facts, "without_platform", 0)) {
        put_note("%s found no OpenCL platform. %s",
                 js_uint_or(facts, "contexts", 0) ? "a process of the command" : "the command",
                 has_failures ? "These drivers failed in its process:"
                              : "Its loader named no driver that failed; 'clprobe doctor' shows "
                                "which are registered.");
        put_failed_drivers(facts);
    } else if (has_failures && !js_uint_or(facts, "contexts", 0)) {
        put_note("these drivers gave the command no platform:");
        put_failed_drivers(facts);
    }
}

static void explain_silence(const struct report *report)
{
    const js *facts = js_get(report->json, "trace");
    const bool has_died = js_text(facts, "signal") || js_text(facts, "fatal_call");
    if (js_count(js_get(facts, "unhooked_loaders")) || js_uint_or(facts, "without_platform", 0) ||
        js_has(facts, "fatal_driver"))
        return;
    if (!js_uint_or(facts, "loaders", 0))
        put_note("no OpenCL call was seen. The command may make none, or be out of reach: a driver "
                 "used without a loader, a 32-bit program, a sandbox, or a child whose environment "
                 "is cleared.");
    else if (!has_died)
        put_note("the command used OpenCL but built nothing.%s",
                 js_uint_or(facts, "contexts", 0) || js_count(js_get(report->json, "calls"))
                     ? ""
                     : " It may have found no device that suits it.");
}

static void put_launch(const js *launch)
{
    struct text sizes = {0};
    js_join(&sizes, js_get(launch, "global"), "x");
    put(ERR, BOLD, "    %s", js_text_or(launch, "kernel", "?"));
    if (sizes.length) {
        text_put(&sizes, ", local ");
        if (js_get(launch, "local"))
            js_join(&sizes, js_get(launch, "local"), "x");
        else
            text_put(&sizes, "left to the driver");
    }
    put(ERR, PLAIN, "  %s%s", sizes.length ? "global " : "of several sizes", text_view(&sizes));
    if (js_uint_or(launch, "count", 1) > 1)
        put(ERR, PLAIN, "  (%" PRIu64 " times)", js_uint_or(launch, "count", 1));
    end_line(ERR);
    text_free(&sizes);
}

static void put_death(const js *facts)
{
    const js *launches = js_get(facts, "launches");
    if (js_text(facts, "signal"))
        put_line(ERR, RED, "The command was ended by %s.", js_text(facts, "signal"));
    else if (js_text(facts, "fatal_call") || js_has(facts, "fatal_driver") || js_count(launches))
        put_line(ERR, RED, "A process of the command ended abruptly.");
    if (js_has(facts, "fatal_driver"))
        put_line(ERR, PLAIN, "  It was loading the driver %s.",
                 js_text_or(facts, "fatal_driver", "?"));
    if (js_text(facts, "fatal_call")) {
        put(ERR, PLAIN, "  It was in %s", js_text(facts, "fatal_call"));
        JS_EACH (other, js_get(facts, "other_calls"))
            put(ERR, PLAIN, "%s%s", other_index ? ", " : ", and also in ", js_as_text(other));
        put_line(ERR, PLAIN, ".");
    }
    if (js_text(facts, "fatal_hint")) {
        pad_to(ERR, 2, 0);
        put_wrapped(ERR, 2, js_text(facts, "fatal_hint"));
    }
    if (js_count(launches))
        put_line(ERR, PLAIN, "  These launches were not known to have finished, oldest first:");
    JS_EACH (launch, launches)
        put_launch(launch);
    if (js_has(facts, "unlisted_launches"))
        put_line(ERR, PLAIN, "    and up to %" PRIu64 " later ones",
                 js_uint_or(facts, "unlisted_launches", 0));
}

void render_trace_ending(const struct report *report)
{
    put_death(js_get(report->json, "trace"));
    explain_loaders(js_get(report->json, "trace"));
    if (!js_count(js_get(report->json, "builds")))
        explain_silence(report);
}
