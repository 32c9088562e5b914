#include "compile/targets/intel_chips.h"

enum { NEWEST_KNOWN = 3511, LEAST_LOCAL_KIB = 64 };

/* The limits are those of the runtime's tables, which ocloc cannot be asked for. */
const struct intel_generation intel_generations[] = {
    {800, "Gen8", "bdw", "bdw", 256, 64},         {900, "Gen9", "skl", "skl", 256, 64},
    {1100, "Gen11", "icllp", "icllp", 256, 64},   {1200, "Xe-LP", "tgllp", "tgllp", 512, 64},
    {1255, "Xe-HPG", "dg2", "acm-g10", 1024, 64}, {1260, "Xe-HPC", "pvc", "pvc", 1024, 128},
    {1270, "Xe-LPG", "mtl", "mtl-h", 1024, 64},   {2000, "Xe2", "bmg", "bmg-g21", 1024, 128},
    {3000, "Xe3", "ptl", "ptl-h", 1024, 128},     {3510, "Xe3P-LPG", "nvl-p", "nvl-p", 1024, 192},
    {3511, "Xe3P-XPC", "cri", "cri", 1024, 384},
};

const size_t intel_generation_count = COUNT_OF(intel_generations);

const struct intel_generation *intel_generation_of(unsigned architecture)
{
    const struct intel_generation *found = NULL;
    for (size_t i = 0; i < intel_generation_count && architecture <= NEWEST_KNOWN; i++)
        if (intel_generations[i].since <= architecture)
            found = &intel_generations[i];
    return found;
}

/* For the releases that cannot be asked: the extensions and features of runtime 22.43. */
static const struct offer {
    unsigned first;
    unsigned last;
    /* Whether the low-power chips lack it. */
    bool needs_core;
    const char *names;
} offers[] = {
    {0, NEWEST_KNOWN, false,
     "cl_khr_byte_addressable_store cl_khr_create_command_queue cl_khr_device_uuid cl_khr_fp16 "
     "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_icd "
     "cl_khr_il_program cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
     "cl_khr_priority_hints cl_khr_spir cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce "
     "cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_arithmetic "
     "cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
     "cl_khr_suggested_local_work_size cl_khr_throttle_hints cl_intel_accelerator "
     "cl_intel_command_queue_families cl_intel_device_attribute_query cl_intel_driver_diagnostics "
     "cl_intel_mem_force_host_memory cl_intel_required_subgroup_size cl_intel_sharing_format_query "
     "cl_intel_split_work_group_barrier cl_intel_subgroups cl_intel_subgroups_char "
     "cl_intel_subgroups_long cl_intel_subgroups_short __opencl_c_int64"},
    {0, NEWEST_KNOWN, true,
     "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_intel_spirv_subgroups "
     "cl_khr_spirv_no_integer_wrap_decoration cl_intel_unified_shared_memory "
     "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst "
     "__opencl_c_atomic_scope_all_devices __opencl_c_atomic_scope_device "
     "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables "
     "__opencl_c_work_group_collective_functions __opencl_c_subgroups"},
    {0, 999, false, "cl_khr_fp64 __opencl_c_fp64"},
    {0, 1199, true, "cl_khr_subgroups __opencl_c_pipes"},
    {900, 1100, false,
     "cl_intel_motion_estimation cl_intel_advanced_motion_estimation "
     "cl_intel_device_side_avc_motion_estimation"},
    {900, 1100, true, "cl_intel_spirv_device_side_avc_motion_estimation"},
    {1100, NEWEST_KNOWN, false, "cl_intel_subgroup_local_block_io"},
    {1255, 1269, false,
     "cl_intel_bfloat16_conversions cl_intel_subgroup_matrix_multiply_accumulate "
     "cl_intel_subgroup_split_matrix_multiply_accumulate"},
    {1255, NEWEST_KNOWN, false, "cl_intel_create_buffer_with_properties cl_intel_dot_accumulate"},
    {1260, NEWEST_KNOWN, false, "cl_khr_fp64 __opencl_c_fp64"},
    {1260, 1269, false,
     "cl_khr_subgroups cl_khr_subgroup_named_barrier cl_intel_subgroup_extended_block_read"},
};

static void add_offers(struct list *names, unsigned architecture)
{
    const bool is_low_power =
        architecture == 903 || architecture == 904 || architecture == 1101 || architecture == 1102;
    for (const struct offer *offer = offers; offer < offers + COUNT_OF(offers); offer++)
        if (offer->first <= architecture && architecture <= offer->last &&
            !(offer->needs_core && is_low_power))
            list_split(names, offer->names, " ");
    /* Xe-HPC has no images. */
    if (architecture / 10 == 126)
        return;
    list_split(names,
               "cl_khr_3d_image_writes cl_khr_depth_images cl_khr_image2d_from_buffer "
               "cl_intel_media_block_io cl_intel_packed_yuv cl_intel_planar_yuv __opencl_c_images "
               "__opencl_c_3d_image_writes __opencl_c_read_write_images",
               " ");
    if (!is_low_power)
        list_split(names,
                   "cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_intel_spirv_media_block_io",
                   " ");
}

static void add_enabled(struct text *options, const struct list *names, const char *prefix)
{
    for (size_t i = 0; i < names->count; i++)
        if (starts_with(names->items[i], prefix))
            text_format(options, ",+%s", names->items[i]);
}

