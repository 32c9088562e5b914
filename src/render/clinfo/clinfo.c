#include "render/clinfo/clinfo.h"

#include "model/device.h"
#include "render/clinfo/human.h"
#include "render/terminal/terminal.h"

enum { LABEL_WIDTH = CLINFO_VALUE_COLUMN - 4 };

static const char *const loader_fields[][3] = {
    {"name", "CL_ICDL_NAME", "ICD loader Name"},
    {"vendor", "CL_ICDL_VENDOR", "ICD loader Vendor"},
    {"version", "CL_ICDL_VERSION", "ICD loader Version"},
    {"opencl_version", "CL_ICDL_OCL_VERSION", "ICD loader Profile"},
};

struct printer {
    const struct report *report;
    const js *null_platform;
    const struct clinfo_view *view;
    /* The platforms that programs see. */
    js *platforms;
    size_t prefix_width;
};

static const char *key_for(const char *name)
{
    return equal(name, "CL_DEVICE_QUEUE_PROPERTIES") ? "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES" : name;
}

static bool is_shown(const struct printer *printer, const js *owner, const char *name)
{
    const struct clinfo_view *view = printer->view;
    if ((view->filter && !contains(name, view->filter)) ||
        (!view->all && clinfo_skips(printer->report, owner, name)))
        return false;
    return js_has(js_get(owner, "properties"), key_for(name)) ||
           (js_has(js_get(owner, "errors"), key_for(name)) && (!view->all || view->all_errors));
}

static void put_pair(const char *prefix, const char *label, const char *value)
{
    put_line(OUT, PLAIN, "%s  %-*s  %s", prefix, LABEL_WIDTH, label, value);
}

static void put_count(const char *prefix, const char *label, size_t count)
{
    put_line(OUT, PLAIN, "%s%-*s  %zu", prefix, LABEL_WIDTH + 2, label, count);
}

/* False if the property did not fail. */
static bool describe_error(struct text *text, const js *owner, const char *name)
{
    const char *error = js_text(js_get(owner, "errors"), key_for(name));
    if (error)
        text_format(text, "<get %s : error %s>", name, error);
    return error != NULL;
}

static void put_raw(const struct printer *printer, const char *prefix, const js *owner,
                    const char *name)
{
    if (!is_shown(printer, owner, name))
        return;
    struct text value = {0};
    if (!describe_error(&value, owner, name))
        clinfo_raw_value(&value, name, owner, property(owner, key_for(name)));
    put_pair(prefix, name, text_view(&value));
    text_free(&value);
}

static void put_row(const struct printer *printer, const js *owner, const struct human_row *row)
{
    struct human_cell cell = {row, owner, property(owner, key_for(row->name))};
    struct list names = {0};
    list_add(&names, row->name);
    list_split(&names, row->with, " ");
    bool shown = is_shown(printer, owner, row->name);
    bool failed = false;
    for (size_t i = 0; i < names.count && !failed; i++) {
        if (row->heading)
            shown |= is_shown(printer, owner, names.items[i]);
        else
            failed = describe_error(&cell.text, owner, names.items[i]);
    }
    if (shown && !failed && (row->write || !row->heading)) {
        (row->write ? row->write : human_plain)(&cell);
        if (!cell.text.length && !cell.below.count)
            text_put(&cell.text, "(n/a)");
    }
    if (shown && (*row->label || failed))
        put_pair("", row->label, text_view(&cell.text));
    for (size_t i = 0; i < cell.below.count; i++)
        put_line(OUT, PLAIN, "%s", cell.below.items[i]);
    list_free(&names);
    list_free(&cell.below);
    text_free(&cell.text);
}

static void put_properties(const struct printer *printer, const char *prefix, const js *owner,
                           const char *const *names, const struct human_row *rows)
{
    for (; printer->view->raw && *names; names++)
        put_raw(printer, prefix, owner, *names);
    for (; !printer->view->raw && rows->label; rows++)
        put_row(printer, owner, rows);
}

static const char *suffix_of(const js *platform)
{
    return js_text_or(js_get(platform, "properties"), "CL_PLATFORM_ICD_SUFFIX_KHR", "?");
}

