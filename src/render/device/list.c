#include "render/device/devices.h"

#include "model/device.h"
#include "render/terminal/table.h"

enum {
    COLUMN_ID,
    COLUMN_TYPE,
    COLUMN_VERSION,
    COLUMN_NAME,
    COLUMN_PLATFORM,
    COLUMN_REMARK,
    COLUMN_COUNT
};

/* The device is NULL for a platform that has none. */
static void add_row(struct table *table, const struct report *report, const js *platform,
                    const js *device)
{
    table_add_row(table);
    if (device) {
        const unsigned version = device_version(device);
        AUTO(text_free) struct text type = {0};
        describe_type(&type, device);
        table_set(table, COLUMN_ID, BOLD, "%s", id_of(device));
        table_set(table, COLUMN_TYPE, CYAN, "%s", text_view(&type));
        table_set(table, COLUMN_VERSION, PLAIN, version ? "OpenCL %u.%u" : "OpenCL ?",
                  version / 100, version % 100);
        table_set(table, COLUMN_NAME, PLAIN, "%s", name_of(device));
    } else {
        table_set(table, COLUMN_ID, BOLD, "%s", id_of(platform))->loose = true;
        table_set(table, COLUMN_TYPE, DIM, "no devices")->loose = true;
    }
    table_set(table, COLUMN_PLATFORM, DIM, "%s", name_of(platform))->loose = true;
    if (!driver_is_visible(platform_driver(report, platform)))
        table_set(table, COLUMN_REMARK, YELLOW, "[not seen by this loader]");
}

void render_list(const struct report *report, enum stream stream)
{
    AUTO(table_free)
    struct table table = {
        .column_count = COLUMN_COUNT, .limits = {{3}, {3}, {10}}, .stream = stream, .gap = 2};
    JS_EACH (platform, report_platforms(report)) {
        JS_EACH (device, platform_devices(platform))
            add_row(&table, report, platform, device);
        if (!js_count(platform_devices(platform)))
            add_row(&table, report, platform, NULL);
    }
    table_put(&table);
}
