/* GPUs that are no OpenCL devices. */
#include "doctor/rules/rules.h"

#include "doctor/linux/inventory.h"

#include <inttypes.h>

/* It stands in for the address of a GPU that no bus shows. */
#define WSL_NODE "/dev/dxg"

/* Each of these gives the finding its remedy, and returns the reason. */

static char *explain_not_passed(const struct report *report, struct finding *added,
                                const struct gpu_family *family)
{
    fix_pass_gpu(report, added, family->vendor_id);
    if (family->vendor_id != VENDOR_MICROSOFT)
        return xformat("this %s was not given the GPU's device nodes",
                       in_sandbox(report) ? "sandbox" : "container");
    advise(added, "That helps Intel's and AMD's GPUs; NVIDIA offers no OpenCL under WSL.");
    return xformat("under WSL, drivers reach it through /dev/dxg and /usr/lib/wsl, and this "
                   "container lacks %s",
                   has_node(report, "/dev/dxg") ? "/usr/lib/wsl" : "/dev/dxg");
}

static char *explain_kernel_driver(const struct report *report, struct finding *added,
                                   const struct gpu *gpu, const struct gpu_family *family)
{
    const bool nvidia = family->vendor_id == VENDOR_NVIDIA;
    if (equal(gpu->kernel_driver, "vfio-pci")) {
        advise(added, "vfio-pci keeps it for a virtual machine. To use it here, unbind it.");
    } else if (is_enclosed(report)) {
        advise(added, "Only the host can change that: run clprobe doctor there.");
    } else if (nvidia && !is_installed(report, PACKAGE_NVIDIA)) {
        fix_install(report, added, PACKAGE_NVIDIA, false);
    } else {
        if (nvidia)
            advise(added, "NVIDIA's library is here; Secure Boot or a new kernel may keep its "
                          "module out.");
        advise(added, "The kernel's log may show why the driver is not bound.");
        fix_with(added, "%sdmesg | grep -iE '%s'", sudo(report),
                 nvidia ? "nvidia|nvrm|nouveau" : "amdgpu|i915|firmware");
    }
    return xformat("its kernel driver is %s", string_or(gpu->kernel_driver, "missing"));
}

static char *explain_pre_vega(const struct report *report, struct finding *added)
{
    advise(added, "First try this. If the GPU is still missing, run clprobe doctor again.");
    fix_export(report, added, PRE_VEGA_SWITCH, "1");
    return xstrdup(report->host.needs.pre_vega_switch == ANSWER_YES
                       ? "this ROCm offers chips older than Vega only with " PRE_VEGA_SWITCH "=1"
                       : "ROCm 5 offers chips older than Vega only with " PRE_VEGA_SWITCH
                         "=1; whether this release reads that variable is unknown");
}

static char *explain_no_driver(const struct report *report, struct finding *added,
                               const struct gpu *gpu, const struct gpu_family *family)
{
    if (family->vendor_id != VENDOR_MICROSOFT) {
        fix_install(report, added, is_pre_vega(gpu) ? PACKAGE_MESA : family->package, false);
        return xformat("no OpenCL driver for it was found%s",
                       report->host.is_container ? " in this container" : "");
    }
    advise(added, "WSL does not show the GPU's vendor; what follows is for Intel's.");
    fix_install(report, added, PACKAGE_INTEL, false);
    return xstrdup("under WSL, NVIDIA's driver offers no OpenCL, and Intel's and AMD's need "
                   "their Linux runtime as well as the Windows driver");
}

