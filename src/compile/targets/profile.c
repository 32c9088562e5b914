#include "compile/targets/profile.h"

#include "compile/targets/clang_setup.h"
#include "model/device.h"
#include "model/load.h"
#include "opencl/dialects.h"
#include "os/file.h"

#define PACKAGES "install clang (Debian and Fedora: clang), or name it in CLPROBE_CLANG"

static struct report *load_profiles(void)
{
    struct text content = {0};
    struct text error = {0};
    text_add(&content, profiles_json, profiles_json_length);
    struct report *report = report_parse(&content, &error);
    if (!report)
        die("the built-in profiles are damaged: %s", text_view(&error));
    text_free(&content);
    return report;
}

size_t report_path_length(const char *name)
{
    const char *end = name + strlen(name);
    for (int part = 0; part < 2 && !path_exists(name); part++) {
        const char *digits = end;
        while (end > name && is_digit(end[-1]))
            end--;
        if (end == digits || end == name || *--end != ':')
            return strlen(name);
    }
    return (size_t)(end - name);
}

static bool names_report(const char *name)
{
    char *path = xstrndup(name, report_path_length(name));
    const bool is_file = ends_with(path, ".json") || strchr(path, '/') || is_regular_file(path);
    free(path);
    return is_file;
}

static bool is_profile(const char *name)
{
    struct report *profiles = load_profiles();
    const bool found = report_device(profiles, name).entry != NULL;
    report_free(profiles);
    return found;
}

static bool claims(const char *name)
{
    return is_profile(name) || names_report(name);
}

/* What all targets of one run share. NULL, with the reason, if clang does not work. */
static js *find_clang(const struct targets *targets, struct probe *probe, bool with_processors,
                      struct team **team, struct text *error)
{
    for (size_t i = 0; i < targets->count; i++) {
        js *known = js_get(targets->items[i].address, "clang");
        if (known)
            *team = targets->items[i].team;
        if (known && (!with_processors || js_has(known, "processors")))
            return js_share(known);
    }
    js *order = js_object();
    js_set_text(order, "op", "clang-describe");
    js_set(order, "processors", js_bool(with_processors));
    if (!*team)
        *team = offline_team(probe, "clang");
    js *clang = offline_ask(probe, *team, order, error);
    if (!clang)
        text_put(error, "; " PACKAGES);
    return clang;
}

static enum exit_status add_device(struct targets *targets, struct probe *probe, const char *id,
                                   const struct device *model, struct text *error)
{
    if (!device_language_is_known(model->entry)) {
        fail(error,
             "the report does not say which OpenCL C device %s takes; save a whole one with "
             "'clprobe info --json'",
             id_of(model->entry));
        return STATUS_USAGE;
    }
    struct team *team = NULL;
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    js *clang = find_clang(targets, probe, dialect && dialect->processors, &team, error);
    if (!clang)
        return STATUS_NO_DEVICE;
    const struct target_facts facts = {
        id,      name_of(model->entry),    "clang", js_text(clang, "version"), false,
        "clang", driver_icd(model->driver)};
    struct target *target = targets_add(targets, &facts);
    if (target) {
        js_merge(js_get(target->device.entry, "properties"), js_get(model->entry, "properties"));
        js_merge(js_get(target->device.platform, "properties"),
                 js_get(model->platform, "properties"));
        target->abilities.lacks_assembly =
            "clang checks only the language, and generates no code for the device";
        target->team = team;
        clang_set_up(target->address, clang, model);
    }
    js_free(clang);
    return STATUS_OK;
}

static enum exit_status add_profiles(struct targets *targets, struct probe *probe, const char *name,
                                     struct text *error)
{
    struct report *report = load_profiles();
    const struct devices devices = report_devices(report);
    enum exit_status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < devices.count; i++)
        if (!name || equal(name, id_of(devices.items[i].entry)))
            status =
                add_device(targets, probe, id_of(devices.items[i].entry), &devices.items[i], error);
    free(devices.items);
    report_free(report);
    return status;
}

static enum exit_status refuse_device(const struct devices *devices, const char *wanted,
                                      struct text *error)
{
    fail(error, "the report has no device%s%s", *wanted ? " " : "", wanted);
    for (size_t i = 0; i < devices->count; i++)
        text_format(error, "%s%s (%s)", i ? ", " : "; it has ", id_of(devices->items[i].entry),
                    name_of(devices->items[i].entry));
    return STATUS_USAGE;
}

static enum exit_status add_saved(struct targets *targets, struct probe *probe, const char *name,
                                  struct text *error)
{
    char *path = xstrndup(name, report_path_length(name));
    const char *wanted = name + strlen(path) + (name[strlen(path)] != '\0');
    struct report *report = report_load(path, error);
    const struct devices devices = report ? report_devices(report) : (struct devices){0};
    enum exit_status status = report ? STATUS_OK : STATUS_USAGE;
    size_t found = 0;
    for (size_t i = 0; status == STATUS_OK && i < devices.count; i++) {
        if (*wanted && !equal(wanted, id_of(devices.items[i].entry)))
            continue;
        char *id = xformat("%s:%s", path, id_of(devices.items[i].entry));
        status = add_device(targets, probe, id, &devices.items[i], error);
        found++;
        free(id);
    }
    if (report && !found)
        status = refuse_device(&devices, wanted, error);
    free(devices.items);
    report_free(report);
    free(path);
    return status;
}

static enum exit_status add(struct targets *targets, struct probe *probe, const char *name,
                            struct text *error)
{
    return !name || is_profile(name) ? add_profiles(targets, probe, name, error)
                                     : add_saved(targets, probe, name, error);
}

const struct family profile_family = {"clang, which checks only the language",
                                      "a name below, REPORT.json or REPORT.json:P:D", claims, add};
