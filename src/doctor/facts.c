#include "doctor/facts.h"

PRINTF_LIKE(5, 0)
static js *add(struct report *report, const char *code, const char *severity, const char *subject,
               const char *format, va_list arguments)
{
    char *message = xvformat(format, arguments);
    js *added = report_add_finding(report, code, severity, subject, message);
    free(message);
    return added;
}

js *finding(struct report *report, const char *code, const char *severity, const char *subject,
            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    js *added = add(report, code, severity, subject, format, arguments);
    va_end(arguments);
    return added;
}

js *driver_finding(struct report *report, size_t driver, const char *code, const char *severity,
                   const char *format, ...)
{
    const js *entry = js_at(js_get(report->json, "drivers"), driver);
    const bool unseen = js_has(entry, "visible") && !js_flag(entry, "visible");
    const bool left_out = unseen || (js_has(entry, "selected") && !js_flag(entry, "selected"));
    va_list arguments;
    va_start(arguments, format);
    js *added = add(report, code, left_out && equal(severity, "error") ? "warning" : severity,
                    js_text_or(entry, "icd", js_text_or(entry, "library", "the OpenCL library")),
                    format, arguments);
    va_end(arguments);
    js_set_uint(added, "driver", driver);
    if (unseen && equal(severity, "error"))
        js_set(added, "message",
               js_format("this loader never loads %s, but for programs with another loader, %s",
                         driver_label(entry), js_text(added, "message")));
    return added;
}

void advise(js *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sentence = xvformat(format, arguments);
    va_end(arguments);
    const char *before = js_text(finding, "advice");
    js_set(finding, "advice", before ? js_format("%s %s", before, sentence) : js_string(sentence));
    free(sentence);
}

const js *host_fact(const struct report *report, const char *key)
{
    return js_get(js_get(report->json, "host"), key);
}

const char *host_variable(const struct report *report, const char *name)
{
    return js_text(host_fact(report, "variables"), name);
}

size_t count_devices(const struct report *report, bool visible_only)
{
    size_t count = 0;
    JS_EACH (platform, js_get(report->json, "platforms"))
        if (!visible_only || js_flag(platform_driver(report, platform), "visible"))
            count += js_count(js_get(platform, "devices"));
    return count;
}

bool driver_works(const struct report *report, const js *driver)
{
    size_t devices = 0;
    JS_EACH (platform, js_get(report->json, "platforms")) {
        if (platform_driver(report, platform) != driver)
            continue;
        devices += js_count(js_get(platform, "devices"));
        JS_EACH (run, js_get(report->json, "runs"))
            if (js_find(js_get(platform, "devices"), "id", js_text(run, "device")) &&
                !js_is(run, "status", "ok"))
                return false;
    }
    return devices && !is_fault(driver);
}
