#include "device/quirks.h"

#include "base/path.h"
#include "model/device.h"
#include "opencl/queries.h"

#define POCL "Portable Computing Language"

const struct quirk_row quirk_rows[] = {
    {QUIRK_IGNORES_WERROR, "Oclgrind", NULL, "-Werror, which the driver ignores"},
    {QUIRK_UNSAFE_ATTRIBUTES, "Oclgrind", NULL,
     "it answers CL_KERNEL_ATTRIBUTES from freed memory"},
    {QUIRK_PREFIXES_BUILT_INS, POCL, NULL,
     "its macros rename built-in functions, and with them a parameter such as `step`",
     .value = "_cl_"},
    {QUIRK_UNSAFE_KERNELS, "Oclgrind", NULL,
     "it crashes on a kernel that calls an undefined function"},
    {QUIRK_UNSAFE_KERNELS, "rusticl", NULL,
     "it compiles a kernel as that is created, which takes long and can crash"},
    {QUIRK_DIRTY_PADDING, "Oclgrind", NULL,
     "the padding of a __constant structure is whatever its heap held"},
    {QUIRK_MISLAYS_CONSTANTS, "NVIDIA CUDA", NULL,
     "in a __constant structure, the members after a 3-vector lie too early"},
    {QUIRK_REPORTS_ERRORS, "Oclgrind", NULL,
     "it checks each access, and takes a guard zone for part of the buffer"},
    {QUIRK_HIDES_WARNINGS, "rusticl", NULL,
     "rusticl hides the warnings of a build that succeeds; -Werror shows them"},
    {QUIRK_FP64_IS_OPT_IN, "rusticl", NULL,
     "this rusticl has no doubles; from Mesa 23.2, RUSTICL_FEATURES=fp64 turns them on",
     .before = 2302},
    {QUIRK_FP64_IS_OPT_IN, "rusticl", NULL,
     "rusticl offers doubles only with RUSTICL_FEATURES=fp64, and only if the hardware has them",
     .since = 2302},
    {QUIRK_FP16_IS_OPT_IN, "rusticl", NULL,
     "rusticl offers half only with RUSTICL_FEATURES=fp16, and only if the hardware has it",
     .since = 2302, .before = 2502},
    {QUIRK_UNDERSTATES_KERNEL_GROUP, "rusticl", "CPU",
     "it answers CL_KERNEL_WORK_GROUP_SIZE with 32, and launches larger groups"},
    {QUIRK_UNDERSTATES_KERNEL_GROUP, "NVIDIA CUDA", NULL,
     "it answers CL_KERNEL_WORK_GROUP_SIZE with 256, and launches larger groups"},
    {QUIRK_HIDES_LOCAL_MEMORY, POCL, "CPU",
     "it answers CL_KERNEL_LOCAL_MEM_SIZE with 0, whatever the kernel declares", .since = 600,
     .before = 700},
    {QUIRK_HIDES_LOCAL_MEMORY, "Clover", NULL, "it counts only the __local arguments"},
    {QUIRK_MAY_DOUBLE_LOCAL_MEMORY, "rusticl", NULL,
     "version 22 answers CL_KERNEL_LOCAL_MEM_SIZE with twice the size, and 25 does not",
     .before = 2500},
    {QUIRK_HIDES_PRIVATE_MEMORY, POCL, "CPU",
     "it answers CL_KERNEL_PRIVATE_MEM_SIZE with one number for all kernels"},
    {QUIRK_HIDES_PRIVATE_MEMORY, "Clover", NULL, "it answers CL_KERNEL_PRIVATE_MEM_SIZE with 0"},
    {QUIRK_HIDES_WHAT_RAN_OUT, "Intel*", "GPU", "too much local memory leaves the log empty"},
    {QUIRK_CALLS_SPIRV_SIGNED, POCL, NULL, "it describes a module's uint as int"},
    {QUIRK_CACHE_MISSES_HEADERS, "rusticl", NULL,
     "without any -I it caches a build, and then misses edits to its headers"},
    {QUIRK_REJECTS_NO_KERNELS, "rusticl", NULL, "it leaves a program without any text unbuilt"},
    {QUIRK_DESCRIBES_ARGUMENTS_EARLY, "Clover", NULL,
     "its OpenCL 1.1 devices answer clGetKernelArgInfo, though with types only for some SPIR-V",
     .since = 2100},
    {QUIRK_REJECTS_NO_KERNELS, "Clover", NULL, "its linker wants an entry point"},
    {QUIRK_CACHE_LOSES_LOG, "NVIDIA CUDA", NULL,
     "a cached build has an empty log, and turning the cache off costs seconds"},
    {QUIRK_CACHE_HAS_SWITCH, POCL, NULL, "it replays an earlier build's log", "POCL_KERNEL_CACHE",
     "0"},
    {QUIRK_CACHE_HAS_SWITCH, "Intel*", "GPU", "a cached build lacks the back end's warnings",
     "NEO_CACHE_PERSISTENT", "0"},
    {QUIRK_CACHE_HAS_SWITCH, "Intel*", "GPU", "the same, for older versions and their ./cl_cache",
     "cl_cache_dir", "/dev/null"},
    {QUIRK_HIDES_OPENS, "Intel*", "GPU", "its compiler is bound to the C library's own open()"},
    {QUIRK_SAVES_TEXT_IN_FILE, POCL, NULL,
     "it compiles from a copy of the text, which is no header of the user",
     .value = "*/tempfile_??????.cl"},
    {QUIRK_KEEPS_WARNING_OPTIONS, "NVIDIA CUDA", NULL,
     "-w and -Werror of one build also hold for all later builds of the process"},
    {QUIRK_IGNORES_WORKING_DIRECTORY, "AMD Accelerated Parallel Processing", NULL,
     "it looks for headers only where -I leads"},
    {QUIRK_WARNS_OF_SEARCH_OPTION, "AMD Accelerated Parallel Processing", NULL,
     "it passes -I on to code generation, which warns of an unused argument"},
    {QUIRK_FASTER_UNOPTIMISED, POCL, NULL, "optimising a large kernel takes most of its build"},
    {QUIRK_FASTER_UNOPTIMISED, "Intel*", "CPU", "optimising takes most of any build"},
    {QUIRK_BINARY_IS_ASSEMBLY, "NVIDIA CUDA", NULL, "its binaries are PTX"},
    {QUIRK_DEVICES_ARE_OPT_IN, "rusticl", NULL, "it offers only the Mesa drivers that are named",
     "RUSTICL_ENABLE"},
    {QUIRK_VARIABLE_LIMITS_DEVICES, POCL, NULL, "it offers only the kinds of device that are named",
     "POCL_DEVICES"},
    {QUIRK_TAKES_ANY_LANGUAGE, "NVIDIA CUDA", NULL, "it takes -cl-std=CL2.0 without reporting it"},
    {QUIRK_TAKES_ANY_LANGUAGE, "rusticl", NULL, "it passes any -cl-std on to clang"},
    {QUIRK_DEFAULTS_TO_NEWEST_LANGUAGE, POCL, NULL, "without -cl-std it takes OpenCL C 3.0",
     .since = 300, .before = 400},
    {QUIRK_DEFAULTS_TO_NEWEST_LANGUAGE, "NVIDIA CUDA", NULL,
     "without -cl-std it takes OpenCL C 3.0"},
};

