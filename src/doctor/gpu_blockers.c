#include "doctor/gpu_blockers.h"

#include "doctor/facts.h"
#include "doctor/linux/host_environment.h"
#include "doctor/linux/rocm.h"

static size_t count_nodes(const struct report *report, const char *pattern)
{
    size_t count = 0;
    JS_EACH (node, host_fact(report, "nodes"))
        count += wildcard_matches(pattern, js_text_or(node, "path", ""));
    return count;
}

bool has_node(const struct report *report, const char *pattern)
{
    return count_nodes(report, pattern) > 0;
}

/* Under WSL, the GPU may be any vendor's. */
static bool is_vendors_driver(const char *library, const struct gpu_family *family)
{
    const struct known_driver *known = known_driver_of(library);
    if (!known)
        return false;
    return known->package == family->package ||
           (family->package == PACKAGE_INTEL && starts_with(known->stem, "libigdrcl")) ||
           (family->vendor_id == VENDOR_MICROSOFT && known->package == PACKAGE_AMD);
}

static bool can_serve(const char *library, const struct gpu_family *family)
{
    const struct known_driver *known = known_driver_of(library);
    return is_vendors_driver(library, family) ||
           (known && known->package == PACKAGE_MESA && family->rusticl_name);
}

static bool works(const js *driver)
{
    return !is_fault(driver) && !js_is(driver, "status", "load_failed");
}

static bool has_working(const struct report *report, const struct gpu_family *family,
                        bool (*fits)(const char *library, const struct gpu_family *family))
{
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (works(driver) && fits(js_text(driver, "library"), family))
            return true;
    return false;
}

static const char *first_library(const struct report *report, const struct gpu_family *family,
                                 bool (*fits)(const char *library, const struct gpu_family *family))
{
    JS_EACH (driver, js_get(report->json, "drivers"))
        if (fits(js_text(driver, "library"), family))
            return js_text(driver, "library");
    JS_EACH (ignored, host_fact(report, "ignored_icds"))
        if (fits(js_text(ignored, "library"), family))
            return js_text(ignored, "library");
    JS_EACH (library, host_fact(report, "driver_libraries"))
        if (fits(js_text(library, "path"), family))
            return js_text(library, "path");
    return NULL;
}

const char *unusable_driver(const struct report *report, const struct gpu_family *family)
{
    if (has_working(report, family, is_vendors_driver))
        return NULL;
    const char *vendors = first_library(report, family, is_vendors_driver);
    if (vendors || has_working(report, family, can_serve))
        return vendors;
    return first_library(report, family, can_serve);
}

/* Whether a list such as "0,2" numbers more GPUs than are devices, and so is not the cause. */
static bool lets_missing_gpu_through(const struct report *report, const struct gpu_family *family,
                                     const char *value)
{
    struct list items = {0};
    list_split(&items, value, ", ");
    size_t gpus = 0;
    size_t named = 0;
    JS_EACH (gpu, host_fact(report, "gpus")) {
        if (family_of(report, gpu) != family)
            continue;
        char *number = xformat("%zu", gpus++);
        named += list_has(&items, number);
        free(number);
    }
    list_free(&items);
    /* A driver numbers only the GPUs that it sees, so "1" alone may well hide the only one. */
    const size_t matched = count_matched(report, family, NULL);
    return named == gpus || (matched && named > matched && !in_container(report));
}