/* "[POCL/0]", padded to the widest; nothing in the human form. */
static char *prefix_for(const struct printer *printer, const js *platform, const js *device)
{
    char *tag =
        xformat("[%s/%s]", suffix_of(platform), device ? strchr(id_of(device), ':') + 1 : "*");
    char *prefix =
        printer->view->raw ? xformat("%-*s", (int)printer->prefix_width, tag) : xstrdup("");
    free(tag);
    return prefix;
}

static bool wants_platform(const struct printer *printer, size_t index)
{
    return !printer->view->one_device || printer->view->platform == index;
}

static bool wants_device(const struct printer *printer, size_t index)
{
    return !printer->view->one_device || printer->view->device == index;
}

static void put_list(const struct printer *printer)
{
    const struct clinfo_view *view = printer->view;
    JS_EACH (platform, printer->platforms) {
        const js *devices =
            wants_platform(printer, platform_index) ? js_get(platform, "devices") : NULL;
        if (devices && (!view->filter || contains("CL_PLATFORM_NAME", view->filter)))
            put_line(OUT, PLAIN, view->raw ? "%zu: %s" : "Platform #%zu: %s", platform_index,
                     name_of(platform));
        JS_EACH (device, devices) {
            if (!wants_device(printer, device_index) ||
                (view->filter && !contains("CL_DEVICE_NAME", view->filter)))
                continue;
            if (view->raw)
                put_line(OUT, PLAIN, "%zu.%zu: %s", platform_index, device_index, name_of(device));
            else
                put_line(OUT, PLAIN, " %s-- Device #%zu: %s",
                         view->one_device || device_index + 1 == js_count(devices) ? "`" : "+",
                         device_index, name_of(device));
        }
    }
}

/* clinfo decides on an empty line after a platform's last device by another platform's count. */
static bool ends_with_two_empty_lines(const struct printer *printer, size_t index)
{
    const size_t own = js_count(js_get(js_at(printer->platforms, index), "devices"));
    const size_t other = js_count(js_get(js_at(printer->platforms, 2 * index), "devices"));
    return own && (!other || other > own);
}

static void put_devices(const struct printer *printer, size_t index, bool framed)
{
    const js *platform = js_at(printer->platforms, index);
    char *prefix = prefix_for(printer, platform, NULL);
    if (!printer->view->raw)
        put_row(printer, platform, &clinfo_platform_rows[0]);
    else if (!printer->view->filter)
        put_raw(printer, prefix, platform, "CL_PLATFORM_NAME");
    if (framed)
        put_count(prefix, printer->view->raw ? "#DEVICES" : "Number of devices",
                  js_count(js_get(platform, "devices")));
    free(prefix);
    JS_EACH (device, js_get(platform, "devices")) {
        if (!wants_device(printer, device_index))
            continue;
        if (framed && device_index)
            end_line(OUT);
        prefix = prefix_for(printer, platform, device);
        put_properties(printer, prefix, device, clinfo_device_order, clinfo_device_rows);
        free(prefix);
    }
    if (framed && ends_with_two_empty_lines(printer, index))
        end_line(OUT);
    if (framed)
        end_line(OUT);
}

static void put_loader_note(const struct printer *printer, const js *loader)
{
    const unsigned own = version_in(js_text(loader, "opencl_version"));
    unsigned newest = 0;
    JS_EACH (platform, printer->platforms)
        newest =
            (unsigned)size_max(newest, version_in(property_text(platform, "CL_PLATFORM_VERSION")));
    if (!own || newest <= own)
        return;
    char *note =
        xformat("\tNOTE:\tyour OpenCL library only supports OpenCL %u.%u,\n"
                "\t\tbut some installed platforms support OpenCL %u.%u.\n"
                "\t\tPrograms using %u.%u features may crash\n"
                "\t\tor behave unexpectedly\n",
                own / 100, own % 100, newest / 100, newest % 100, newest / 100, newest % 100);
    put_block(OUT, "", note);
    free(note);
}

