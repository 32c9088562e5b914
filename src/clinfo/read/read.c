#include "clinfo/read/read.h"

#include "base/unicode.h"
#include "clinfo/read/reading.h"

enum { LARGEST_MIB = 8 };

static bool is_json(const char *text)
{
    return contains(text, "\"online\"") ||
           (contains(text, "\"platforms\"") && contains(text, "\"icd_loader\""));
}

/* The first signs of a form come early, so that a text which is cut is still known for one. */
bool is_clinfo_output(const char *text)
{
    static const char *const signs[] = {"Number of platforms", "#PLATFORMS", "Device Name",
                                        " CL_DEVICE_NAME ", "Number\xC2\xA0of"};
    bool found = is_json(text);
    EACH (sign, signs, COUNT_OF(signs))
        found = found || contains(text, *sign);
    return found && !contains(text, "\"format_version\"");
}

/* With LF for each line ending, and without what a terminal, a browser or a mail adds to a copy. */
static char *plain_lines(const char *text)
{
    struct text plain = {0};
    bool at_start = true;
    for (size_t length = 0; *text; text += length) {
        const bool is_space = starts_with(text, NO_BREAK_SPACE);
        length = is_space ? strlen(NO_BREAK_SPACE) : size_max(line_ending(text), 1);
        if (starts_with(text, "\033[")) {
            length = 2 + strspn(text + 2, "0123456789;?");
            length += is_alphanumeric(text[length]);
        } else if (line_ending(text)) {
            text_char(&plain, '\n');
            at_start = true;
        } else if (!at_start || !(is_space || strchr(" \t>", *text))) {
            text_add(&plain, is_space ? " " : text, 1);
            at_start = false;
        }
    }
    return text_take(&plain);
}

/* grep lets through a list's first line alone, and the names that clinfo repeats at its end. */
static js *trusted_devices(const js *platform, bool has_lists_by_line)
{
    js *kept = js_array();
    JS_EACH (device, platform_devices(platform)) {
        const bool is_filtered = !property(device, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS");
        EACH (query, queries, is_filtered && has_lists_by_line ? query_count : 0)
            if (query->type == AS_NAME_VERSIONS)
                js_remove(owner_properties(device), query->name);
        if (js_count(owner_properties(device)) > 1)
            js_push(kept, js_share(device));
    }
    return kept;
}

/* Moves the platforms into the report. False if the text may lack some of their devices. */
static bool keep_platforms(const struct reading *reading, bool has_lists_by_line)
{
    bool is_whole =
        reading->platform_count.known && reading->platform_count.value == reading->count;
    EACH (platform, reading->platforms, reading->count) {
        AUTO_JS js *devices = trusted_devices(platform->owner, has_lists_by_line);
        const bool has_all =
            platform->device_count.known && platform->device_count.value == js_count(devices);
        is_whole &= has_all;
        /* A platform whose devices are cut off must not pass for one without any. */
        if (!has_all && !js_count(devices))
            continue;
        js *kept = report_add_platform(reading->report, js_share(platform->owner));
        JS_EACH (device, devices)
            platform_add_device(kept, js_share(device));
    }
    return is_whole;
}

static bool is_readable(const char *text, struct text *error)
{
    if (strlen(text) > LARGEST_MIB * MIB)
        return fail(error, "it is over %d MiB; keep only clinfo's output in it", LARGEST_MIB);
    return !contains(text, "Number of platforms:") || contains(text, "Device Name ") ||
           fail(error,
                "it comes from AMD's program that is also named clinfo, whose format differs; "
                "ask for the file of 'clprobe report'");
}

struct report *clinfo_read(const char *text, struct text *error)
{
    if (!is_readable(text, error))
        return NULL;
    AUTO_FREE char *plain = plain_lines(text);
    struct reading reading = {report_new("info")};
    const bool has_lines = !is_json(plain);
    (has_lines ? clinfo_read_lines : clinfo_read_json)(&reading, plain);
    const bool is_whole = keep_platforms(&reading, has_lines);
    report_set_from_clinfo(reading.report, is_whole);
    EACH (platform, reading.platforms, reading.count)
        js_free(platform->owner);
    free(reading.platforms);

    AUTO(devices_free) struct devices devices = report_devices(reading.report);
    if (reading.outputs > 1)
        fail(error, "it holds %zu outputs of clinfo; keep one of them", reading.outputs);
    else if (!devices.count && !is_whole)
        fail(error, "this part of clinfo's output describes no device; ask for all of it");
    else
        return reading.report;
    report_free(reading.report);
    return NULL;
}
