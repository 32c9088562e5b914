/* Device nodes that are closed to the user, and drivers without hardware. */
#include "doctor/rules/rules.h"

#include "base/shell.h"

#include <inttypes.h>

static void fix_group(const struct report *report, struct finding *added,
                      const struct device_node *node)
{
    const uint64_t id = node->group_id;
    if (runs_in(report, HOST_PODMAN)) {
        advise(added, "Join the node's group on the host, and start the container with "
                      "--group-add keep-groups.");
    } else if (runs_in(report, HOST_KUBERNETES)) {
        advise(added, "Add %" PRIu64 " to the pod's supplementalGroups.", id);
    } else if (runs_in(report, HOST_DOCKER)) {
        advise(added, "Start the container with --group-add %" PRIu64 ".", id);
    } else if (is_enclosed(report)) {
        advise(added, "Join the node's group on the host, then log in again.");
    } else if (runs_in(report, HOST_NIXOS)) {
        advise(added, "Add %s to this user's extraGroups in configuration.nix, then log in again.",
               node->group);
    } else {
        AUTO_FREE char *group = shell_pasteable(node->group);
        advise(added, "Join the node's group, then log in again.");
        fix_with(added, "%susermod -aG %s \"$(id -un)\"", sudo(report), group);
    }
}

static void fix_permission(const struct report *report, struct finding *added,
                           const struct device_node *node)
{
    const bool group_may = strlen(node->mode) == 4 && node->mode[2] >= '6';
    const bool enclosed = is_enclosed(report);
    /* Joining root's group would grant far more than the device. */
    const bool may_join = enclosed || (node->group && !equal(node->group, "root"));
    if (runs_in(report, HOST_TERMUX)) {
        advise(added, "Android decides which applications may open it.");
    } else if (group_may && may_join) {
        fix_group(report, added, node);
    } else if (enclosed) {
        advise(added, "On the host, give this user the right to read and write the node.");
    } else {
        AUTO_FREE char *path = shell_pasteable(node->path);
        fix_with(added, "%ssetfacl -m \"u:$(id -un):rw\" -- %s", sudo(report), path);
    }
}

static void rule_permissions(struct report *report)
{
    EACH (node, report->host.nodes, report->host.node_count) {
        if (node->accessible)
            continue;
        const char *path = node->path;
        struct finding *added =
            finding_add(report, CODE_DEVICE_PERMISSION,
                        has_gpu_device(report) ? SEVERITY_WARNING : SEVERITY_ERROR, path,
                        "this user may not open %s, so drivers cannot reach that GPU", path);
        added->evidence = xformat("mode %s, group %s (%" PRIu64 ")", node->mode,
                                  string_or(node->group, "unnamed"), node->group_id);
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
    AUTO(list_free) struct list names = {0};
    list_split(&names, enables_nothing(enabled) ? NULL : enabled, ",");
    EACH (gpu, report->host.gpus, report->host.gpu_count)
        if (blocker_of(report, gpu) == BLOCKER_RUSTICL)
            list_add_once(&names, family_of(report, gpu)->rusticl_name);
    if (!names.count)
        list_add(&names, "llvmpipe");
    return list_join(&names, ",");
}

/* False if RUSTICL_ENABLE is not what holds the platform back. */
static bool rule_rusticl(struct report *report, js *platform)
{
    const char *enabled = host_variable(report, "RUSTICL_ENABLE");
    const struct gpu *gpu = gpu_with_blocker(report, BLOCKER_RUSTICL);
    if (!gpu && (js_count(platform_devices(platform)) || !enables_nothing(enabled)))
        return false;
    const bool matters = gpu || (!has_visible_device(report) && !any_gpu_is_missing(report));
    struct finding *added =
        driver_finding(report, platform_driver(report, platform), CODE_RUSTICL_DISABLED,
                       matters ? SEVERITY_WARNING : SEVERITY_NOTE,
                       "rusticl offers no %s%sdevice until RUSTICL_ENABLE names %s",
                       gpu ? family_of(report, gpu)->name : "", gpu ? " " : "",
                       gpu ? family_of(report, gpu)->rusticl_name : "a Mesa driver");
    added->evidence =
        enabled ? xformat("RUSTICL_ENABLE=%s", enabled) : xstrdup("RUSTICL_ENABLE is not set");
    AUTO_FREE char *value = rusticl_value(report);
    fix_export(report, added, "RUSTICL_ENABLE", value);
    return true;
}

static void rule_platform(struct report *report, js *platform)
{
    const char *error = query_error(platform, "clGetDeviceIDs");
    if (is_rusticl(report, platform) && !error && rule_rusticl(report, platform))
        return;
    if (js_count(platform_devices(platform)))
        return;
    const struct quirk_row *limit = platform_quirk(platform, QUIRK_VARIABLE_LIMITS_DEVICES);
    const bool restricted = limit && host_variable(report, limit->variable);
    struct finding *added =
        driver_finding(report, platform_driver(report, platform), CODE_NO_DEVICES,
                       error || restricted ? SEVERITY_WARNING : SEVERITY_NOTE,
                       error ? "platform %s (%s) fails to list its devices"
                             : "platform %s (%s) finds no hardware of its own here",
                       id_of(platform), name_of(platform));
    added->evidence = xformat("clGetDeviceIDs: %s", string_or(error, "CL_DEVICE_NOT_FOUND"));
    if (restricted)
        fix_unset(added, limit->variable);
    else
        advise(added, "There is nothing to do, unless this machine has hardware for it.");
}

static void rule_no_platforms(struct report *report, const struct driver *driver)
{
    struct finding *added =
        driver_finding(report, driver, CODE_NO_PLATFORMS, SEVERITY_NOTE,
                       "%s loads but offers no platform, as a driver does without its hardware",
                       driver_label(driver));
    added->evidence =
        xformat("clGetPlatformIDs: %s", string_or(driver->verdict.detail, "no platforms"));
    advise(added, "There is nothing to do, unless this machine has hardware for it.");
}

static void rule_no_devices(struct report *report)
{
    struct finding *added =
        finding_add(report, CODE_NO_DEVICES, SEVERITY_ERROR, "this machine",
                    "drivers are registered, but none of them finds a device, so programs get %s",
                    js_count(report_platforms(report)) ? "error -1 (CL_DEVICE_NOT_FOUND)"
                                                       : "error -1001 (CL_PLATFORM_NOT_FOUND_KHR)");
    added->evidence =
        xformat("%zu driver%s, 0 devices", report->drivers.count, plural(report->drivers.count));
    fix_install(report, added, PACKAGE_POCL, false);
}

void rules_for_hardware(struct report *report)
{
    rule_permissions(report);
    JS_EACH (platform, report_platforms(report))
        if (!driver_has_faulted(platform_driver(report, platform)))
            rule_platform(report, platform);
    EACH_DRIVER (driver, report)
        if (driver_outcome(driver) == OUTCOME_NO_PLATFORMS)
            rule_no_platforms(report, driver);
    if (!has_visible_device(report) && !count_findings(report, SEVERITY_ERROR))
        rule_no_devices(report);
}