static char *guess(const struct report *report, struct finding *added, const struct gpu *gpu,
                   const struct gpu_family *family)
{
    if (is_pre_vega(gpu) && is_installed(report, PACKAGE_AMD) &&
        !is_installed(report, PACKAGE_MESA)) {
        fix_install(report, added, PACKAGE_MESA, false);
        return xstrdup("it is older than Vega; ROCm 7 has dropped such chips, and some earlier "
                       "builds leave them out");
    }
    if (family->vendor_id == VENDOR_MICROSOFT) {
        advise(added, "If the GPU is that vendor's, a newer Windows driver may help.");
        return xstrdup("the installed driver does not offer it, and why is unknown; under WSL it "
                       "may be another vendor's, and NVIDIA offers no OpenCL there");
    }
    if (family->vendor_id == VENDOR_NVIDIA) {
        advise(added, "This shows whether the module and the library match.");
        fix_with(added, "nvidia-smi");
    } else if (!is_installed(report, PACKAGE_MESA)) {
        advise(added, "Another driver may support it.");
        fix_install(report, added, PACKAGE_MESA, false);
    } else if (!is_pre_vega(gpu) && !is_installed(report, package_here(report, family->package))) {
        advise(added, "Another driver may support it.");
        fix_install(report, added, family->package, false);
    } else {
        advise(added, "Another version of the driver may support it.");
    }
    return xformat("the installed driver does not offer it, and why is unknown; %s",
                   family->vendor_id == VENDOR_INTEL
                       ? "before 12th-generation graphics, it may need Intel's legacy package"
                       : "it may not support this model, or not match the kernel module");
}

static char *explain(const struct report *report, struct finding *added, const struct gpu *gpu,
                     enum gpu_blocker blocker)
{
    const struct gpu_family *family = family_of(report, gpu);
    switch (blocker) {
    case BLOCKER_NOT_PASSED:
        return explain_not_passed(report, added, family);
    case BLOCKER_KERNEL_DRIVER:
        return explain_kernel_driver(report, added, gpu, family);
    case BLOCKER_PERMISSION:
        return xstrdup("this user may not open its device node");
    case BLOCKER_DRIVER_UNUSABLE:
        advise(added, "See the finding about that driver; -v shows the fixes of notes too.");
        return xformat("programs do not get its driver, %s", unusable_driver(report, family));
    case BLOCKER_VARIABLE:
        fix_unset(added, hiding_variable(report, family));
        return xformat("%s may hide it", hiding_variable(report, family));
    case BLOCKER_UVM:
        return xstrdup("there is no /dev/nvidia-uvm");
    case BLOCKER_PRE_VEGA:
        return explain_pre_vega(report, added);
    case BLOCKER_RUSTICL:
        return xformat("RUSTICL_ENABLE does not name %s", family->rusticl_name);
    case BLOCKER_NO_DRIVER:
        return explain_no_driver(report, added, gpu, family);
    default:
        return guess(report, added, gpu, family);
    }
}

/* False unless the count of devices leaves open whether any GPU is missing. */
static bool rule_unknown_gpu(struct report *report, const struct gpu *gpu,
                             const struct gpu_family *family)
{
    const size_t matched = count_matched(report, family);
    struct finding *added = NULL;
    if (matched && family->vendor_id == VENDOR_MICROSOFT)
        added =
            finding_add(report, CODE_GPU_WITHOUT_DRIVER, SEVERITY_NOTE, gpu->address,
                        "WSL shows more graphics adapters than there are GPU devices, and what the "
                        "others are is unknown; NVIDIA offers no OpenCL under WSL");
    else if (most_gpus_offered(report, family) > matched)
        added =
            finding_add(report, CODE_GPU_WITHOUT_DRIVER, SEVERITY_WARNING, gpu->address,
                        "whether each %s GPU is an OpenCL device is unknown: devices without a PCI "
                        "address may be different GPUs, or one under several drivers",
                        family->name);
    else
        return false;
    added->evidence = xformat("no device is known to be the GPU at %s", gpu->address);
    advise(added, "Compare the devices' names with this machine's GPUs.");
    fix_with(added, "clprobe list");
    return true;
}

