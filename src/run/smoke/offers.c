/* Whether a device advertises each ability. */
#include "run/smoke/ability.h"

#include "model/device.h"

static struct offer offer_if(bool made)
{
    return (struct offer){.made = made};
}

static struct offer offer_with(const char *options)
{
    return (struct offer){.made = true, .options = options};
}

static struct offer offer_out_of_reach(const char *hindrance)
{
    return (struct offer){.made = true, .hindrance = hindrance};
}

/* Without -cl-std a device takes OpenCL C 1.x, in which features do not exist. */
static struct offer offer_by_feature(const js *device, const char *feature)
{
    return device_has(device, feature) ? offer_with("-cl-std=CL3.0") : offer_if(false);
}

static const char *language_from_2(const js *device)
{
    return device_takes_language(device, 200)   ? "-cl-std=CL2.0"
           : device_takes_language(device, 300) ? "-cl-std=CL3.0"
                                                : NULL;
}

static bool has_full_profile(const js *device)
{
    return contains(property_text(device, "CL_DEVICE_PROFILE"), "FULL_PROFILE");
}

struct offer offer_of_fp64(const js *device)
{
    if (device_has(device, "cl_khr_fp64"))
        return offer_if(true);
    if (device_has(device, "cl_amd_fp64"))
        return offer_with("-DVENDOR_DOUBLES");
    return offer_by_feature(device, "__opencl_c_fp64");
}

struct offer offer_of_int64(const js *device)
{
    if (has_full_profile(device) || device_has(device, "cles_khr_int64"))
        return offer_if(true);
    return offer_by_feature(device, "__opencl_c_int64");
}

/* Atomics are optional in OpenCL 1.0, and in the embedded profile before 2.0. */
struct offer offer_of_atomics32(const js *device)
{
    if (device_version(device) >= 200 ||
        (has_full_profile(device) && device_language_version(device) >= 101))
        return offer_if(true);
    return device_has(device, "cl_khr_global_int32_base_atomics")
               ? offer_with("-DATOMICS_BY_EXTENSION")
               : offer_if(false);
}

struct offer offer_of_local_memory(const js *device)
{
    return offer_if(property_uint(device, "CL_DEVICE_LOCAL_MEM_SIZE", 0) > 0);
}

struct offer offer_of_image3d_writes(const js *device)
{
    if (!device_can(device, "images"))
        return offer_if(false);
    const struct offer feature = offer_by_feature(device, "__opencl_c_3d_image_writes");
    return feature.made ? feature : offer_if(device_has(device, "cl_khr_3d_image_writes"));
}

struct offer offer_of_subgroups(const js *device)
{
    if (device_has(device, "__opencl_c_subgroups"))
        return offer_by_feature(device, "__opencl_c_subgroups");
    if (device_has(device, "cl_khr_subgroups") && language_from_2(device))
        return offer_with(language_from_2(device));
    if (device_has(device, "cl_intel_subgroups"))
        return offer_if(true);
    return device_can(device, "subgroups")
               ? offer_out_of_reach("no version of OpenCL C that it reports has their functions")
               : offer_if(false);
}

struct offer offer_of_svm(const js *device)
{
    if (js_count(property(device, "CL_DEVICE_SVM_CAPABILITIES")) && device_version(device) >= 200)
        return offer_with(language_from_2(device));
    return device_can(device, "svm") ? offer_out_of_reach("clprobe cannot use a vendor's extension")
                                     : offer_if(false);
}

struct offer offer_of_spirv(const js *device)
{
    const uint64_t bits = property_uint(device, "CL_DEVICE_ADDRESS_BITS", 0);
    if (device_can(device, "spirv") && bits != 32 && bits != 64)
        return offer_out_of_reach("the width of its addresses is not known");
    return offer_if(device_can(device, "spirv"));
}

struct offer offer_of_printf(const js *device)
{
    return offer_if(device_version(device) >= 102 && device_language_version(device) >= 102);
}

struct offer offer_of_linking(const js *device)
{
    return offer_if(js_as_bool(property(device, "CL_DEVICE_LINKER_AVAILABLE")));
}

struct offer offer_of_profiling(const js *device)
{
    return offer_if(js_has_string(property(device, "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"),
                                  "CL_QUEUE_PROFILING_ENABLE"));
}

struct offer offer_of(const struct ability *ability, const js *device)
{
    if (ability->offer)
        return ability->offer(device);
    return offer_if((!ability->capability || device_can(device, ability->capability)) &&
                    (!ability->extension || device_has(device, ability->extension)));
}
