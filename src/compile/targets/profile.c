/* The targets that are clang, held to what a profile or a saved report says of a device. */
#include "compile/targets/internal.h"
#include "device/saved.h"
#include "model/device.h"
#include "model/report.h"
#include "opencl/dialects.h"
#include "os/file.h"

#define PACKAGES                                            \
    "install clang (" BY_SYSTEM("Debian and Fedora: clang", \
                                "winget: LLVM.LLVM") "), or name it in CLPROBE_CLANG"

struct report *load_profiles(void)
{
    AUTO(text_free) struct text content = {0};
    struct text error = {0};
    text_add(&content, profiles_json, profiles_json_length);
    struct report *report = report_parse(&content, &error);
    if (!report)
        die("the built-in profiles are damaged: %s", text_view(&error));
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
    AUTO_FREE char *path = xstrndup(name, report_path_length(name));
    return ends_with(path, ".json") || path_has_directory(path) || is_regular_file(path);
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

/* Asks clang for the facts that the search lacks. False, with the reason, if clang fails. */
static bool find_clang(struct target_search *search, bool with_processors, struct text *error)
{
    struct clang_facts *clang = &search->clang;
    if (!search->clang_team)
        search->clang_team = offline_team(search->probe, "clang");
    if (!clang->path &&
        !offline_ask(search->probe, search->clang_team, order_encode("clang-describe", NULL, NULL),
                     &clang_facts_codec, clang, error))
        return false;
    if (!with_processors || clang->processors.count)
        return true;
    js *order = order_encode("clang-processors", &clang_facts_codec, clang);
    codec_release(&clang_facts_codec, clang);
    return offline_ask(search->probe, search->clang_team, order, &clang_facts_codec, clang, error);
}

/* NULL if the report has all that decides how clang is set up for the device. */
static const char *missing_fact(const struct report *report, const struct device *model)
{
    static const char *const names[] = {"CL_DEVICE_EXTENSIONS", "CL_DEVICE_IMAGE_SUPPORT",
                                        "CL_DEVICE_ADDRESS_BITS", "CL_DEVICE_PROFILE",
                                        "CL_DEVICE_TYPE"};
    if (report_is_from_clinfo(report)) {
        EACH (name, names, COUNT_OF(names))
            if (!property(model->entry, *name))
                return *name;
        if (!property(model->platform, "CL_PLATFORM_NAME"))
            return "the platform";
    }
    return device_language_is_known(model->entry) ? NULL : "the versions and features of OpenCL C";
}

static enum exit_status add_device(struct target_search *search, const struct report *report,
                                   const char *id, const struct device *model, struct text *error)
{
    const char *missing = missing_fact(report, model);
    if (missing) {
        fail(error, "the report does not give %s of device %s; ask for %s", missing,
             id_of(model->entry),
             report_is_from_clinfo(report) ? "the whole output of clinfo 3.0 or later"
                                           : "a whole one from 'clprobe report'");
        return STATUS_USAGE;
    }
    const struct dialect *dialect = dialect_of(name_of(model->platform));
    if (!find_clang(search, dialect && dialect->processors, error)) {
        text_put(error, "; " PACKAGES);
        return STATUS_NO_DEVICE;
    }
    const struct target_facts facts = {id,
                                       name_of(model->entry),
                                       "clang",
                                       search->clang.version,
                                       .platform = "clang",
                                       .icd = driver_icd(model->driver)};
    struct target *target = targets_add(search->targets, search->clang_team, &facts);
    if (target) {
        js_merge(owner_properties(target->device.entry), owner_properties(model->entry));
        js_merge(owner_properties(target->device.platform), owner_properties(model->platform));
        target->abilities.lacks_assembly =
            "clang checks only the language, and generates no code for the device";
        target->address = clang_address(&search->clang, model);
    }
    return STATUS_OK;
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

/* Adds the device with the wanted id, or all for "". The targets' ids start with `lead`. */
static enum exit_status add_devices(struct target_search *search, const struct report *report,
                                    const char *lead, const char *wanted, struct text *error)
{
    const struct devices devices = report_devices(report);
    enum exit_status status = STATUS_OK;
    if (*wanted ? !report_device(report, wanted).entry : !devices.count)
        status = refuse_device(&devices, wanted, error);
    EACH (device, devices.items, devices.count) {
        AUTO_FREE char *id = xformat("%s%s", lead, id_of(device->entry));
        if (status == STATUS_OK && (!*wanted || equal(wanted, id_of(device->entry))))
            status = add_device(search, report, id, device, error);
    }
    free(devices.items);
    return status;
}

static enum exit_status add(struct target_search *search, const char *name, struct text *error)
{
    const bool is_saved = name && !is_profile(name);
    AUTO_FREE char *path = is_saved ? xstrndup(name, report_path_length(name)) : NULL;
    AUTO_FREE char *lead = is_saved ? xformat("%s:", path) : xstrdup("");
    const char *wanted = name && starts_with(name, lead) ? name + strlen(lead) : "";
    struct report *report = is_saved ? report_load(path, error) : load_profiles();
    const enum exit_status status =
        report ? add_devices(search, report, lead, wanted, error) : STATUS_USAGE;
    report_free(report);
    return status;
}

const struct target_family profile_targets = {"clang, which checks only the language",
                                              "a name below, REPORT or REPORT:P:D", claims, add};
