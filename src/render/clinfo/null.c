/* The section `NULL platform behavior`. */
#include "opencl/errors.h"
#include "render/clinfo/clinfo.h"
#include "render/clinfo/human.h"
#include "render/terminal/terminal.h"

enum {
    DEVICE_NOT_FOUND = -1,
    DEVICE_NOT_AVAILABLE = -2,
    INVALID_DEVICE_TYPE = -31,
    INVALID_PLATFORM = -32,
};

static void describe_failure(struct text *text, int64_t status)
{
    js *name = error_name((int32_t)status);
    if (status == INVALID_PLATFORM)
        text_put(text, "No platform");
    else if (status == DEVICE_NOT_FOUND)
        text_put(text, "No devices found in platform");
    else if (status == DEVICE_NOT_AVAILABLE)
        text_put(text, "No devices available in platform");
    else if (status == INVALID_DEVICE_TYPE)
        text_put(text, "Invalid device type for platform");
    else
        text_format(text, "<error: %s>", js_as_text(name));
    js_free(name);
}

/* Without a device to ask, the default platform can only be one of those that have none. */
static void guess_platform(struct text *text, const js *candidates)
{
    const char *name = js_as_text(js_at(candidates, 0));
    if (js_count(candidates) == 1)
        text_format(text, "No devices found in platform [%s?]", name ? name : "");
    else
        text_format(text, "<error: 0 devices, %s!>",
                    js_count(candidates) ? "multiple matching platforms" : "no matching platform");
}

static void describe_step(struct text *text, const js *step)
{
    const int64_t status = js_int_or(step, "status", 0);
    if (!js_has(step, "status"))
        text_put(text, "<error: no devices in non-default plaforms>");
    else if (status == DEVICE_NOT_FOUND && js_has(step, "empty_platforms"))
        guess_platform(text, js_get(step, "empty_platforms"));
    else if (status)
        describe_failure(text, status);
    else if (js_has(step, "devices"))
        text_format(text, "Success (%zu)", js_count(js_get(step, "devices")));
    else if (js_has(step, "name"))
        text_put(text, js_text_or(step, "name", ""));
    else
        text_format(text, "Success [%s]", js_text_or(step, "suffix", "?"));
}

static void put_name(const char *label, const char *name)
{
    struct text line = {0};
    human_label(&line, label);
    put_line(OUT, PLAIN, "%s%s", line.data, name ? name : "");
    text_free(&line);
}

static void put_step(const js *steps, const char *key, const char *label)
{
    const js *step = js_get(steps, key);
    struct text line = {0};
    human_label(&line, label);
    if (step)
        describe_step(&line, step);
    else
        text_format(&line, "<error: no answer: %s>", js_text_or(steps, "error", "no platform"));
    put_line(OUT, PLAIN, "%s", line.data);
    text_free(&line);
    if (js_count(js_get(step, "devices")))
        put_name("  Platform Name", js_text(step, "name"));
    JS_EACH (device, js_get(step, "devices"))
        put_name("  Device Name", js_as_text(device));
}

void clinfo_put_null_platform(const js *steps, size_t platform_count)
{
    static const char *const types[] = {"DEFAULT", "CPU", "GPU", "ACCELERATOR", "CUSTOM", "ALL"};
    put_line(OUT, PLAIN, "NULL platform behavior");
    put_step(steps, "name", "clGetPlatformInfo(NULL, CL_PLATFORM_NAME, ...)");
    put_step(steps, "devices", "clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, ...)");
    put_step(steps, "default", "clCreateContext(NULL, ...) [default]");
    /* Under a loader without a default platform, even the only one is another. */
    if (platform_count > 1 || js_count(js_get(steps, "other")))
        put_step(steps, "other", "clCreateContext(NULL, ...) [other]");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        char *label = xformat("clCreateContextFromType(NULL, CL_DEVICE_TYPE_%s)", types[i]);
        put_step(steps, types[i], label);
        free(label);
    }
}
