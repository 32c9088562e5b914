#include "doctor/fixes.h"

#include "base/shell.h"
#include "doctor/facts.h"
#include "doctor/gpus.h"
#include "doctor/linux/host_environment.h"
#include "os/file.h"

const char *sudo(const struct report *report)
{
    return js_as_bool(host_fact(report, "superuser")) || runs_in(report, HOST_TERMUX) ? ""
                                                                                      : "sudo ";
}

static const char *application_name(const struct report *report)
{
    const char *name = js_text_or(js_get(report->json, "host"), "application", "");
    /* It goes into a command, and no real name needs quotes. */
    bool plain = is_identifier_char(*name);
    for (const char *at = name; *at; at++)
        plain &= is_identifier_char(*at) || *at == '.' || *at == '-';
    return plain ? name : "APPLICATION";
}

void fix_with(js *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *command = xvformat(format, arguments);
    va_end(arguments);
    js_set_text(finding, "fix", survives_display(command) ? command : NULL);
    free(command);
}

static void put_word(struct text *text, const char *word)
{
    char *quoted = shell_pasteable(word);
    text_format(text, " %s", quoted);
    free(quoted);
}

static void put_command(struct text *text, const struct report *report, const char *command,
                        const char *first, const char *second)
{
    text_separate(text, " && ");
    text_format(text, "%s%s --", sudo(report), command);
    put_word(text, first);
    if (second)
        put_word(text, second);
}

/* With set -C the shell refuses a file that exists, even one made after the doctor looked. */
static void put_new_icd(struct text *text, const struct report *report, const char *path,
                        const char *library)
{
    put_command(text, report, "sh -c 'set -C; printf \"%s\\n\" \"$1\" >\"$2\"'", library, path);
}

/* Where the command cannot work, the verb and the path say what has to happen. */
static void finish(const struct report *report, js *finding, struct text *command, const char *verb,
                   const char *path)
{
    if (system_is_changeable(report))
        fix_with(finding, "%s", command->data);
    else
        advise(finding, "%s %s %s.", verb, path, where_changes_go(report));
    text_free(command);
}

void fix_command(const struct report *report, js *finding, const char *command, const char *first,
                 const char *second)
{
    struct text text = {0};
    put_command(&text, report, command, first, second);
    finish(report, finding, &text, "Correct", first);
}

static char *unused_path(const char *start, const char *end)
{
    char *path = xformat("%s%s", start, end);
    for (unsigned number = 2; path_exists(path); number++) {
        free(path);
        path = xformat("%s%u%s", start, number, end);
    }
    return path;
}

static void put_setting_aside(struct text *text, const struct report *report, const char *icd)
{
    char *start = xformat("%s.disabled", icd);
    char *disabled = unused_path(start, "");
    put_command(text, report, "mv -n", icd, disabled);
    free(disabled);
    free(start);
}

void advise_on_timeout(js *finding, const js *entry)
{
    if (js_is(entry, "status", "timed_out"))
        advise(finding, "If it is only slow, raise --timeout.");
}

/* The variable's other drivers stay. */
static void fix_drop_filename(const struct report *report, js *finding, const char *library)
{
    struct list named = {0};
    struct text kept = {0};
    list_split(&named, host_variable(report, "OCL_ICD_FILENAMES"), ":");
    for (size_t i = 0; i < named.count; i++) {
        if (equal(named.items[i], library))
            continue;
        text_separate(&kept, ":");
        text_put(&kept, named.items[i]);
    }
    if (kept.length)
        fix_export(report, finding, "OCL_ICD_FILENAMES", kept.data);
    else
        fix_with(finding, "unset OCL_ICD_FILENAMES");
    text_free(&kept);
    list_free(&named);
}

void fix_disable(const struct report *report, js *finding, const js *driver)
{
    struct text text = {0};
    if (js_text(driver, "icd")) {
        put_setting_aside(&text, report, js_text(driver, "icd"));
        finish(report, finding, &text, "Leave out", js_text(driver, "icd"));
    } else if (js_is(driver, "source", "loader")) {
        advise(finding, "Update or reinstall the driver.");
    } else if (js_is(driver, "source", "OCL_ICD_VENDORS")) {
        fix_with(finding, "unset OCL_ICD_VENDORS");
    } else {
        fix_drop_filename(report, finding, js_text(driver, "library"));
    }
}

