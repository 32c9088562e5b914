#include "doctor/gpus.h"

#include "doctor/facts.h"
#include "doctor/linux/host_environment.h"
#include "model/device.h"

#include <inttypes.h>

static const struct gpu_family families[] = {
    {"NVIDIA", VENDOR_NVIDIA, "", PACKAGE_NVIDIA, NULL},
    {"AMD", VENDOR_AMD, "", PACKAGE_AMD, "radeonsi"},
    {"Intel", VENDOR_INTEL, "", PACKAGE_INTEL, "iris"},
    {"Arm Mali", 0, "panfrost panthor", PACKAGE_MESA, "panfrost"},
    {"Adreno", 0, "msm msm_dpu adreno", PACKAGE_MESA, "freedreno"},
    {"Apple", 0, "asahi", PACKAGE_MESA, "asahi"},
    {"paravirtual", VENDOR_MICROSOFT, "", PACKAGE_INTEL, NULL},
};

const struct gpu_family *family_of(const struct report *report, const js *gpu)
{
    const uint64_t vendor = js_uint_or(gpu, "vendor_id", UINT64_MAX);
    if (vendor == VENDOR_MICROSOFT && !runs_in(report, HOST_WSL))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (vendor == families[i].vendor_id ||
            has_word(families[i].kernel_drivers, js_text_or(gpu, "kernel_driver", "-")))
            return &families[i];
    return NULL;
}

/* Simulators claim to be CPUs too. */
static bool is_gpu(const js *device)
{
    return device_is(device, "GPU") && !device_is(device, "CPU");
}

bool has_gpu_device(const struct report *report)
{
    JS_EACH (platform, js_get(report->json, "platforms"))
        JS_EACH (device, js_get(platform, "devices"))
            if (is_gpu(device))
                return true;
    return false;
}

char *pci_address_pattern(const js *device)
{
    const char *standard = property_text(device, "CL_DEVICE_PCI_BUS_INFO_KHR");
    const char *amd = property_text(device, "CL_DEVICE_TOPOLOGY_AMD");
    if (standard)
        return xstrdup(standard);
    /* AMD's query has no domain. */
    if (starts_with(amd, "0000:"))
        return xformat("*%s", strchr(amd, ':'));
    if (!property(device, "CL_DEVICE_PCI_BUS_ID_NV") ||
        !property(device, "CL_DEVICE_PCI_SLOT_ID_NV"))
        return NULL;
    struct text pattern = {0};
    if (property(device, "CL_DEVICE_PCI_DOMAIN_ID_NV"))
        text_format(&pattern, "%04" PRIx64, property_uint(device, "CL_DEVICE_PCI_DOMAIN_ID_NV", 0));
    else
        text_char(&pattern, '*');
    text_format(&pattern, ":%02" PRIx64 ":%02" PRIx64 ".?",
                property_uint(device, "CL_DEVICE_PCI_BUS_ID_NV", 0),
                property_uint(device, "CL_DEVICE_PCI_SLOT_ID_NV", 0));
    return text_take(&pattern);
}

/* NULL unless exactly one GPU has the device's address. */
static js *gpu_behind(const struct report *report, const js *device)
{
    char *pattern = is_gpu(device) ? pci_address_pattern(device) : NULL;
    js *found = NULL;
    size_t count = 0;
    JS_EACH (gpu, host_fact(report, "gpus")) {
        if (pattern && wildcard_matches(pattern, js_text_or(gpu, "address", ""))) {
            found = gpu;
            count++;
        }
    }
    free(pattern);
    return count == 1 ? found : NULL;
}

/* WSL hides every vendor, and the GPU of a system on a chip is no maker's of PCI cards. */
static bool may_be_of(const js *device, const struct gpu_family *family)
{
    const uint64_t vendor = property_uint(device, "CL_DEVICE_VENDOR_ID", 0);
    if (family->vendor_id)
        return family->vendor_id == vendor || family->vendor_id == VENDOR_MICROSOFT;
    return vendor != VENDOR_AMD && vendor != VENDOR_INTEL && vendor != VENDOR_NVIDIA;
}

/* The tiles of one card are several devices with one address. */
static void add_gpus_of(const struct report *report, const js *platform,
                        const struct gpu_family *family, struct list *distinct)
{
    JS_EACH (device, js_get(platform, "devices"))
        if (is_gpu(device) && may_be_of(device, family))
            list_add_once(distinct,
                          js_text_or(gpu_behind(report, device), "address", id_of(device)));
}

size_t most_gpus_offered(const struct report *report, const struct gpu_family *family)
{
    struct list distinct = {0};
    JS_EACH (platform, js_get(report->json, "platforms"))
        add_gpus_of(report, platform, family, &distinct);
    const size_t count = distinct.count;
    list_free(&distinct);
    return count;
}

/* Two drivers may offer the same GPU, so platforms do not add up. Under WSL each has one driver. */
static size_t gpus_offered(const struct report *report, const struct gpu_family *family)
{
    if (family->vendor_id == VENDOR_MICROSOFT)
        return most_gpus_offered(report, family);
    /* A chip has one GPU, however many nodes show it. */
    if (!family->vendor_id)
        return most_gpus_offered(report, family) ? SIZE_MAX : 0;
    size_t most = 0;
    JS_EACH (platform, js_get(report->json, "platforms")) {
        struct list distinct = {0};
        add_gpus_of(report, platform, family, &distinct);
        most = size_max(most, distinct.count);
        list_free(&distinct);
    }
    return most;
}

static void match_by_count(const struct report *report, bool bound)
{
    JS_EACH (gpu, host_fact(report, "gpus")) {
        const struct gpu_family *family = family_of(report, gpu);
        const bool is_bound =
            js_text(gpu, "kernel_driver") && !js_is(gpu, "kernel_driver", "vfio-pci");
        if (is_bound == bound && gpu_is_unserved(report, gpu) &&
            count_matched(report, family, NULL) < gpus_offered(report, family))
            js_set_text(gpu, "matched_by", "count");
    }
}

void match_gpus(struct report *report)
{
    JS_EACH (gpu, host_fact(report, "gpus")) {
        js_set(gpu, "matched_by", NULL);
        js_set(gpu, "device", NULL);
    }
    JS_EACH (platform, js_get(report->json, "platforms")) {
        JS_EACH (device, js_get(platform, "devices")) {
            js *gpu = gpu_behind(report, device);
            if (gpu && !js_text(gpu, "device")) {
                js_set_text(gpu, "matched_by", "address");
                js_set_text(gpu, "device", id_of(device));
            }
        }
    }
    /* A GPU with a kernel driver is the likelier one to be a device. */
    match_by_count(report, true);
    match_by_count(report, false);
}

bool gpu_is_unserved(const struct report *report, const js *gpu)
{
    return family_of(report, gpu) && !js_text(gpu, "matched_by");
}

size_t count_matched(const struct report *report, const struct gpu_family *family, const char *way)
{
    size_t count = 0;
    JS_EACH (gpu, host_fact(report, "gpus"))
        count += family_of(report, gpu) == family && js_text(gpu, "matched_by") &&
                 (!way || js_is(gpu, "matched_by", way));
    return count;
}
