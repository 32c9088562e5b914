#include "doctor/fixes.h"

#include "base/shell.h"
#include "doctor/gpus.h"
#include "doctor/windows/windows.h"
#include "os/file.h"

void advise(struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *sentence = xvformat(format, arguments);
    va_end(arguments);
    AUTO_FREE char *before = finding->advice;
    finding->advice = before ? xformat("%s %s", before, sentence) : xstrdup(sentence);
}

void advise_on_timeout(struct finding *finding, const struct verdict *verdict)
{
    if (verdict->outcome == OUTCOME_TIMED_OUT)
        advise(finding, "If it is only slow, raise --timeout.");
}

const char *sudo(const struct report *report)
{
    return report->host.is_superuser || runs_in(report, HOST_TERMUX) ? "" : "sudo ";
}

static const char *application_name(const struct report *report)
{
    const char *name = string_or(report->host.application, "");
    /* The name goes into a command, and no real name needs quotes. */
    bool plain = is_identifier_char(*name);
    for (const char *at = name; *at; at++)
        plain &= is_identifier_char(*at) || *at == '.' || *at == '-';
    return plain ? name : "APPLICATION";
}

void fix_with(struct finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *command = xvformat(format, arguments);
    va_end(arguments);
    set_string(&finding->fix, survives_display(command) ? command : NULL);
}

static void put_word(struct text *text, const char *word)
{
    AUTO_FREE char *quoted = shell_pasteable(word);
    text_format(text, " %s", quoted);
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

/* Takes over the command. Where it cannot work, the verb and the path say what has to happen. */
static void finish(const struct report *report, struct finding *finding, struct text *command,
                   const char *verb, const char *path)
{
    if (system_is_changeable(report))
        fix_with(finding, "%s", command->data);
    else
        advise(finding, "%s %s %s.", verb, path, where_changes_go(report));
    text_free(command);
}

void fix_command(const struct report *report, struct finding *finding, const char *command,
                 const char *first, const char *second)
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
    AUTO_FREE char *start = xformat("%s.disabled", icd);
    AUTO_FREE char *disabled = unused_path(start, "");
    put_command(text, report, "mv -n", icd, disabled);
}

void fix_drop_paths(const struct report *report, struct finding *finding, const char *variable,
                    const struct list *dropped)
{
    AUTO(list_free) struct list named = {0};
    AUTO(list_free) struct list kept = {0};
    path_list_split(&named, host_variable(report, variable));
    EACH (path, named.items, named.count)
        if (!list_has(dropped, *path))
            list_add(&kept, *path);
    AUTO_FREE char *value = path_list_join(&kept);
    if (kept.count)
        fix_export(report, finding, variable, value);
    else
        fix_unset(finding, variable);
}

void fix_set_aside(const struct report *report, struct finding *finding, const char *path)
{
    struct text text = {0};
    put_setting_aside(&text, report, path);
    finish(report, finding, &text, "Leave out", path);
}

void fix_disable(const struct report *report, struct finding *finding, const struct driver *driver)
{
    char *library = driver->library;
    if (ON_WINDOWS && driver->source != DRIVER_FROM_FILENAMES)
        windows_fix_disable(report, finding, driver);
    else if (driver->icd)
        fix_set_aside(report, finding, driver->icd);
    else if (!driver_is_icd(driver))
        advise(finding, "Update or reinstall the driver.");
    else if (driver->source == DRIVER_FROM_VENDORS)
        fix_unset(finding, "OCL_ICD_VENDORS");
    else
        fix_drop_paths(report, finding, "OCL_ICD_FILENAMES", &(struct list){&library, 1});
}

void fix_rewrite_icd(const struct report *report, struct finding *finding, const char *path,
                     const char *library)
{
    struct text text = {0};
    put_setting_aside(&text, report, path);
    put_new_icd(&text, report, path, library);
    finish(report, finding, &text, "Correct", path);
}

void fix_rename_icd(const struct report *report, struct finding *finding, const char *path)
{
    const char *base = path_base(path);
    const int stem = (int)strcspn(base, ".");
    AUTO_FREE char *start =
        xformat("%.*s%s", (int)(base - path) + stem, path, stem ? "" : "driver");
    AUTO_FREE char *renamed = unused_path(start, ".icd");
    fix_command(report, finding, "mv -n", path, renamed);
}

static void fix_vendors_variable(const struct report *report, struct finding *finding,
                                 const char *value)
{
    if (has_visible_device(report))
        advise(finding, "This hides the drivers that programs get now.");
    fix_export(report, finding, "OCL_ICD_VENDORS", value);
}

void fix_use_directory(const struct report *report, struct finding *finding, const char *icd)
{
    AUTO_FREE char *directory = path_directory(icd);
    advise(finding, "Point the loader at that directory.");
    fix_vendors_variable(report, finding, directory);
}

static void fix_name_library(const struct report *report, struct finding *finding,
                             const char *library)
{
    advise(finding, "No .icd file can be added here, so name the library in a variable.");
    AUTO(list_free) struct list named = {0};
    path_list_split(&named, host_variable(report, "OCL_ICD_FILENAMES"));
    /* ocl-icd ignores that list, and so does the loader that misses a library which is in it. */
    if (report->host.loader.family == LOADER_OCL_ICD || list_has(&named, library)) {
        fix_vendors_variable(report, finding, library);
        return;
    }
    list_add(&named, library);
    AUTO_FREE char *value = path_list_join(&named);
    fix_export(report, finding, "OCL_ICD_FILENAMES", value);
}

void fix_register(const struct report *report, struct finding *finding, const char *library)
{
    if (!system_is_changeable(report)) {
        fix_name_library(report, finding, library);
        return;
    }
    const struct known_driver *known = known_driver_of(library);
    const char *in_use = report->host.vendor_directory;
    const char *directory = string_or(in_use, report->host.default_vendor_directory);
    AUTO_FREE char *start = path_join(directory, known ? known->icd : "driver");
    AUTO_FREE char *path = unused_path(start, ".icd");
    struct text text = {0};
    put_command(&text, report, "mkdir -p", directory, NULL);
    put_new_icd(&text, report, path, library);
    /* While the variable names one driver, the loader reads no directory. */
    if (!in_use && host_variable(report, "OCL_ICD_VENDORS"))
        text_put(&text, " && unset OCL_ICD_VENDORS");
    finish(report, finding, &text, "Add", path);
}

void fix_unset(struct finding *finding, const char *variable)
{
    fix_with(finding, BY_SYSTEM("unset %s", "Remove-Item Env:%s"), variable);
}

void fix_set_variable(struct finding *finding, const char *variable, const char *value)
{
    AUTO_FREE char *quoted = shell_pasteable(value);
    /* PowerShell would take a bare word there for a command. */
    const char *quote = ON_WINDOWS && equal(quoted, value) ? "'" : "";
    fix_with(finding, BY_SYSTEM("export %s=%s%s%s", "$env:%s = %s%s%s"), variable, quote, quoted,
             quote);
}

void fix_export(const struct report *report, struct finding *finding, const char *variable,
                const char *value)
{
    AUTO_FREE char *quoted = shell_pasteable(value);
    fix_set_variable(finding, variable, value);
    if (runs_in(report, HOST_FLATPAK))
        advise(finding, "To keep that, run 'flatpak override --user --env=%s=%s %s' on the host.",
               variable, quoted, application_name(report));
}

void fix_pass_gpu(const struct report *report, struct finding *finding, uint64_t vendor_id)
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
