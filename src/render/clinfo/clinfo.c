#include "render/clinfo/clinfo.h"

#include "clinfo/human.h"
#include "model/device.h"
#include "render/terminal/terminal.h"

enum { LABEL_WIDTH = CLINFO_VALUE_COLUMN - 4 };

static const char *loader_value(const struct loader *loader, const struct clinfo_loader_row *row)
{
    return *(char *const *)((const char *)loader + row->member);
}

/* What every part of the output is made from. */
struct printer {
    const struct report *report;
    const struct null_answers *null_platform;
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
    return js_has(owner_properties(owner), key_for(name)) ||
           (query_has_failed(owner, key_for(name)) && (!view->all || view->all_errors));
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
    const char *error = query_error(owner, key_for(name));
    if (error)
        text_format(text, "<get %s : error %s>", name, error);
    return error != NULL;
}

static void put_raw(const struct printer *printer, const char *prefix, const js *owner,
                    const char *name)
{
    if (!is_shown(printer, owner, name))
        return;
    AUTO(text_free) struct text value = {0};
    if (!describe_error(&value, owner, name))
        clinfo_raw_value(&value, name, owner, property(owner, key_for(name)));
    put_pair(prefix, name, text_view(&value));
}

static void put_row(const struct printer *printer, const js *owner, const struct human_row *row)
{
    struct human_cell cell = {row, owner, property(owner, key_for(row->name))};
    AUTO(list_free) struct list names = {0};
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

/* A platform without cl_khr_icd, such as Apple's, goes by its number. */
static char *suffix_of(const js *platform)
{
    const char *suffix = property_text(platform, "CL_PLATFORM_ICD_SUFFIX_KHR");
    return suffix ? xstrdup(suffix) : xformat("P%s", id_of(platform));
}

/* "[POCL/0]", padded to the widest; nothing in the human form. */
static char *prefix_for(const struct printer *printer, const js *platform, const js *device)
{
    AUTO_FREE char *suffix = suffix_of(platform);
    AUTO_FREE char *tag = xformat("[%s/%s]", suffix, device ? strchr(id_of(device), ':') + 1 : "*");
    char *prefix =
        printer->view->raw ? xformat("%-*s", (int)printer->prefix_width, tag) : xstrdup("");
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
            wants_platform(printer, platform_index) ? platform_devices(platform) : NULL;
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
    const size_t own = js_count(platform_devices(js_at(printer->platforms, index)));
    const size_t other = js_count(platform_devices(js_at(printer->platforms, 2 * index)));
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
                  js_count(platform_devices(platform)));
    free(prefix);
    JS_EACH (device, platform_devices(platform)) {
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

static void put_loader_note(const struct printer *printer, const struct loader *loader)
{
    const unsigned own = version_in(loader->opencl_version);
    unsigned newest = 0;
    JS_EACH (platform, printer->platforms)
        newest =
            (unsigned)size_max(newest, version_in(property_text(platform, "CL_PLATFORM_VERSION")));
    if (!own || newest <= own)
        return;
    AUTO_FREE char *note =
        xformat("\tNOTE:\tyour OpenCL library only supports OpenCL %u.%u,\n"
                "\t\tbut some installed platforms support OpenCL %u.%u.\n"
                "\t\tPrograms using %u.%u features may crash\n"
                "\t\tor behave unexpectedly\n",
                own / 100, own % 100, newest / 100, newest % 100, newest / 100, newest % 100);
    put_block(OUT, "", note);
}

static void put_loader(const struct printer *printer, bool framed)
{
    const struct clinfo_view *view = printer->view;
    const struct loader *loader = &printer->report->host.loader;
    if (!loader->name || (!framed && !view->filter))
        return;
    if (!view->raw) {
        end_line(OUT);
        put_line(OUT, PLAIN, "ICD loader properties");
    }
    EACH (row, clinfo_loader_rows, CLINFO_LOADER_ROWS)
        if (!view->filter || contains(row->name, view->filter))
            put_pair(view->raw ? "[OCLICD/*] " : "", view->raw ? row->name : row->label,
                     string_or(loader_value(loader, row), ""));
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
        const char *error = query_error(owner, key_for(*names));
        js_set(object, *names,
               error ? js_format("<error: %s>", error)
                     : clinfo_json_value(*names, owner, property(owner, key_for(*names))));
    }
    return object;
}

static void put_document(const struct printer *printer)
{
    const struct loader *loader = &printer->report->host.loader;
    AUTO_JS js *document = js_object();
    js *devices = NULL;
    js *platforms = js_set(document, "platforms", js_array());
    JS_EACH (platform, printer->platforms) {
        if (!wants_platform(printer, platform_index))
            continue;
        js_push(platforms, json_properties(printer, platform, clinfo_platform_order));
        devices = devices ? devices : js_set(document, "devices", js_array());
        js *online = js_set(js_push(devices, js_object()), "online", js_array());
        JS_EACH (device, platform_devices(platform))
            if (wants_device(printer, device_index))
                js_push(online, json_properties(printer, device, clinfo_device_order));
    }
    js *fields = loader->name ? js_set(document, "icd_loader", js_object()) : NULL;
    EACH (row, clinfo_loader_rows, fields ? CLINFO_LOADER_ROWS : 0)
        if (!printer->view->filter || contains(row->name, printer->view->filter))
            js_set_text(fields, row->name, loader_value(loader, row));
    put_json(document, true);
}

void render_clinfo(const struct report *report, const struct null_answers *null_platform,
                   const struct clinfo_view *view)
{
    struct printer printer = {report, null_platform, view, js_array(), 0};
    size_t most_devices = 0;
    JS_EACH (platform, report_platforms(report)) {
        if (!driver_is_visible(platform_driver(report, platform)))
            continue;
        if (wants_platform(&printer, js_count(printer.platforms))) {
            AUTO_FREE char *suffix = suffix_of(platform);
            printer.prefix_width =
                size_max(printer.prefix_width, strlen(suffix) + strlen("[/*]  "));
            most_devices = size_max(most_devices, js_count(platform_devices(platform)));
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
