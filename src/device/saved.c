#include "device/saved.h"

#include "clinfo/read/read.h"
#include "opencl/decode.h"
#include "os/file.h"

#include <inttypes.h>

static bool check_owner(const js *owner, struct text *error)
{
    return (js_text(owner, "id") && js_is_object(js_get(owner, "properties"))) ||
           fail(error, "it is damaged: a platform or device lacks its id or properties");
}

static bool check_shape(const js *report, struct text *error)
{
    const uint64_t version = js_uint_or(report, "format_version", 0);
    if (!js_is(report, "format", "clprobe"))
        return fail(error, "it is not a clprobe report; save one with 'clprobe report'");
    if (!version)
        return fail(error, "it is damaged: format_version is missing or no whole number");
    if (version > REPORT_FORMAT_VERSION)
        return fail(error,
                    "its format %" PRIu64 " is newer than this clprobe's %d; upgrade clprobe",
                    version, REPORT_FORMAT_VERSION);
    if (!js_is_array(js_get(report, "platforms")) || !js_is_array(js_get(report, "drivers")))
        return fail(error, "it is damaged: the list of platforms or drivers is missing");
    /* Commands write into these, as into platforms and devices. All else is only read. */
    JS_EACH (driver, js_get(report, "drivers"))
        if (!js_is_object(driver))
            return fail(error, "it is damaged: entry %zu of its drivers is no object",
                        driver_index);
    JS_EACH (platform, js_get(report, "platforms")) {
        if (!check_owner(platform, error))
            return false;
        if (!js_is_array(js_get(platform, "devices")) ||
            !js_is_object(
                js_at(js_get(report, "drivers"), (size_t)js_uint_or(platform, "driver", SIZE_MAX))))
            return fail(error, "it is damaged: platform %s lacks its devices or its driver",
                        id_of(platform));
        JS_EACH (device, js_get(platform, "devices"))
            if (!check_owner(device, error))
                return false;
    }
    return true;
}

/* Release 1.0 saved no packed number, and wrote Intel's IP version as if it were a cl_version. */
static void migrate_ip_version(js *device)
{
    static const char name[] = "CL_DEVICE_IP_VERSION_INTEL";
    if (!property_text(device, name) || js_has(device, "packed_ip_version"))
        return;
    const uint32_t packed = encode_version(property_text(device, name));
    js_set_uint(device, "packed_ip_version", packed);
    js_set(owner_properties(device), name, decode_ip_version(packed));
}

static struct report *migrated(js *document)
{
    JS_EACH (platform, js_get(document, "platforms"))
        JS_EACH (device, platform_devices(platform))
            migrate_ip_version(device);
    return report_decode(document);
}

struct report *report_parse(struct text *content, struct text *error)
{
    /* PowerShell saves redirected output as UTF-16. */
    if (!saved_text_to_utf8(content, error))
        return NULL;
    if (!content->length) {
        fail(error, "it is empty");
        return NULL;
    }
    if (is_clinfo_output(content->data))
        return clinfo_read(content->data, error);
    js *report = js_parse(content->data, content->length, error);
    if (report && !check_shape(report, error)) {
        js_free(report);
        return NULL;
    }
    if (!report && content->data[strspn(content->data, " \t\r\n")] != '{')
        fail(error, "; nor is it clinfo's output");
    return report ? migrated(report) : NULL;
}

struct report *report_load(const char *path, struct text *error)
{
    AUTO(text_free) struct text content = {0};
    AUTO(text_free) struct text reason = {0};
    struct report *report =
        file_read(path, 256 * MIB, &content, &reason) ? report_parse(&content, &reason) : NULL;
    if (!report)
        fail(error, "cannot read the report %s: %s", path, text_view(&reason));
    return report;
}
