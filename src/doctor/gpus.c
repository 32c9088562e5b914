#include "doctor/gpus.h"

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

const struct gpu_family *family_of(const struct report *report, const struct gpu *gpu)
{
    const uint64_t vendor = gpu->vendor_id.known ? gpu->vendor_id.value : UINT64_MAX;
    if (vendor == VENDOR_MICROSOFT && !runs_in(report, HOST_WSL))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (vendor == families[i].vendor_id ||
            has_word(families[i].kernel_drivers, string_or(gpu->kernel_driver, "-")))
            return &families[i];
    return NULL;
}

bool is_pre_vega(const struct gpu *gpu)
{
    /* These ids are from the table of Linux's amdgpu driver. */
    static const struct {
        uint64_t first;
        uint64_t last;
    } chips[] = {
        {0x67C0, 0x67FF}, /* Polaris 10 and 11 */
        {0x6900, 0x6907}, /* Topaz */
        {0x6920, 0x6939}, /* Tonga */
        {0x694C, 0x694F}, /* Vega M, which is a Polaris */
        {0x6980, 0x699F}, /* Polaris 12 */
        {0x6FDF, 0x6FDF}, /* Polaris 10 */
        {0x7300, 0x730F}, /* Fiji */
        {0x9870, 0x9877}, /* Carrizo */
        {0x98E4, 0x98E4}, /* Stoney */
    };
    const uint64_t id = gpu->device_id.value;
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        if (id >= chips[i].first && id <= chips[i].last)
            return gpu->vendor_id.value == VENDOR_AMD;
    return false;
}

/* Simulators claim to be CPUs too. */
static bool is_gpu(const js *device)
{
    return device_is(device, "GPU") && !device_is(device, "CPU");
}

bool has_gpu_device(const struct report *report)
{
    JS_EACH (platform, report_platforms(report))
        JS_EACH (device, platform_devices(platform))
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
static struct gpu *gpu_behind(const struct report *report, const js *device)
{
    AUTO_FREE char *pattern = is_gpu(device) ? pci_address_pattern(device) : NULL;
    struct gpu *found = NULL;
    size_t count = 0;
    EACH (gpu, report->host.gpus, report->host.gpu_count) {
        if (pattern && wildcard_matches(pattern, gpu->address)) {
            found = gpu;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

/* Under WSL any device may be the GPU. One on a chip comes from no maker of PCI cards. */
static bool may_be_of(const js *device, const struct gpu_family *family)
{
    const uint64_t vendor = property_uint(device, "CL_DEVICE_VENDOR_ID", 0);
    if (family->vendor_id)
        return family->vendor_id == vendor || family->vendor_id == VENDOR_MICROSOFT;
    return vendor != VENDOR_AMD && vendor != VENDOR_INTEL && vendor != VENDOR_NVIDIA;
}

/* The tiles of one card are several devices with one address. */
static void add_gpus_of(const struct report *report, const js *platform,
                        const struct gpu_family *family, struct map *distinct)
{
    JS_EACH (device, platform_devices(platform)) {
        const struct gpu *gpu = gpu_behind(report, device);
        if (is_gpu(device) && may_be_of(device, family))
            map_add(distinct, gpu ? gpu->address : id_of(device));
    }
}

size_t most_gpus_offered(const struct report *report, const struct gpu_family *family)
{
    AUTO(map_free) struct map distinct = {0};
    JS_EACH (platform, report_platforms(report))
        add_gpus_of(report, platform, family, &distinct);
    return map_count(&distinct);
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
    JS_EACH (platform, report_platforms(report)) {
        AUTO(map_free) struct map distinct = {0};
        add_gpus_of(report, platform, family, &distinct);
        most = size_max(most, map_count(&distinct));
    }
    return most;
}

static void match_by_count(const struct report *report, bool bound)
{
    EACH (gpu, report->host.gpus, report->host.gpu_count) {
        const struct gpu_family *family = family_of(report, gpu);
        const bool is_bound = gpu->kernel_driver && !equal(gpu->kernel_driver, "vfio-pci");
        if (is_bound == bound && family && !gpu->matched_by &&
            count_matched(report, family) < gpus_offered(report, family))
            gpu->matched_by = GPU_MATCHED_BY_COUNT;
    }
}

void match_gpus(struct report *report)
{
    EACH (gpu, report->host.gpus, report->host.gpu_count) {
        gpu->matched_by = GPU_UNMATCHED;
        set_string(&gpu->device, NULL);
    }
    JS_EACH (platform, report_platforms(report)) {
        JS_EACH (device, platform_devices(platform)) {
            struct gpu *gpu = gpu_behind(report, device);
            if (gpu && !gpu->device) {
                gpu->matched_by = GPU_MATCHED_BY_ADDRESS;
                gpu->device = xstrdup(id_of(device));
            }
        }
    }
    /* A GPU with a kernel driver is the likelier one to be a device. */
    match_by_count(report, true);
    match_by_count(report, false);
}

size_t count_matched(const struct report *report, const struct gpu_family *family)
{
    size_t count = 0;
    EACH (gpu, report->host.gpus, report->host.gpu_count)
        count += family_of(report, gpu) == family && gpu->matched_by;
    return count;
}
