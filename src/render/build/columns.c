#include "render/build/columns.h"

#include "render/terminal/terminal.h"

enum { LONG_PLATFORM_NAME = 16 };

/* The word before the driver's version, as "PoCL" in "OpenCL 3.0 PoCL 7.1 Linux"; or NULL. */
static char *short_platform_name(const js *platform, const char *version)
{
    struct list words = {0};
    char *name = NULL;
    list_split(&words, property_text(platform, "CL_PLATFORM_VERSION"), " ");
    for (size_t i = 3; !name && i < words.count; i++)
        if (equal(words.items[i], version))
            name = xstrdup(words.items[i - 1]);
    list_free(&words);
    return name;
}

static char *driver_of(const struct device *device)
{
    const char *platform = name_of(device->platform);
    const char *version = property_text(device->entry, "CL_DRIVER_VERSION");
    if (!version || !*version || starts_with(version, platform))
        return xstrdup(version && *version ? version : platform);
    char *brief = strlen(platform) > LONG_PLATFORM_NAME
                      ? short_platform_name(device->platform, version)
                      : NULL;
    char *driver = xformat("%s %s", brief ? brief : platform, version);
    free(brief);
    return driver;
}

static struct column label_column(const struct report *report, const js *build)
{
    struct column column = {.id = build_device(build)};
    const js *target = js_find(js_get(report->json, "targets"), "id", column.id);
    if (target) {
        const char *version = js_text_or(target, "version", "");
        column.kind = "target";
        column.name =
            xformat("%s%s%s", js_text_or(target, "compiler", "?"), *version ? " " : "", version);
        column.needs_driver = !js_flag(target, "exact");
        column.driver = xstrdup(column.needs_driver ? "only the language was checked" : "exact");
    } else {
        const struct device device = report_device(report, column.id);
        column.kind = "device";
        column.name = xstrdup(name_of(device.entry));
        column.driver = driver_of(&device);
    }
    struct text twins = {0};
    js_join(&twins, js_get(build, "identical_devices"), ", ");
    if (js_count(js_get(build, "identical_devices")))
        column.twins = xformat("(and identical %s)", twins.data);
    text_free(&twins);
    return column;
}

/* True if only the file that registers its driver tells the column from another. */
static bool compare_with_others(const struct report *report, const struct columns *columns,
                                struct column *column)
{
    const struct device mine = report_device(report, column->id);
    bool has_double = false;
    for (size_t i = 0; mine.entry && i < columns->count; i++) {
        const struct column *other = &columns->items[i];
        const struct device theirs = report_device(report, other->id);
        if (!theirs.entry || theirs.platform == mine.platform)
            continue;
        const bool same_name = equal(other->name, column->name);
        column->needs_driver |=
            same_name || equal(name_of(theirs.platform), name_of(mine.platform));
        has_double |=
            same_name && theirs.driver != mine.driver && equal(other->driver, column->driver);
    }
    return has_double;
}

static void tell_apart(const struct report *report, const struct columns *columns)
{
    bool *has_double = xcalloc(columns->count, sizeof *has_double);
    for (size_t i = 0; i < columns->count; i++)
        has_double[i] = compare_with_others(report, columns, &columns->items[i]);
    for (size_t i = 0; i < columns->count; i++) {
        struct column *column = &columns->items[i];
        if (has_double[i]) {
            char *driver = xformat("%s (%s)", column->driver,
                                   driver_label(report_device(report, column->id).driver));
            free(column->driver);
            column->driver = driver;
        }
    }
    free(has_double);
}

struct columns columns_of(const struct report *report)
{
    const js *builds = js_get(report->json, "builds");
    struct columns columns = {.positions = devices_of_builds(builds, 0, js_count(builds))};
    JS_EACH (build, builds)
        if (column_position(&columns, build) == columns.count)
            *APPEND(columns.items, columns.count) = label_column(report, build);
    tell_apart(report, &columns);
    return columns;
}

size_t column_position(const struct columns *columns, const js *build)
{
    return (size_t)js_uint_or(columns->positions, build_device(build), 0);
}

/* Emacs would take a line that starts with the bare id for an error's line and column. */
void put_column_id(const struct columns *columns, const struct column *column)
{
    size_t widest = 0;
    for (size_t i = 0; i < columns->count; i++)
        if (text_width(columns->items[i].id) <= terminal_width(OUT) / 3)
            widest = size_max(widest, text_width(columns->items[i].id));
    put(OUT, BOLD, "%s ", column->kind);
    const size_t start = current_column(OUT);
    put_folded(OUT, BOLD, start, column->id);
    pad_to(OUT, start + widest, 0);
}

void columns_free(struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++) {
        free(columns->items[i].name);
        free(columns->items[i].driver);
        free(columns->items[i].twins);
    }
    free(columns->items);
    js_free(columns->positions);
}
