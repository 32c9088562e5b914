/* What stands between a GPU and its being an OpenCL device. */
#include "doctor/gpus.h"

#include "doctor/linux/inventory.h"

/* Whether the library is a driver of some kind for the family's GPUs. */
typedef bool library_test(const char *library, const struct gpu_family *family);

static size_t count_nodes(const struct report *report, const char *pattern)
{
    size_t count = 0;
    EACH (node, report->host.nodes, report->host.node_count)
        count += wildcard_matches(pattern, node->path);
    return count;
}

bool has_node(const struct report *report, const char *pattern)
{
    return count_nodes(report, pattern) > 0;
}

/* Under WSL, the GPU may be any vendor's. */
static bool is_vendors_driver(const char *library, const struct gpu_family *family)
{
    return library_package(library) == family->package ||
           (family->package == PACKAGE_INTEL && library_has(library, TRAIT_SERVES_OLD_INTEL)) ||
           (family->vendor_id == VENDOR_MICROSOFT && library_package(library) == PACKAGE_AMD);
}

static bool can_serve(const char *library, const struct gpu_family *family)
{
    return is_vendors_driver(library, family) ||
           (library_package(library) == PACKAGE_MESA && family->rusticl_name);
}

static bool has_working(const struct report *report, const struct gpu_family *family,
                        library_test *fits)
{
    EACH_DRIVER (driver, report)
        if (driver_is_sound(driver) && fits(driver->library, family))
            return true;
    return false;
}

