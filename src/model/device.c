#include "model/device.h"

#include "base/path.h"
#include "opencl/queries.h"

unsigned device_version(const js *device)
{
    return version_in(property_text(device, "CL_DEVICE_VERSION"));
}

unsigned device_language_version(const js *device)
{
    /* From 3.0 on, the older query no longer gives the highest. */
    if (device_version(device) >= 300 && !property(device, "CL_DEVICE_OPENCL_C_ALL_VERSIONS"))
        return 0;
    size_t highest = version_in(property_text(device, "CL_DEVICE_OPENCL_C_VERSION"));
    JS_EACH (entry, property(device, "CL_DEVICE_OPENCL_C_ALL_VERSIONS"))
        highest = size_max(highest, version_in(js_text(entry, "version")));
    return (unsigned)(highest ? highest : device_version(device) == 100 ? 100 : 0);
}

bool device_takes_language(const js *device, unsigned version)
{
    JS_EACH (entry, property(device, "CL_DEVICE_OPENCL_C_ALL_VERSIONS"))
        if (version_in(js_text(entry, "version")) == version)
            return true;
    /* The older query names the highest version that includes all before it. */
    const bool exists = version == 100 || version == 101 || version == 102 || version == 200 ||
                        version == 300 || version == 301;
    return exists &&
           version <=
               size_max(100, version_in(property_text(device, "CL_DEVICE_OPENCL_C_VERSION")));
}

bool device_language_is_known(const js *device)
{
    const unsigned version = device_version(device);
    if (!version || !property_text(device, "CL_DEVICE_EXTENSIONS"))
        return false;
    if (version >= 300)
        return js_count(property(device, "CL_DEVICE_OPENCL_C_ALL_VERSIONS")) &&
               js_is_array(property(device, "CL_DEVICE_OPENCL_C_FEATURES"));
    return version == 100 || version_in(property_text(device, "CL_DEVICE_OPENCL_C_VERSION"));
}

bool query_is_settled(const js *owner, const js *device, const char *name)
{
    const char *extensions = property_text(device, "CL_DEVICE_EXTENSIONS");
    return property(owner, name) ||
           (extensions && device_version(device) &&
            !query_is_offered(query_named(name), device_version(device), extensions));
}

bool device_is(const js *device, const char *type)
{
    AUTO_FREE char *name = xformat("CL_DEVICE_TYPE_%s", type);
    return js_has_string(property(device, "CL_DEVICE_TYPE"), name);
}

void describe_type(struct text *text, const js *device)
{
    static const char *const types[][2] = {
        {"CPU", "CPU"}, {"GPU", "GPU"}, {"ACCELERATOR", "accelerator"}, {"CUSTOM", "custom"}};
    size_t found = 0;
    for (size_t i = 0; i < COUNT_OF(types) && found < 2; i++)
        if (device_is(device, types[i][0]))
            text_format(text, "%s%s", found++ ? "+" : "", types[i][1]);
    if (!found)
        text_put(text, "unknown");
}

bool device_has(const js *device, const char *name)
{
    return has_word(property_text(device, "CL_DEVICE_EXTENSIONS"), name) ||
           js_find(property(device, "CL_DEVICE_OPENCL_C_FEATURES"), "name", name);
}

bool device_answers_to(const struct device *device, const char *name)
{
    const char *id = id_of(device->entry);
    const char *icd = driver_icd(device->driver);
    /* Only a target shares its id with its platform. What precedes a colon names its family. */
    const bool names_target = equal(id, id_of(device->platform)) && starts_with_nocase(id, name) &&
                              (!id[strlen(name)] || id[strlen(name)] == ':');
    return names_target || contains_nocase(name_of(device->platform), name) ||
           contains_nocase(property_text(device->platform, "CL_PLATFORM_NAME"), name) ||
           (icd && contains_nocase(path_base(icd), name));
}

uint64_t device_group_limit(const js *device)
{
    /* With this extension, the standard query gives only the default limit. */
    return property_uint(device,
                         device_has(device, "cl_amd_device_attribute_query")
                             ? "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD"
                             : "CL_DEVICE_MAX_WORK_GROUP_SIZE",
                         UINT64_MAX);
}

static bool has_fp64(const js *device)
{
    return device_has(device, "cl_khr_fp64") || device_has(device, "__opencl_c_fp64") ||
           device_has(device, "cl_amd_fp64");
}

static bool has_fp16(const js *device)
{
    return device_has(device, "cl_khr_fp16");
}

static bool has_images(const js *device)
{
    return js_as_bool(property(device, "CL_DEVICE_IMAGE_SUPPORT"));
}

static bool has_svm(const js *device)
{
    return js_count(property(device, "CL_DEVICE_SVM_CAPABILITIES")) ||
           js_count(property(device, "CL_DEVICE_SVM_CAPABILITIES_ARM"));
}

static bool has_subgroups(const js *device)
{
    return property_uint(device, "CL_DEVICE_MAX_NUM_SUB_GROUPS", 0) ||
           device_has(device, "cl_khr_subgroups") || device_has(device, "cl_intel_subgroups");
}

static bool has_spirv(const js *device)
{
    return contains(property_text(device, "CL_DEVICE_IL_VERSION"), "SPIR-V");
}

const struct capability capabilities[] = {
    {"fp64", "fp64", has_fp64, "CL_DEVICE_EXTENSIONS"},
    {"fp16", "fp16", has_fp16, "CL_DEVICE_EXTENSIONS"},
    {"images", "images", has_images, "CL_DEVICE_IMAGE_SUPPORT"},
    {"svm", "SVM", has_svm, "CL_DEVICE_SVM_CAPABILITIES"},
    {"subgroups", "sub-groups", has_subgroups, "CL_DEVICE_MAX_NUM_SUB_GROUPS"},
    {"spirv", "SPIR-V", has_spirv, "CL_DEVICE_IL_VERSION"},
    {0},
};

enum answer device_answer(const js *device, const struct capability *capability)
{
    if (capability->present(device))
        return ANSWER_YES;
    /* An extension can bring any of them but images. */
    return query_is_settled(device, device, capability->query) &&
                   (capability->present == has_images || property(device, "CL_DEVICE_EXTENSIONS"))
               ? ANSWER_NO
               : ANSWER_UNKNOWN;
}

bool device_can(const js *device, const char *capability)
{
    for (const struct capability *known = capabilities; known->name; known++)
        if (equal(known->name, capability))
            return known->present(device);
    return false;
}