static void put_loader(const struct printer *printer, bool framed)
{
    const struct clinfo_view *view = printer->view;
    const js *loader = js_get(js_get(printer->report->json, "host"), "loader");
    if (!js_text(loader, "name") || (!framed && !view->filter))
        return;
    if (!view->raw) {
        end_line(OUT);
        put_line(OUT, PLAIN, "ICD loader properties");
    }
    for (size_t i = 0; i < COUNT_OF(loader_fields); i++)
        if (!view->filter || contains(loader_fields[i][1], view->filter))
            put_pair(view->raw ? "[OCLICD/*] " : "", loader_fields[i][view->raw ? 1 : 2],
                     js_text_or(loader, loader_fields[i][0], ""));
    if (!view->raw)
        put_loader_note(printer, loader);
}

static void put_text(const struct printer *printer)
{
    const struct clinfo_view *view = printer->view;
    /* Counts and empty lines frame only the whole report. */
    const bool framed = !view->filter && !view->one_device;
    if (framed)
        put_count("", view->raw ? "#PLATFORMS" : "Number of platforms",
                  js_count(printer->platforms));
    JS_EACH (platform, framed || view->filter ? printer->platforms : NULL) {
        if (wants_platform(printer, platform_index))
            put_properties(printer, "", platform, clinfo_platform_order, clinfo_platform_rows);
        if (framed)
            end_line(OUT);
    }
    for (size_t i = 0; i < js_count(printer->platforms); i++)
        if (wants_platform(printer, i))
            put_devices(printer, i, framed);
    if (printer->null_platform && js_count(printer->platforms))
        clinfo_put_null_platform(printer->null_platform, js_count(printer->platforms));
    put_loader(printer, framed);
}

static js *json_properties(const struct printer *printer, const js *owner, const char *const *names)
{
    js *object = js_object();
    for (; *names; names++) {
        if (!is_shown(printer, owner, *names))
            continue;
        const char *error = js_text(js_get(owner, "errors"), key_for(*names));
        js_set(object, *names,
               error ? js_format("<error: %s>", error)
                     : clinfo_json_value(*names, owner, property(owner, key_for(*names))));
    }
    return object;
}

static void put_document(const struct printer *printer)
{
    const js *loader = js_get(js_get(printer->report->json, "host"), "loader");
    js *document = js_object();
    js *platforms = js_set(document, "platforms", js_array());
    JS_EACH (platform, printer->platforms) {
        if (!wants_platform(printer, platform_index))
            continue;
        js_push(platforms, json_properties(printer, platform, clinfo_platform_order));
        js *online = js_set(report_add(document, "devices", js_object()), "online", js_array());
        JS_EACH (device, js_get(platform, "devices"))
            if (wants_device(printer, device_index))
                js_push(online, json_properties(printer, device, clinfo_device_order));
    }
    js *fields = js_text(loader, "name") ? js_set(document, "icd_loader", js_object()) : NULL;
    for (size_t i = 0; fields && i < COUNT_OF(loader_fields); i++)
        if (!printer->view->filter || contains(loader_fields[i][1], printer->view->filter))
            js_set_text(fields, loader_fields[i][1], js_text(loader, loader_fields[i][0]));
    put_json(document, true);
    js_free(document);
}

void render_clinfo(const struct report *report, const js *null_platform,
                   const struct clinfo_view *view)
{
    struct printer printer = {report, null_platform, view, js_array(), 0};
    size_t most_devices = 0;
    JS_EACH (platform, js_get(report->json, "platforms")) {
        if (!js_flag(platform_driver(report, platform), "visible"))
            continue;
        if (wants_platform(&printer, js_count(printer.platforms))) {
            printer.prefix_width =
                size_max(printer.prefix_width, strlen(suffix_of(platform)) + strlen("[/*]  "));
            most_devices = size_max(most_devices, js_count(js_get(platform, "devices")));
        }
        js_push(printer.platforms, js_share(platform));
    }
    for (; most_devices >= 10; most_devices /= 10)
        printer.prefix_width++;
    if (view->json)
        put_document(&printer);
    else if (view->list)
        put_list(&printer);
    else
        put_text(&printer);
    js_free(printer.platforms);
}