const size_t quirk_row_count = COUNT_OF(quirk_rows);

static const struct known_driver known_drivers[] = {
    {"libnvidia-opencl", "nvidia", PACKAGE_NVIDIA},
    {"libamdocl64", "amdocl64", PACKAGE_AMD},
    {"libigdrcl", "intel", PACKAGE_INTEL},
    {"libigdrcl_legacy1", "intel_legacy1", PACKAGE_NONE, TRAIT_SERVES_OLD_INTEL},
    {"libintelocl", "intel-cpu", PACKAGE_NONE},
    {"libRusticlOpenCL", "rusticl", PACKAGE_MESA, TRAIT_MAPS_CACHE_INDEX},
    {"libMesaOpenCL", "mesa", PACKAGE_MESA, TRAIT_MAPS_CACHE_INDEX},
    {"libpocl", "pocl", PACKAGE_POCL, TRAIT_RUNS_CODE_FROM_CACHE},
    {"libmali", "mali", PACKAGE_NONE},
    {"libPVROCL", "pvr", PACKAGE_NONE},
    {"liboclgrind-rt-icd", "oclgrind", PACKAGE_NONE, TRAIT_HAS_LAUNCHER},
    {"nvopencl64", "nvidia", PACKAGE_NVIDIA},
    {"amdocl64", "amdocl64", PACKAGE_AMD},
    {"igdrcl64", "intel", PACKAGE_INTEL},
};

static bool covers_version(const struct quirk_row *row, const js *device)
{
    const unsigned version = version_in(property_text(device, "CL_DRIVER_VERSION"));
    return version >= row->since && (!row->before || (version && version < row->before));
}

const struct quirk_row *quirk_of(const struct device *device, enum quirk quirk)
{
    for (size_t i = 0; i < quirk_row_count; i++) {
        const struct quirk_row *row = &quirk_rows[i];
        if (row->quirk == quirk && wildcard_matches(row->platform, name_of(device->platform)) &&
            covers_version(row, device->entry) &&
            (!row->device_type || device_is(device->entry, row->device_type)))
            return row;
    }
    return NULL;
}

const struct quirk_row *platform_quirk(js *platform, enum quirk quirk)
{
    return quirk_of(&(struct device){.platform = platform}, quirk);
}

const struct known_driver *known_driver_of(const char *library)
{
    const char *name = library ? path_base(library) : "";
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++)
        if (starts_with(name, known_drivers[i].stem) &&
            has_pattern_for(".so* .dll .dylib .*.dylib", name + strlen(known_drivers[i].stem)))
            return &known_drivers[i];
    return NULL;
}

enum package library_package(const char *library)
{
    const struct known_driver *known = known_driver_of(library);
    return known ? known->package : PACKAGE_NONE;
}

bool library_has(const char *library, enum library_trait trait)
{
    const struct known_driver *known = known_driver_of(library);
    return known && known->traits & trait;
}

bool libraries_are_alike(const char *a, const char *b)
{
    return (a && b && equal(path_base(a), path_base(b))) ||
           (known_driver_of(a) && known_driver_of(a) == known_driver_of(b));
}

bool libraries_are_twins(const char *a, const char *b)
{
    /* Only AMD puts the word size into the name. */
    return libraries_are_alike(a, b) || (a && b && starts_with(path_base(a), "libamdocl") &&
                                         starts_with(path_base(b), "libamdocl"));
}