/* Devices without an address do not say which GPUs they are. */
static bool is_matched_by_count(const struct report *report, const struct gpu_family *family)
{
    EACH (gpu, report->host.gpus, report->host.gpu_count)
        if (family_of(report, gpu) == family && gpu->matched_by == GPU_MATCHED_BY_COUNT)
            return true;
    return false;
}

static char *describe_gpu(const struct gpu *gpu)
{
    if (equal(gpu->address, WSL_NODE))
        return xstrdup("the container has a render node and a GPU driver");
    struct text text = {0};
    /* The GPU of a system on a chip has no PCI id. */
    if (gpu->vendor_id.known && gpu->device_id.known)
        text_format(&text, "id %04" PRIx64 ":%04" PRIx64 ", ", gpu->vendor_id.value,
                    gpu->device_id.value);
    text_format(&text, "kernel driver %s", string_or(gpu->kernel_driver, "none"));
    return text_take(&text);
}

static void rule_gpu(struct report *report, const struct gpu *gpu)
{
    const enum gpu_blocker blocker = blocker_of(report, gpu);
    const struct gpu_family *family = family_of(report, gpu);
    if (blocker == BLOCKER_NONE ||
        (blocker == BLOCKER_UNKNOWN && rule_unknown_gpu(report, gpu, family)))
        return;
    struct finding *added = finding_add(
        report, CODE_GPU_WITHOUT_DRIVER, SEVERITY_WARNING, gpu->address,
        blocker != BLOCKER_KERNEL_DRIVER && is_matched_by_count(report, family)
            ? "one %s GPU, perhaps that at %s, is no OpenCL device (which one is unknown)"
            : "the %s GPU at %s is no OpenCL device",
        family->name, gpu->address);
    AUTO_FREE char *why = explain(report, added, gpu, blocker);
    add_reason(added, why);
    added->evidence = describe_gpu(gpu);
}

/* Without a bus to look at, a render node and a driver show that a GPU was meant to be here. */
static void rule_unlisted_wsl_gpu(struct report *report)
{
    if (!runs_in(report, HOST_WSL) || has_gpu_device(report) || any_gpu_is_missing(report) ||
        !has_node(report, "/dev/dri/*") ||
        !(is_installed(report, PACKAGE_INTEL) || is_installed(report, PACKAGE_AMD)))
        return;
    char address[] = WSL_NODE;
    const struct gpu gpu = {address, {true, VENDOR_MICROSOFT}};
    if (blocker_of(report, &gpu) == BLOCKER_NOT_PASSED)
        rule_gpu(report, &gpu);
}

static void rule_uvm(struct report *report)
{
    if (!gpu_with_blocker(report, BLOCKER_UVM))
        return;
    const bool loaded = list_has(report->host.kernel_modules, "nvidia_uvm");
    const char *command = loaded ? "nvidia-modprobe -u -c=0" : "modprobe nvidia_uvm";
    struct finding *added =
        finding_add(report, CODE_MODULE_MISSING, SEVERITY_WARNING, "nvidia_uvm",
                    "NVIDIA's driver cannot compute without %s",
                    loaded ? "/dev/nvidia-uvm, the node of its kernel module nvidia_uvm"
                           : "the kernel module nvidia_uvm, which is not loaded");
    added->evidence =
        xformat("no /dev/nvidia-uvm; /proc/modules %s nvidia_uvm", loaded ? "has" : "lacks");
    if (is_enclosed(report)) {
        advise(added, "On the host, run '%s' as root.", command);
        fix_pass_gpu(report, added, VENDOR_NVIDIA);
    } else {
        advise(added, loaded ? "Create the node."
                             : "Load the module. If the node is still missing then, "
                               "'nvidia-modprobe -u -c=0' creates it.");
        fix_with(added, "%s%s", sudo(report), command);
    }
}

void rules_for_gpus(struct report *report)
{
    rule_uvm(report);
    EACH (gpu, report->host.gpus, report->host.gpu_count)
        rule_gpu(report, gpu);
    rule_unlisted_wsl_gpu(report);
}
