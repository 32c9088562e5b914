/* Device nodes that are closed to the user, and drivers without hardware. */
#include "doctor/rules/rules.h"

#include "base/shell.h"
#include "doctor/facts.h"
#include "doctor/fixes.h"
#include "doctor/gpu_blockers.h"
#include "doctor/linux/host_environment.h"

#include <inttypes.h>

static void fix_group(const struct report *report, js *added, const js *node)
{
    const uint64_t id = js_uint_or(node, "group_id", 0);
    if (runs_in(report, HOST_PODMAN)) {
        advise(added, "Join the node's group on the host, and start the container with "
                      "--group-add keep-groups.");
    } else if (runs_in(report, HOST_KUBERNETES)) {
        advise(added, "Add %" PRIu64 " to the pod's supplementalGroups.", id);
    } else if (runs_in(report, HOST_DOCKER)) {
        advise(added, "Start the container with --group-add %" PRIu64 ".", id);
    } else if (in_container(report) || in_sandbox(report)) {
        advise(added, "Join the node's group on the host, then log in again.");
    } else if (runs_in(report, HOST_NIXOS)) {
        advise(added, "Add %s to this user's extraGroups in configuration.nix, then log in again.",
               js_text(node, "group"));
    } else {
        char *group = shell_pasteable(js_text(node, "group"));
        advise(added, "Join the node's group, then log in again.");
        fix_with(added, "%susermod -aG %s \"$(id -un)\"", sudo(report), group);
        free(group);
    }
}

static void fix_permission(const struct report *report, js *added, const js *node)
{
    const char *mode = js_text_or(node, "mode", "0000");
    const bool group_may = strlen(mode) == 4 && mode[2] >= '6';
    const bool enclosed = in_container(report) || in_sandbox(report);
    /* Joining root's group would grant far more than the device. */
    const bool may_join = enclosed || (js_text(node, "group") && !js_is(node, "group", "root"));
    if (runs_in(report, HOST_TERMUX)) {
        advise(added, "Android decides which applications may open it.");
    } else if (group_may && may_join) {
        fix_group(report, added, node);
    } else if (enclosed) {
        advise(added, "On the host, give this user the right to read and write the node.");
    } else {
        char *path = shell_pasteable(js_text_or(node, "path", ""));
        fix_with(added, "%ssetfacl -m \"u:$(id -un):rw\" -- %s", sudo(report), path);
        free(path);
    }
}

static void rule_permissions(struct report *report)
{
    JS_EACH (node, host_fact(report, "nodes")) {
        if (js_flag(node, "accessible"))
            continue;
        const char *path = js_text_or(node, "path", "");
        js *added =
            finding(report, "device-permission", has_gpu_device(report) ? "warning" : "error", path,
                    "this user may not open %s, so drivers cannot reach that GPU", path);
        js_set(added, "evidence",
               js_format("mode %s, group %s (%" PRIu64 ")", js_text_or(node, "mode", "?"),
                         js_text_or(node, "group", "unnamed"), js_uint_or(node, "group_id", 0)));
        fix_permission(report, added, node);
    }
}

static bool enables_nothing(const char *value)
{
    return !value || !*value || is_digit(*value) || has_word("true yes on all", value);
}

/* What RUSTICL_ENABLE should be: all that it enables now, and the GPUs that wait for it. */
static char *rusticl_value(const struct report *report)
{
    const char *enabled = host_variable(report, "RUSTICL_ENABLE");
    struct list names = {0};
    list_split(&names, enables_nothing(enabled) ? NULL : enabled, ",");
    JS_EACH (gpu, host_fact(report, "gpus"))
        if (blocker_of(report, gpu) == BLOCKER_RUSTICL)
            list_add_once(&names, family_of(report, gpu)->rusticl_name);
    if (!names.count)
        list_add(&names, "llvmpipe");
    char *value = list_join(&names, ",");
    list_free(&names);
    return value;
}

/* False if RUSTICL_ENABLE is not what holds the platform back. */
static bool rule_rusticl(struct report *report, const js *platform)
{
    const char *enabled = host_variable(report, "RUSTICL_ENABLE");
    const js *gpu = gpu_with_blocker(report, BLOCKER_RUSTICL);
    if (!gpu && (js_count(js_get(platform, "devices")) || !enables_nothing(enabled)))
        return false;
    const bool matters = gpu || (!count_devices(report, true) && !any_gpu_is_missing(report));
    js *added = driver_finding(report, (size_t)js_uint_or(platform, "driver", 0),
                               "rusticl-disabled", matters ? "warning" : "note",
                               "rusticl offers no %s%sdevice until RUSTICL_ENABLE names %s",
                               gpu ? family_of(report, gpu)->name : "", gpu ? " " : "",
                               gpu ? family_of(report, gpu)->rusticl_name : "a Mesa driver");
    js_set(added, "evidence",
           enabled ? js_format("RUSTICL_ENABLE=%s", enabled)
                   : js_string("RUSTICL_ENABLE is not set"));
    char *value = rusticl_value(report);
    fix_export(report, added, "RUSTICL_ENABLE", value);
    free(value);
    return true;
}

static void rule_platform(struct report *report, const js *platform)
{
    const size_t driver = (size_t)js_uint_or(platform, "driver", 0);
    const char *error = js_text(js_get(platform, "errors"), "clGetDeviceIDs");
    if (is_rusticl(report, platform) && !error && rule_rusticl(report, platform))
        return;
    if (js_count(js_get(platform, "devices")))
        return;
    const bool restricted = host_variable(report, "POCL_DEVICES") &&
                            js_is(platform, "name", "Portable Computing Language");
    js *added =
        driver_finding(report, driver, "no-devices", error || restricted ? "warning" : "note",
                       error ? "platform %s (%s) fails to list its devices"
                             : "platform %s (%s) finds no hardware of its own here",
                       id_of(platform), name_of(platform));
    js_set(added, "evidence",
           js_format("clGetDeviceIDs: %s", error ? error : "CL_DEVICE_NOT_FOUND"));
    if (restricted)
        fix_with(added, "unset POCL_DEVICES");
    else
        advise(added, "There is nothing to do, unless this machine has hardware for it.");
}

void rules_for_hardware(struct report *report)
{
    rule_permissions(report);
    JS_EACH (platform, js_get(report->json, "platforms"))
        if (!is_fault(platform_driver(report, platform)))
            rule_platform(report, platform);
    JS_EACH (driver, js_get(report->json, "drivers")) {
        if (!js_is(driver, "status", "no_platforms"))
            continue;
        js *added =
            driver_finding(report, driver_index, "no-platforms", "note",
                           "%s loads but offers no platform, as a driver does without its hardware",
                           driver_label(driver));
        js_set(added, "evidence",
               js_format("clGetPlatformIDs: %s", js_text_or(driver, "detail", "no platforms")));
        advise(added, "There is nothing to do, unless this machine has hardware for it.");
    }
    if (count_devices(report, true) ||
        js_find(js_get(report->json, "findings"), "severity", "error"))
        return;
    js *added = finding(
        report, "no-devices", "error", "this machine",
        "drivers are registered, but none of them finds a device, so programs get %s",
        js_count(js_get(report->json, "platforms")) ? "error -1 (CL_DEVICE_NOT_FOUND)"
                                                    : "error -1001 (CL_PLATFORM_NOT_FOUND_KHR)");
    js_set(added, "evidence",
           js_format("%zu driver%s, 0 devices", js_count(js_get(report->json, "drivers")),
                     plural(js_count(js_get(report->json, "drivers")))));
    fix_install(report, added, PACKAGE_POCL, false);
}
