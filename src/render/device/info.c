#include "render/device/devices.h"

#include "model/device.h"
#include "render/terminal/table.h"

enum { VALUE_COLUMN = 36, SUMMARY_COLUMN = 17 };

static void put_row(size_t indent, const char *label, size_t column, struct text *value)
{
    pad_to(OUT, indent, 0);
    put(OUT, PLAIN, "%s", label);
    pad_to(OUT, column, 1);
    put_wrapped(OUT, column, value->length ? value->data : "unknown");
    text_free(value);
}

static void add_property(struct text *text, const js *owner, const char *name, const char *suffix)
{
    if (!property(owner, name))
        return;
    text_separate(text, ", ");
    describe_readable(text, query_named(name), property(owner, name));
    text_put(text, suffix);
}

static void put_capabilities(const js *device, const char *label, enum answer wanted)
{
    struct text text = {0};
    for (const struct capability *capability = capabilities; capability->name; capability++) {
        if (device_answer(device, capability) == wanted) {
            text_separate(&text, ", ");
            text_put(&text, capability->label);
        }
    }
    if (text.length)
        put_row(2, label, SUMMARY_COLUMN, &text);
}

static void render_summary(const struct report *report, const struct device *device)
{
    const js *entry = device->entry;
    const unsigned version = device_version(entry);
    const unsigned language = device_language_version(entry);
    struct text text = {0};
    describe_type(&text, entry);
    put_row(2, "Type", SUMMARY_COLUMN, &text);
    if (version)
        text_format(&text, "OpenCL %u.%u", version / 100, version % 100);
    if (version && language)
        text_format(&text, ", OpenCL C %u.%u", language / 100, language % 100);
    put_row(2, "Versions", SUMMARY_COLUMN, &text);
    text_put(&text, name_of(device->platform));
    add_property(&text, entry, "CL_DRIVER_VERSION", "");
    if (!report_is_from_clinfo(report))
        text_format(&text, " (%s)", driver_label(device->driver));
    put_row(2, "Driver", SUMMARY_COLUMN, &text);
    add_property(&text, entry, "CL_DEVICE_GLOBAL_MEM_SIZE", " global");
    add_property(&text, entry, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", " per buffer");
    add_property(&text, entry, "CL_DEVICE_LOCAL_MEM_SIZE", " local");
    put_row(2, "Memory", SUMMARY_COLUMN, &text);
    add_property(&text, entry, "CL_DEVICE_MAX_COMPUTE_UNITS", " compute units");
    add_property(&text, entry, "CL_DEVICE_MAX_CLOCK_FREQUENCY", "");
    add_property(&text, entry, "CL_DEVICE_MAX_WORK_GROUP_SIZE", " work-items per group");
    const uint64_t group_limit = device_group_limit(entry);
    if (group_limit != UINT64_MAX &&
        group_limit > property_uint(entry, "CL_DEVICE_MAX_WORK_GROUP_SIZE", UINT64_MAX))
        text_format(&text, " (%llu if the kernel asks)", (unsigned long long)group_limit);
    put_row(2, "Compute", SUMMARY_COLUMN, &text);
    put_capabilities(entry, "Has", ANSWER_YES);
    put_capabilities(entry, "Lacks", ANSWER_NO);
    put_capabilities(entry, "Not reported", ANSWER_UNKNOWN);
}

/* False if the report says nothing of it. */
static bool describe_answer(struct text *text, const js *owner, const struct query *query)
{
    const char *error = query_error(owner, query->name);
    if (error)
        text_format(text, "<error: %s>", error);
    else if (js_has(owner_properties(owner), query->name))
        describe_readable(text, query, property(owner, query->name));
    return text->length > 0;
}

/* Lists of long names read better at full width than in the value column. */
static bool is_long_list(const struct query *query, const struct text *value)
{
    const bool has_long_names = query->type == AS_WORDS || query->type == AS_NAME_VERSIONS ||
                                query->type == AS_STRING_POINTERS || query->type == AS_DOT_PRODUCT;
    return has_long_names && value->length + VALUE_COLUMN > terminal_width(OUT);
}

/* Nearly all extensions are at 1.0.0, and the list of names comes just before. */
static void keep_notable_versions(struct text *value, const js *owner, const struct query *query)
{
    if (!ends_with(query->name, "_EXTENSIONS_WITH_VERSION") ||
        !js_count(property(owner, query->name)))
        return;
    text_truncate(value, 0);
    JS_EACH (entry, property(owner, query->name)) {
        if (!js_is(entry, "version", "1.0.0")) {
            describe_readable(value, query, entry);
            text_put(value, ", ");
        }
    }
    text_put(value, value->length ? "the others 1.0.0" : "all 1.0.0");
}

static void put_answer(const struct query *query, size_t indent, struct text *value)
{
    const bool below = is_long_list(query, value);
    const size_t column = below ? indent + 2 : VALUE_COLUMN;
    put(OUT, PLAIN, "%*s%s", (int)indent, "", query->label);
    if (below)
        end_line(OUT);
    pad_to(OUT, column, 1);
    /* A name stays on one line with its version. */
    (query->type == AS_NAME_VERSIONS ? put_wrapped_items : put_wrapped)(OUT, column,
                                                                        text_view(value));
    text_free(value);
}

static void render_groups(const js *owner)
{
    enum group shown = GROUP_PLATFORM;
    for (size_t i = 0; i < query_count; i++) {
        const struct query *query = &queries[i];
        const size_t indent = query->group == GROUP_PLATFORM ? 2 : 4;
        struct text value = {0};
        if (!describe_answer(&value, owner, query))
            continue;
        if (query->group != shown) {
            end_line(OUT);
            put_line(OUT, CYAN, "  %s", group_title(shown = query->group));
        }
        keep_notable_versions(&value, owner, query);
        put_answer(query, indent, &value);
    }
    JS_MEMBERS (error, query_errors(owner))
        if (!query_named(error.key))
            put_line(OUT, YELLOW, "  %s failed: %s", error.key,
                     string_or(query_error(owner, error.key), "no detail"));
}

static void put_title(const char *kind, const js *owner, const struct driver *driver)
{
    put(OUT, BOLD, "%s %s  %s", kind, id_of(owner), name_of(owner));
    if (!driver_is_visible(driver))
        put(OUT, YELLOW, "  [not seen by this loader]");
    end_line(OUT);
}

static void render_loader(const struct loader *loader)
{
    if (!loader->path)
        return;
    AUTO(text_free) struct text text = {0};
    loader_describe(&text, loader);
    put(OUT, BOLD, "Loader  ");
    put_wrapped(OUT, strlen("Loader  "), text.data);
    end_line(OUT);
}

void render_summaries(const struct report *report)
{
    size_t shown = 0;
    JS_EACH (platform, report_platforms(report)) {
        JS_EACH (entry, platform_devices(platform)) {
            const struct device device = {entry, platform, platform_driver(report, platform)};
            if (shown++)
                end_line(OUT);
            put_title("Device", entry, device.driver);
            if (!report_is_partial(report))
                render_summary(report, &device);
        }
    }
    JS_EACH (platform, report_platforms(report)) {
        if (js_count(platform_devices(platform)))
            continue;
        if (shown++)
            end_line(OUT);
        put_title("Platform", platform, platform_driver(report, platform));
        put_line(
            OUT, DIM, "  No devices; %s",
            string_or(property_text(platform, "CL_PLATFORM_VERSION"), "its version is unknown"));
    }
}

void render_overview(const struct report *report)
{
    render_summaries(report);
    end_line(OUT);
    put_block(OUT, "",
              "clprobe info      every property\n"
              "clprobe doctor    why a device is missing or broken\n"
              "clprobe --help    building files, listing kernels, and the rest\n");
}

void render_info(const struct report *report)
{
    /* All summaries come first, so that one screen answers the common questions. */
    render_summaries(report);
    end_line(OUT);
    render_loader(&report->host.loader);
    JS_EACH (platform, report_platforms(report)) {
        if (platform_index)
            end_line(OUT);
        put_title("Platform", platform, platform_driver(report, platform));
        render_groups(platform);
        if (!js_count(platform_devices(platform)))
            put_line(OUT, DIM, "  No devices");
        JS_EACH (device, platform_devices(platform)) {
            end_line(OUT);
            put_line(OUT, BOLD, "Device %s in detail", id_of(device));
            render_groups(device);
        }
    }
}

static void add_named_rows(struct table *table, const js *owner)
{
    for (size_t i = 0; i < query_count; i++) {
        AUTO(text_free) struct text value = {0};
        uint64_t number = 0;
        if (!describe_answer(&value, owner, &queries[i]))
            continue;
        if (queries[i].unit == UNIT_BYTES &&
            js_as_uint(property(owner, queries[i].name), &number) && number >= 1024)
            text_format(&value, " (%llu)", (unsigned long long)number);
        table_add_row(table);
        table_set(table, 0, BOLD, "%s", id_of(owner));
        table_set(table, 1, PLAIN, "%s", queries[i].name);
        table_set(table, 2, PLAIN, "%s", value.data);
    }
}

void render_properties(const struct report *report)
{
    AUTO(table_free) struct table table = {.column_count = 3, .limits = {{3}}, .gap = 2};
    JS_EACH (platform, report_platforms(report)) {
        add_named_rows(&table, platform);
        JS_EACH (device, platform_devices(platform))
            add_named_rows(&table, device);
    }
    table_put(&table);
}

static void render_format_table(const js *formats)
{
    static const char *const kinds[][2] = {
        {"1d", "1D"}, {"1d_buffer", "buffer"}, {"1d_array", "1D[]"},
        {"2d", "2D"}, {"2d_array", "2D[]"},    {"3d", "3D"},
    };
    AUTO(table_free)
    struct table table = {.column_count = 2 + COUNT_OF(kinds),
                          .limits = {{10}, {17}, {7}, {7}, {7}, {7}, {7}},
                          .indent = 2,
                          .gap = 1};
    table_add_row(&table);
    table_set(&table, 0, CYAN, "Order");
    table_set(&table, 1, CYAN, "Type");
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        table_set(&table, 2 + k, CYAN, "%s", kinds[k][1]);
    JS_EACH (format, formats) {
        const char *order = js_text_or(format, "channel_order", "?");
        const char *type = js_text_or(format, "channel_type", "?");
        table_add_row(&table);
        table_set(&table, 0, PLAIN, "%s", order + (starts_with(order, "CL_") ? 3 : 0));
        table_set(&table, 1, PLAIN, "%s", type + (starts_with(type, "CL_") ? 3 : 0));
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            const js *uses = js_get(js_get(format, "access"), kinds[k][0]);
            table_set(&table, 2 + k, PLAIN, "%s%s%s%s", js_has_string(uses, "read") ? "r" : "",
                      js_has_string(uses, "write") ? "w" : "",
                      js_has_string(uses, "read_write") ? "+" : "", js_count(uses) ? "" : "-");
        }
    }
    table_put(&table);
    put_line(OUT, DIM, "  r: read_only  w: write_only  +: read_write  []: array");
}

void render_image_formats(const struct report *report)
{
    const struct devices devices = report_devices(report);
    for (size_t i = 0; i < devices.count; i++) {
        const js *entry = devices.items[i].entry;
        if (i)
            end_line(OUT);
        put_title("Device", entry, devices.items[i].driver);
        if (js_count(js_get(entry, "image_formats")))
            render_format_table(js_get(entry, "image_formats"));
        else if (js_get(entry, "image_formats"))
            put_line(OUT, PLAIN, "  No image formats");
        else
            put_line(OUT, YELLOW, "  Image formats are not known: %s",
                     string_or(query_error(entry, "clGetSupportedImageFormats"),
                               "the report was saved without --image-formats"));
    }
    free(devices.items);
}

void put_results(const char *command, const struct codec *codec, const void *results)
{
    struct report *report = report_new(command);
    codec_encode_into(report->json, codec, results);
    put_report(report, true);
    report_free(report);
}
