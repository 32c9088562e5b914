/* The section `NULL platform behavior`. */
#include "clinfo/human.h"
#include "opencl/errors.h"
#include "render/clinfo/clinfo.h"
#include "render/terminal/terminal.h"

enum {
    DEVICE_NOT_FOUND = -1,
    DEVICE_NOT_AVAILABLE = -2,
    INVALID_DEVICE_TYPE = -31,
    INVALID_PLATFORM = -32,
};

static void describe_failure(struct text *text, int status)
{
    AUTO_FREE char *name = error_name(status);
    if (status == INVALID_PLATFORM)
        text_put(text, "No platform");
    else if (status == DEVICE_NOT_FOUND)
        text_put(text, "No devices found in platform");
    else if (status == DEVICE_NOT_AVAILABLE)
        text_put(text, "No devices available in platform");
    else if (status == INVALID_DEVICE_TYPE)
        text_put(text, "Invalid device type for platform");
    else
        text_format(text, "<error: %s>", name);
}

/* Without a device to ask, the default platform can only be one of those that have none. */
static void guess_platform(struct text *text, const struct list *candidates)
{
    if (candidates->count == 1)
        text_format(text, "No devices found in platform [%s?]", candidates->items[0]);
    else
        text_format(text, "<error: 0 devices, %s!>",
                    candidates->count ? "multiple matching platforms" : "no matching platform");
}

static void describe_answer(struct text *text, enum null_call call,
                            const struct null_answer *answer)
{
    if (answer->is_skipped)
        text_put(text, "<error: no devices in non-default plaforms>");
    else if (answer->error == DEVICE_NOT_FOUND && call == NULL_DEVICE_IDS)
        guess_platform(text, &answer->empty_platforms);
    else if (answer->error)
        describe_failure(text, answer->error);
    else if (call >= NULL_CONTEXT_FROM_TYPE)
        text_format(text, "Success (%zu)", answer->devices.count);
    else if (call == NULL_PLATFORM_NAME)
        text_put(text, answer->platform);
    else
        text_format(text, "Success [%s]", answer->suffix && *answer->suffix ? answer->suffix : "?");
}

static void put_name(const char *label, const char *name)
{
    AUTO(text_free) struct text line = {0};
    human_label(&line, label);
    put_line(OUT, PLAIN, "%s%s", line.data, name);
}

static void put_call(const struct null_answers *answers, enum null_call call, const char *label)
{
    AUTO(text_free) struct text words = {0};
    if (call >= answers->count) {
        text_format(&words, "<error: no answer: %s>", answers->problem);
        put_name(label, words.data);
        return;
    }
    const struct null_answer *answer = &answers->items[call];
    describe_answer(&words, call, answer);
    put_name(label, text_view(&words));
    if (answer->devices.count)
        put_name("  Platform Name", answer->platform);
    for (size_t i = 0; i < answer->devices.count; i++)
        put_name("  Device Name", answer->devices.items[i]);
}

void clinfo_put_null_platform(const struct null_answers *answers, size_t platform_count)
{
    put_line(OUT, PLAIN, "NULL platform behavior");
    put_call(answers, NULL_PLATFORM_NAME, "clGetPlatformInfo(NULL, CL_PLATFORM_NAME, ...)");
    put_call(answers, NULL_DEVICE_IDS, "clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, ...)");
    put_call(answers, NULL_CONTEXT_ON_DEFAULT, "clCreateContext(NULL, ...) [default]");
    /* Under a loader without a default platform, even the only one is another. */
    if (platform_count > 1 || (answers->count > NULL_CONTEXT_ON_OTHER &&
                               !answers->items[NULL_CONTEXT_ON_OTHER].is_skipped))
        put_call(answers, NULL_CONTEXT_ON_OTHER, "clCreateContext(NULL, ...) [other]");
    for (enum null_call call = NULL_CONTEXT_FROM_TYPE; call < NULL_CALL_COUNT; call++) {
        AUTO_FREE char *label = xformat("clCreateContextFromType(NULL, CL_DEVICE_TYPE_%s)",
                                        null_device_types[call - NULL_CONTEXT_FROM_TYPE].name);
        put_call(answers, call, label);
    }
}