const char *hiding_variable(const struct report *report, const struct gpu_family *family)
{
    static const struct {
        uint64_t vendor_id;
        const char *name;
    } variables[] = {{VENDOR_NVIDIA, "CUDA_VISIBLE_DEVICES"},
                     {VENDOR_AMD, "ROCR_VISIBLE_DEVICES"},
                     {VENDOR_AMD, "GPU_DEVICE_ORDINAL"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (variables[i].vendor_id == family->vendor_id &&
            host_variable(report, variables[i].name) &&
            !lets_missing_gpu_through(report, family, host_variable(report, variables[i].name)))
            return variables[i].name;
    return NULL;
}

bool is_rusticl(const struct report *report, const js *platform)
{
    return js_is(platform, "name", "rusticl") && !is_fault(platform_driver(report, platform));
}

/* RUSTICL_ENABLE is a list of NAME or NAME:INDEX. */
static bool rusticl_enables(const struct report *report, const struct gpu_family *family,
                            bool by_index)
{
    struct list items = {0};
    list_split(&items, host_variable(report, "RUSTICL_ENABLE"), ",");
    bool named = false;
    for (size_t i = 0; family->rusticl_name && i < items.count; i++)
        named |= starts_with(items.items[i], family->rusticl_name) &&
                 items.items[i][strlen(family->rusticl_name)] == (by_index ? ':' : '\0');
    list_free(&items);
    return named;
}

static bool has_rusticl_for(const struct report *report, const struct gpu_family *family)
{
    JS_EACH (platform, js_get(report->json, "platforms"))
        if (family->rusticl_name && is_rusticl(report, platform))
            return true;
    return false;
}

static const char *node_pattern(const js *gpu, const struct gpu_family *family)
{
    if (family->vendor_id == VENDOR_NVIDIA)
        return "/dev/nvidia*";
    return family->vendor_id == VENDOR_MICROSOFT
               ? "/dev/dxg"
               : js_text_or(gpu, "render_node", "/dev/dri/renderD*");
}

static bool needs_kfd(const struct report *report, const struct gpu_family *family)
{
    return family->vendor_id == VENDOR_AMD && has_working(report, family, is_vendors_driver);
}

static bool needs_node(const struct report *report, const js *gpu, const char *path)
{
    const struct gpu_family *family = family_of(report, gpu);
    return wildcard_matches(node_pattern(gpu, family), path) ||
           (equal(path, "/dev/kfd") && needs_kfd(report, family));
}

static bool is_forbidden(const struct report *report, const js *gpu)
{
    JS_EACH (node, host_fact(report, "nodes"))
        if (!js_flag(node, "accessible") && needs_node(report, gpu, js_text_or(node, "path", "")))
            return true;
    return false;
}

static bool is_passed(const struct report *report, const js *gpu, const struct gpu_family *family)
{
    if (!in_container(report) && !in_sandbox(report))
        return true;
    /* Which of NVIDIA's nodes is whose is not known, but there is one for each GPU. */
    if (family->vendor_id == VENDOR_NVIDIA)
        return count_nodes(report, "/dev/nvidia[0-9]*") > count_matched(report, family, NULL);
    if (family->vendor_id == VENDOR_MICROSOFT && has_working(report, family, is_vendors_driver) &&
        !js_as_bool(host_fact(report, "wsl_libraries")))
        return false;
    return has_node(report, node_pattern(gpu, family)) &&
           (has_node(report, "/dev/kfd") || !needs_kfd(report, family));
}

/* A further function in the slot of a device, such as a virtual one, is no further GPU. */
static bool shares_slot_with_device(const struct report *report, const js *gpu)
{
    const char *address = js_text_or(gpu, "address", "");
    JS_EACH (other, host_fact(report, "gpus"))
        if (js_text(other, "matched_by") &&
            !strncmp(js_text_or(other, "address", ""), address, strcspn(address, ".") + 1))
            return true;
    return false;
}

/* Whoever gives out only some of a vendor's GPUs means to. */
static bool is_left_out(const struct report *report, const js *gpu, const struct gpu_family *family)
{
    return count_matched(report, family, NULL) &&
           (!is_passed(report, gpu, family) || js_is(gpu, "kernel_driver", "vfio-pci") ||
            hiding_variable(report, family) || rusticl_enables(report, family, true) ||
            shares_slot_with_device(report, gpu));
}

static bool lacks_kernel_driver(const js *gpu, const struct gpu_family *family)
{
    return family->vendor_id != VENDOR_MICROSOFT &&
           (!js_text(gpu, "kernel_driver") ||
            has_word("vfio-pci nouveau", js_text(gpu, "kernel_driver")));
}

static bool lacks_uvm(const struct report *report, const struct gpu_family *family)
{
    return family->vendor_id == VENDOR_NVIDIA && !count_matched(report, family, NULL) &&
           host_fact(report, "kernel_modules") && !has_node(report, "/dev/nvidia-uvm");
}

static bool awaits_pre_vega_switch(const struct report *report, const js *gpu)
{
    const js *is_read = js_get(host_fact(report, "needs"), "pre_vega_switch");
    const char *value = host_variable(report, PRE_VEGA_SWITCH);
    return is_pre_vega(gpu) && (!is_read || js_as_bool(is_read)) &&
           !(equal(value, "1") || equal(value, "true"));
}

enum gpu_blocker blocker_of(const struct report *report, const js *gpu)
{
    const struct gpu_family *family = family_of(report, gpu);
    if (!gpu_is_unserved(report, gpu) || is_left_out(report, gpu, family))
        return BLOCKER_NONE;
    if (!is_passed(report, gpu, family))
        return BLOCKER_NOT_PASSED;
    if (lacks_kernel_driver(gpu, family))
        return BLOCKER_KERNEL_DRIVER;
    if (is_forbidden(report, gpu))
        return BLOCKER_PERMISSION;
    if (unusable_driver(report, family))
        return BLOCKER_DRIVER_UNUSABLE;
    const bool has_vendors = has_working(report, family, is_vendors_driver);
    if (has_vendors && hiding_variable(report, family))
        return BLOCKER_VARIABLE;
    if (has_vendors && lacks_uvm(report, family))
        return BLOCKER_UVM;
    if (has_vendors && awaits_pre_vega_switch(report, gpu))
        return BLOCKER_PRE_VEGA;
    const bool has_rusticl = has_rusticl_for(report, family);
    if (has_rusticl && !rusticl_enables(report, family, false))
        return BLOCKER_RUSTICL;
    /* A driver that is not known by its name shows by the family's other devices. */
    return has_rusticl || has_working(report, family, can_serve) ||
                   count_matched(report, family, NULL)
               ? BLOCKER_UNKNOWN
               : BLOCKER_NO_DRIVER;
}

const js *gpu_with_blocker(const struct report *report, enum gpu_blocker blocker)
{
    JS_EACH (gpu, host_fact(report, "gpus"))
        if (blocker_of(report, gpu) == blocker)
            return gpu;
    return NULL;
}

bool any_gpu_is_missing(const struct report *report)
{
    JS_EACH (gpu, host_fact(report, "gpus"))
        if (blocker_of(report, gpu) != BLOCKER_NONE)
            return true;
    return false;
}

static const char *library_of(const struct report *report, const js *finding)
{
    const char *subject = js_text_or(finding, "subject", "");
    if (js_has(finding, "driver"))
        return js_text(
            js_at(js_get(report->json, "drivers"), (size_t)js_uint_or(finding, "driver", 0)),
            "library");
    return js_text_or(js_find(host_fact(report, "ignored_icds"), "path", subject), "library",
                      subject);
}

bool is_blocker(const struct report *report, const js *cause, const js *gpu_finding)
{
    const js *gpu =
        js_find(host_fact(report, "gpus"), "address", js_text_or(gpu_finding, "subject", ""));
    switch (blocker_of(report, gpu)) {
    case BLOCKER_PERMISSION:
        return js_is(cause, "code", "device-permission") &&
               needs_node(report, gpu, js_text_or(cause, "subject", ""));
    case BLOCKER_DRIVER_UNUSABLE:
        return !js_is(cause, "code", "rusticl-disabled") &&
               known_driver_of(library_of(report, cause)) ==
                   known_driver_of(unusable_driver(report, family_of(report, gpu)));
    case BLOCKER_UVM:
        return js_is(cause, "code", "module-missing");
    case BLOCKER_RUSTICL:
        return js_is(cause, "code", "rusticl-disabled");
    case BLOCKER_NO_DRIVER:
        return has_word("sandboxed vendor-library-unused", js_text_or(cause, "code", "?"));
    default:
        return false;
    }
}
