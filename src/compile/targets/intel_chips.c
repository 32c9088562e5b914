/* What Intel's runtime says of a chip. An architecture is an IP version, as major * 100 + minor. */
#include "compile/targets/internal.h"

enum { NEWEST_KNOWN = 3511 };

static const struct intel_generation generations[] = {
    {800, "Gen8", "bdw", "bdw", 256, 64},         {900, "Gen9", "skl", "skl", 256, 64},
    {1100, "Gen11", "icllp", "icllp", 256, 64},   {1200, "Xe-LP", "tgllp", "tgllp", 512, 64},
    {1255, "Xe-HPG", "dg2", "acm-g10", 1024, 64}, {1260, "Xe-HPC", "pvc", "pvc", 1024, 128},
    {1270, "Xe-LPG", "mtl", "mtl-h", 1024, 64},   {2000, "Xe2", "bmg", "bmg-g21", 1024, 128},
    {3000, "Xe3", "ptl", "ptl-h", 1024, 128},     {3510, "Xe3P-LPG", "nvl-p", "nvl-p", 1024, 192},
    {3511, "Xe3P-XPC", "cri", "cri", 1024, 384},
};

const struct intel_generation *intel_generation_of(unsigned architecture)
{
    const struct intel_generation *found = NULL;
    for (size_t i = 0; i < COUNT_OF(generations) && architecture <= NEWEST_KNOWN; i++)
        if (generations[i].since <= architecture)
            found = &generations[i];
    return found;
}

const char *intel_chip_for(unsigned architecture)
{
    const struct intel_generation *generation = intel_generation_of(architecture);
    return generation ? generation->chip : NULL;
}

const char *intel_listed_name(const struct ocloc_facts *ocloc, const char *chip)
{
    if (map_has(&ocloc->chips, chip))
        return chip;
    EACH (generation, generations, COUNT_OF(generations))
        if (equal(generation->chip, chip) && map_has(&ocloc->chips, generation->listed_as))
            return generation->listed_as;
    return NULL;
}

/* For the releases that cannot be asked: the extensions and features of runtime 22.43. */
static const struct offer {
    unsigned first;
    unsigned last;
    /* Whether the low-power chips lack these names. */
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
    EACH (offer, offers, COUNT_OF(offers))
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

static js *named_version(const char *name, const char *version)
{
    js *entry = js_object();
    js_set_text(entry, "name", name);
    js_set_text(entry, "version", version);
    return entry;
}

static void set_language(js *properties, const struct list *names)
{
    AUTO(text_free) struct text extensions = {0};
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
}

/* ocloc's answer has words such as "OpenCL C":1.2.0. */
static void set_versions(js *properties, const char *answer)
{
    AUTO(list_free) struct list words = {0};
    list_split(&words, answer ? answer : "1.0.0 1.1.0 1.2.0 3.0.0", " \n:");
    js *languages = js_set(properties, "CL_DEVICE_OPENCL_C_ALL_VERSIONS", js_array());
    for (size_t i = 0; i < words.count; i++)
        if (is_digit(*words.items[i]))
            js_push(languages, named_version("OpenCL C", words.items[i]));
}

void intel_set_up(const struct target *target, const struct ocloc_chip *chip,
                  struct ocloc_settings *settings)
{
    AUTO(list_free) struct list names = {0};
    list_split(&names, chip->extensions, " \n");
    /* Each feature has its version after a colon. */
    list_split(&names, chip->features, " \n:");
    if (!names.count) {
        add_offers(&names, chip->architecture);
        list_extend(&settings->runtime_offers, &names);
    }
    js *properties = set_gpu_properties(target, "Intel(R) Corporation", 0x8086);
    js_set_text(properties, "CL_DRIVER_VERSION", target->entry.version);
    js_set_text(properties, "CL_DEVICE_VERSION", "OpenCL 3.0 NEO ");
    js_set_text(properties, "CL_DEVICE_OPENCL_C_VERSION", "OpenCL C 1.2 ");
    js_set_text(properties, "CL_DEVICE_IL_VERSION", "SPIR-V_1.2 ");
    set_language(properties, &names);
    set_versions(properties, chip->languages);
    /* Only older releases need this, and of their chips only Xe-HPC has the wide registers. */
    settings->register_size = chip->architecture / 10 == 126 ? 64 : 32;
    const struct intel_generation *generation = intel_generation_of(chip->architecture);
    if (!generation)
        return;
    settings->local_memory_limit = generation->local_kib * UINT64_C(1024);
    js_set_uint(properties, "CL_DEVICE_LOCAL_MEM_SIZE", settings->local_memory_limit);
    js_set_uint(properties, "CL_DEVICE_MAX_WORK_GROUP_SIZE", generation->group_limit);
}