void fix_rewrite_icd(const struct report *report, js *finding, const char *path,
                     const char *library)
{
    struct text text = {0};
    put_setting_aside(&text, report, path);
    put_new_icd(&text, report, path, library);
    finish(report, finding, &text, "Correct", path);
}

void fix_rename_icd(const struct report *report, js *finding, const char *path)
{
    const char *base = path_base(path);
    const int stem = (int)strcspn(base, ".");
    char *start = xformat("%.*s%s", (int)(base - path) + stem, path, stem ? "" : "driver");
    char *renamed = unused_path(start, ".icd");
    fix_command(report, finding, "mv -n", path, renamed);
    free(renamed);
    free(start);
}

static void fix_vendors_variable(const struct report *report, js *finding, const char *value)
{
    if (count_devices(report, true))
        advise(finding, "This hides the drivers that programs get now.");
    fix_export(report, finding, "OCL_ICD_VENDORS", value);
}

void fix_use_directory(const struct report *report, js *finding, const char *icd)
{
    char *directory = path_directory(icd);
    advise(finding, "Point the loader at that directory.");
    fix_vendors_variable(report, finding, directory);
    free(directory);
}

static void fix_name_library(const struct report *report, js *finding, const char *library)
{
    advise(finding, "No .icd file can be added here, so name the library in a variable.");
    if (js_is(host_fact(report, "loader"), "family", "ocl-icd") ||
        host_variable(report, "OCL_ICD_FILENAMES"))
        fix_vendors_variable(report, finding, library);
    else
        fix_export(report, finding, "OCL_ICD_FILENAMES", library);
}

void fix_register(const struct report *report, js *finding, const char *library)
{
    if (!system_is_changeable(report)) {
        fix_name_library(report, finding, library);
        return;
    }
    const js *host = js_get(report->json, "host");
    const struct known_driver *known = known_driver_of(library);
    const char *in_use = js_text(host, "vendor_directory");
    const char *directory =
        in_use ? in_use : js_text_or(host, "default_vendor_directory", "/etc/OpenCL/vendors");
    char *start = path_join(directory, known ? known->icd : "driver");
    char *path = unused_path(start, ".icd");
    struct text text = {0};
    put_command(&text, report, "mkdir -p", directory, NULL);
    put_new_icd(&text, report, path, library);
    /* While the variable names one driver, the loader reads no directory. */
    if (!in_use && host_variable(report, "OCL_ICD_VENDORS"))
        text_put(&text, " && unset OCL_ICD_VENDORS");
    finish(report, finding, &text, "Add", path);
    free(path);
    free(start);
}

void fix_export(const struct report *report, js *finding, const char *variable, const char *value)
{
    char *quoted = shell_pasteable(value);
    fix_with(finding, "export %s=%s", variable, quoted);
    if (runs_in(report, HOST_FLATPAK))
        advise(finding, "To keep that, run 'flatpak override --user --env=%s=%s %s' on the host.",
               variable, quoted, application_name(report));
    free(quoted);
}

void fix_pass_gpu(const struct report *report, js *finding, uint64_t vendor_id)
{
    const bool nvidia = vendor_id == VENDOR_NVIDIA;
    const bool amd = vendor_id == VENDOR_AMD;
    const bool wsl = vendor_id == VENDOR_MICROSOFT;
    if (runs_in(report, HOST_FLATPAK))
        advise(finding, "On the host, run 'flatpak override --user --device=%s %s'.",
               amd || wsl ? "all" : "dri", application_name(report));
    else if (runs_in(report, HOST_SNAP))
        advise(finding, "On the host, run 'snap connect %s:opengl'.", application_name(report));
    else if (runs_in(report, HOST_KUBERNETES))
        advise(finding, "Ask for the GPU in the pod's resource limits.");
    else if (runs_in(report, HOST_APPTAINER))
        advise(finding, "Start the container with %s.",
               nvidia ? "--nv"
               : amd  ? "--rocm"
               : wsl  ? "--bind /dev/dxg,/usr/lib/wsl"
                      : "--bind /dev/dri");
    else if (nvidia)
        advise(finding, "Start the container with %s.",
               runs_in(report, HOST_PODMAN)
                   ? "--device nvidia.com/gpu=all"
                   : "--gpus all, and with compute in NVIDIA_DRIVER_CAPABILITIES");
    else
        advise(finding, "Start the container with %s.",
               amd   ? "--device /dev/kfd --device /dev/dri"
               : wsl ? "--device /dev/dxg -v /usr/lib/wsl:/usr/lib/wsl"
                     : "--device /dev/dri");
}
