#include "render/device/devices.h"

#include "model/device.h"
#include "os/width.h"

static size_t width_of(const char *string)
{
    return display_width(string, strlen(string));
}

struct columns {
    size_t type;
    size_t version;
    size_t name;
    size_t platform;
};

static struct columns measure(const struct report *report)
{
    size_t id = strlen("0:0");
    size_t type = strlen("CPU");
    size_t name = 0;
    JS_EACH (platform, js_get(report->json, "platforms")) {
        JS_EACH (device, js_get(platform, "devices")) {
            struct text text = {0};
            describe_type(&text, device);
            id = size_max(id, strlen(id_of(device)));
            type = size_max(type, text.length);
            name = size_max(name, width_of(name_of(device)));
            text_free(&text);
        }
    }
    struct columns columns = {.type = id + 2, .version = id + type + 4};
    columns.name = columns.version + strlen("OpenCL 3.0  ");
    columns.platform = columns.name + name + 2;
    return columns;
}

static void end_with_platform(const struct report *report, const js *platform, enum stream stream,
                              size_t column)
{
    const js *driver = platform_driver(report, platform);
    pad_to(stream, column, 2);
    put(stream, DIM, "%s", name_of(platform));
    if (js_has(driver, "visible") && !js_flag(driver, "visible"))
        put(stream, YELLOW, "  [not seen by this loader]");
    end_line(stream);
}

void render_list(const struct report *report, enum stream stream)
{
    const struct columns columns = measure(report);
    JS_EACH (platform, js_get(report->json, "platforms")) {
        JS_EACH (device, js_get(platform, "devices")) {
            const unsigned version = device_version(device);
            struct text type = {0};
            describe_type(&type, device);
            put(stream, BOLD, "%s", id_of(device));
            pad_to(stream, columns.type, 1);
            put(stream, CYAN, "%s", type.data);
            pad_to(stream, columns.version, 1);
            put(stream, PLAIN, version ? "OpenCL %u.%u" : "OpenCL ?", version / 100, version % 100);
            pad_to(stream, columns.name, 1);
            put(stream, PLAIN, "%s", name_of(device));
            end_with_platform(report, platform, stream, columns.platform);
            text_free(&type);
        }
        if (!js_count(js_get(platform, "devices"))) {
            put(stream, BOLD, "%s", id_of(platform));
            pad_to(stream, columns.type, 1);
            put(stream, DIM, "no devices");
            end_with_platform(report, platform, stream, columns.platform);
        }
    }
}