/* Those releases also set up the compiler otherwise than their runtime does. */
static void follow_runtime(js *address, const struct list *names)
{
    struct text options = {0};
    text_put(&options, "-fpreserve-vec3-type -cl-ext=-all");
    add_enabled(&options, names, "cl_");
    js *by_major_version = js_set(address, "internal_options", js_object());
    js_set_text(by_major_version, "any", options.data);
    js_set(by_major_version, "2", js_format("%s,+cl_khr_3d_image_writes", options.data));
    add_enabled(&options, names, "__opencl_c_");
    js_set_text(by_major_version, "3", options.data);
    /* Runtime 22.43 crashes when it is asked for the arguments of a zebin's kernel. */
    js_set_text(address, "saved_format", "patchtokens");
    text_free(&options);
}

static js *named_version(const char *name, const char *version)
{
    js *entry = js_object();
    js_set_text(entry, "name", name);
    js_set_text(entry, "version", version);
    return entry;
}

static void set_language(js *properties, const struct list *names)
{
    struct text extensions = {0};
    js *features = js_set(properties, "CL_DEVICE_OPENCL_C_FEATURES", js_array());
    for (size_t i = 0; i < names->count; i++) {
        if (starts_with(names->items[i], "__opencl_c_")) {
            js_push(features, named_version(names->items[i], "3.0.0"));
        } else if (starts_with(names->items[i], "cl_")) {
            text_separate(&extensions, " ");
            text_put(&extensions, names->items[i]);
        }
    }
    js_set_text(properties, "CL_DEVICE_EXTENSIONS", text_view(&extensions));
    js_set(properties, "CL_DEVICE_IMAGE_SUPPORT", js_bool(list_has(names, "__opencl_c_images")));
    /* The runtime offers these two together. */
    js *svm = js_set(properties, "CL_DEVICE_SVM_CAPABILITIES", js_array());
    if (list_has(names, "__opencl_c_generic_address_space"))
        js_push(svm, js_string("CL_DEVICE_SVM_COARSE_GRAIN_BUFFER"));
    text_free(&extensions);
}

/* ocloc's answer has words such as "OpenCL C":1.2.0. */
static void set_versions(js *properties, const char *answer)
{
    struct list words = {0};
    list_split(&words, answer ? answer : "1.0.0 1.1.0 1.2.0 3.0.0", " \n:");
    js *languages = js_set(properties, "CL_DEVICE_OPENCL_C_ALL_VERSIONS", js_array());
    for (size_t i = 0; i < words.count; i++)
        if (is_digit(*words.items[i]))
            js_push(languages, named_version("OpenCL C", words.items[i]));
    list_free(&words);
}

static void set_constants(js *properties)
{
    js_push(js_set(properties, "CL_DEVICE_TYPE", js_array()), js_string("CL_DEVICE_TYPE_GPU"));
    js_set_text(properties, "CL_DEVICE_VENDOR", "Intel(R) Corporation");
    js_set_uint(properties, "CL_DEVICE_VENDOR_ID", 0x8086);
    js_set_text(properties, "CL_DEVICE_VERSION", "OpenCL 3.0 NEO ");
    js_set_text(properties, "CL_DEVICE_OPENCL_C_VERSION", "OpenCL C 1.2 ");
    js_set_text(properties, "CL_DEVICE_PROFILE", "FULL_PROFILE");
    js_set_text(properties, "CL_DEVICE_IL_VERSION", "SPIR-V_1.2 ");
    js_set_uint(properties, "CL_DEVICE_ADDRESS_BITS", 64);
    js_set(properties, "CL_DEVICE_ENDIAN_LITTLE", js_bool(true));
}

static void set_limits(struct target *target, const struct intel_generation *generation)
{
    js *properties = js_get(target->device.entry, "properties");
    if (!generation) {
        js_set_uint(target->address, "least_local_mem_size", LEAST_LOCAL_KIB * UINT64_C(1024));
        return;
    }
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_GROUP_SIZE", generation->group_limit);
    js_set_uint(properties, "CL_DEVICE_LOCAL_MEM_SIZE", generation->local_kib * UINT64_C(1024));
    js_set_uint(target->address, "local_mem_size", generation->local_kib * UINT64_C(1024));
}

void intel_set_up(struct target *target, unsigned architecture, const js *answers)
{
    js *properties = js_get(target->device.entry, "properties");
    struct list names = {0};
    list_split(&names, js_text(answers, "CL_DEVICE_EXTENSIONS"), " \n");
    /* Each has its version after a colon. */
    list_split(&names, js_text(answers, "CL_DEVICE_OPENCL_C_FEATURES"), " \n:");
    if (!names.count) {
        add_offers(&names, architecture);
        follow_runtime(target->address, &names);
    }
    set_constants(properties);
    set_language(properties, &names);
    set_versions(properties, js_text(answers, "CL_DEVICE_OPENCL_C_ALL_VERSIONS"));
    /* Only older releases need this, and of their chips only Xe-HPC has the wide registers. */
    js_set_uint(target->address, "register_size", architecture / 10 == 126 ? 64 : 32);
    set_limits(target, intel_generation_of(architecture));
    list_free(&names);
}