static const char *first_library(const struct report *report, const struct gpu_family *family,
                                 library_test *fits)
{
    EACH_DRIVER (driver, report)
        if (fits(driver->library, family))
            return driver->library;
    EACH (ignored, report->host.ignored_icds, report->host.ignored_count)
        if (fits(ignored->library, family))
            return ignored->library;
    EACH (library, report->host.libraries, report->host.library_count)
        if (fits(library->path, family))
            return library->path;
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
    AUTO(list_free) struct list items = {0};
    list_split(&items, value, ", ");
    size_t gpus = 0;
    size_t named = 0;
    EACH (gpu, report->host.gpus, report->host.gpu_count) {
        if (family_of(report, gpu) != family)
            continue;
        AUTO_FREE char *number = xformat("%zu", gpus++);
        named += list_has(&items, number);
    }
    /* A driver numbers only the GPUs that it sees, so "1" alone may well hide the only one. */
    const size_t matched = count_matched(report, family);
    return named == gpus || (matched && named > matched && !report->host.is_container);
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

bool is_rusticl(const struct report *report, js *platform)
{
    return platform_quirk(platform, QUIRK_DEVICES_ARE_OPT_IN) &&
           !driver_has_faulted(platform_driver(report, platform));
}

/* RUSTICL_ENABLE is a list of NAME or NAME:INDEX. */
static bool rusticl_enables(const struct report *report, const struct gpu_family *family,
                            bool by_index)
{
    AUTO(list_free) struct list items = {0};
    list_split(&items, host_variable(report, "RUSTICL_ENABLE"), ",");
    bool named = false;
    for (size_t i = 0; family->rusticl_name && i < items.count; i++)
        named |= starts_with(items.items[i], family->rusticl_name) &&
                 items.items[i][strlen(family->rusticl_name)] == (by_index ? ':' : '\0');
    return named;
}

static bool has_rusticl_for(const struct report *report, const struct gpu_family *family)
{
    JS_EACH (platform, report_platforms(report))
        if (family->rusticl_name && is_rusticl(report, platform))
            return true;
    return false;
}

static const char *node_pattern(const struct gpu *gpu, const struct gpu_family *family)
{
    if (family->vendor_id == VENDOR_NVIDIA)
        return "/dev/nvidia*";
    return family->vendor_id == VENDOR_MICROSOFT ? "/dev/dxg"
                                                 : string_or(gpu->render_node, "/dev/dri/renderD*");
}

static bool needs_kfd(const struct report *report, const struct gpu_family *family)
{
    return family->vendor_id == VENDOR_AMD && has_working(report, family, is_vendors_driver);
}

static bool needs_node(const struct report *report, const struct gpu *gpu, const char *path)
{
    const struct gpu_family *family = family_of(report, gpu);
    return wildcard_matches(node_pattern(gpu, family), path) ||
           (equal(path, "/dev/kfd") && needs_kfd(report, family));
}

static bool is_forbidden(const struct report *report, const struct gpu *gpu)
{
    EACH (node, report->host.nodes, report->host.node_count)
        if (!node->accessible && needs_node(report, gpu, node->path))
            return true;
    return false;
}

static bool is_passed(const struct report *report, const struct gpu *gpu,
                      const struct gpu_family *family)
{
    if (!is_enclosed(report))
        return true;
    /* Which of NVIDIA's nodes is whose is not known, but there is one for each GPU. */
    if (family->vendor_id == VENDOR_NVIDIA)
        return count_nodes(report, "/dev/nvidia[0-9]*") > count_matched(report, family);
    if (family->vendor_id == VENDOR_MICROSOFT && has_working(report, family, is_vendors_driver) &&
        !report->host.has_wsl_libraries)
        return false;
    return has_node(report, node_pattern(gpu, family)) &&
           (has_node(report, "/dev/kfd") || !needs_kfd(report, family));
}

/* A further function in the slot of a device, such as a virtual one, is no further GPU. */
static bool shares_slot_with_device(const struct report *report, const struct gpu *gpu)
{
    const char *address = gpu->address;
    EACH (other, report->host.gpus, report->host.gpu_count)
        if (other->matched_by && !strncmp(other->address, address, strcspn(address, ".") + 1))
            return true;
    return false;
}

/* If some of a vendor's GPUs are devices, the others are taken to be withheld on purpose. */
static bool is_left_out(const struct report *report, const struct gpu *gpu,
                        const struct gpu_family *family)
{
    return count_matched(report, family) &&
           (!is_passed(report, gpu, family) || equal(gpu->kernel_driver, "vfio-pci") ||
            hiding_variable(report, family) || rusticl_enables(report, family, true) ||
            shares_slot_with_device(report, gpu));
}

static bool lacks_kernel_driver(const struct gpu *gpu, const struct gpu_family *family)
{
    return family->vendor_id != VENDOR_MICROSOFT &&
           (!gpu->kernel_driver || has_word("vfio-pci nouveau", gpu->kernel_driver));
}

static bool lacks_uvm(const struct report *report, const struct gpu_family *family)
{
    return family->vendor_id == VENDOR_NVIDIA && !count_matched(report, family) &&
           report->host.kernel_modules && !has_node(report, "/dev/nvidia-uvm");
}

static bool awaits_pre_vega_switch(const struct report *report, const struct gpu *gpu)
{
    const char *value = host_variable(report, PRE_VEGA_SWITCH);
    return is_pre_vega(gpu) && report->host.needs.pre_vega_switch != ANSWER_NO &&
           !(equal(value, "1") || equal(value, "true"));
}

enum gpu_blocker blocker_of(const struct report *report, const struct gpu *gpu)
{
    const struct gpu_family *family = family_of(report, gpu);
    if (!family || gpu->matched_by || is_left_out(report, gpu, family))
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
    return has_rusticl || has_working(report, family, can_serve) || count_matched(report, family)
               ? BLOCKER_UNKNOWN
               : BLOCKER_NO_DRIVER;
}

const struct gpu *gpu_with_blocker(const struct report *report, enum gpu_blocker blocker)
{
    EACH (gpu, report->host.gpus, report->host.gpu_count)
        if (blocker_of(report, gpu) == blocker)
            return gpu;
    return NULL;
}

bool any_gpu_is_missing(const struct report *report)
{
    EACH (gpu, report->host.gpus, report->host.gpu_count)
        if (blocker_of(report, gpu) != BLOCKER_NONE)
            return true;
    return false;
}

static const char *library_of(const struct report *report, const struct finding *finding)
{
    if (driver_of_finding(report, finding))
        return driver_of_finding(report, finding)->library;
    EACH (ignored, report->host.ignored_icds, report->host.ignored_count)
        if (ignored->library && equal(ignored->path, finding->subject))
            return ignored->library;
    return finding->subject;
}

bool is_blocker(const struct report *report, const struct finding *cause, const char *address)
{
    const struct gpu *gpu = NULL;
    EACH (candidate, report->host.gpus, report->host.gpu_count)
        if (equal(candidate->address, address))
            gpu = candidate;
    switch (gpu ? blocker_of(report, gpu) : BLOCKER_NONE) {
    case BLOCKER_PERMISSION:
        return cause->code == CODE_DEVICE_PERMISSION && needs_node(report, gpu, cause->subject);
    case BLOCKER_DRIVER_UNUSABLE:
        return cause->code != CODE_RUSTICL_DISABLED &&
               known_driver_of(library_of(report, cause)) ==
                   known_driver_of(unusable_driver(report, family_of(report, gpu)));
    case BLOCKER_UVM:
        return cause->code == CODE_MODULE_MISSING;
    case BLOCKER_RUSTICL:
        return cause->code == CODE_RUSTICL_DISABLED;
    case BLOCKER_NO_DRIVER:
        return cause->code == CODE_SANDBOXED || cause->code == CODE_VENDOR_LIBRARY_UNUSED;
    default:
        return false;
    }
}
