#include "opencl/known.h"

/* From Khronos's registry, and from what drivers report beyond it. */
static const struct {
    const char *prefix;
    const char *endings;
} vendors[] = {
    {"__opencl_c_",
     "3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_all_devices "
     "atomic_scope_device device_enqueue ext_image_unorm_int_2_101010 "
     "ext_image_unsigned_10x6_12x4_14x2 fp16 fp64 generic_address_space images int64 "
     "integer_dot_product_input_4x8bit integer_dot_product_input_4x8bit_packed "
     "kernel_clock_scope_device kernel_clock_scope_sub_group kernel_clock_scope_work_group pipes "
     "program_scope_global_variables read_write_images subgroups work_group_collective_functions "
     "ext_fp16_global_atomic_add ext_fp16_global_atomic_min_max ext_fp16_local_atomic_add "
     "ext_fp16_local_atomic_min_max ext_fp32_global_atomic_add ext_fp32_global_atomic_min_max "
     "ext_fp32_local_atomic_add ext_fp32_local_atomic_min_max ext_fp64_global_atomic_add "
     "ext_fp64_global_atomic_min_max ext_fp64_local_atomic_add ext_fp64_local_atomic_min_max "
     "ext_fp16_global_atomic_load_store ext_fp16_local_atomic_load_store"},
    {"cl_APPLE_", "ContextLoggingFunctions SetMemObjectDestructor"},
    {"cl_amd_", "assembly_program copy_buffer_p2p device_attribute_query fp64 media_ops media_ops2 "
                "object_metadata svm"},
    {"cl_arm_",
     "controlled_kernel_termination core_id import_memory import_memory_android_hardware_buffer "
     "import_memory_dma_buf import_memory_host import_memory_protected "
     "integer_dot_product_accumulate_int16 integer_dot_product_accumulate_int8 "
     "integer_dot_product_accumulate_saturate_int8 integer_dot_product_int8 job_slot_selection "
     "non_uniform_work_group_size printf protected_memory_allocation scheduling_controls "
     "shared_virtual_memory"},
    {"cl_ext_",
     "atomic_counters_32 atomic_counters_64 buffer_device_address cxx_for_opencl device_fission "
     "float_atomics image_from_buffer image_raw10_raw12 image_requirements_info "
     "image_unorm_int_2_101010 image_unsigned_10x6_12x4_14x2 immutable_memory_objects "
     "migrate_memobject"},
    {"cl_img_", "bitwise_ops cached_allocations cancel_command generate_mipmap matrix_multiply "
                "mem_properties memory_management safety_mechanisms scheduling_controls swap_ops "
                "unified_svm_external_memory_dma_buf use_gralloc_ptr yuv_image"},
    {"cl_intel_",
     "accelerator advanced_motion_estimation bfloat16_conversions command_queue_families "
     "create_buffer_with_properties create_mem_object_properties device_attribute_query "
     "device_partition_by_names device_side_avc_motion_estimation dot_accumulate "
     "driver_diagnostics dx9_media_sharing egl_image_yuv exec_by_local_thread fpga_host_pipe "
     "kernel_allocations_info media_block_io mem_alloc_buffer_location mem_channel_property "
     "mem_force_host_memory motion_estimation packed_yuv planar_yuv program_scope_host_pipe "
     "queue_no_sync_operations required_subgroup_size sharing_format_query "
     "sharing_format_query_d3d10 sharing_format_query_d3d11 sharing_format_query_dx9 "
     "sharing_format_query_gl sharing_format_query_va_api simultaneous_sharing "
     "spirv_device_side_avc_motion_estimation spirv_media_block_io spirv_subgroups "
     "split_work_group_barrier subgroup_2d_block_io subgroup_buffer_prefetch "
     "subgroup_extended_block_read subgroup_local_block_io subgroup_matrix_multiply_accumulate "
     "subgroup_matrix_multiply_accumulate_tf32 subgroup_split_matrix_multiply_accumulate "
     "subgroups subgroups_char subgroups_long subgroups_short unified_shared_memory "
     "va_api_media_sharing"},
    {"cl_khr_",
     "3d_image_writes async_work_group_copy_fence byte_addressable_store command_buffer "
     "command_buffer_multi_device command_buffer_mutable_dispatch create_command_queue "
     "d3d10_sharing d3d11_sharing depth_images device_enqueue_local_arg_types device_uuid "
     "dx9_media_sharing egl_event egl_image expect_assume extended_async_copies extended_bit_ops "
     "extended_versioning external_memory external_memory_android_hardware_buffer "
     "external_memory_dma_buf external_memory_opaque_fd external_memory_win32 external_semaphore "
     "external_semaphore_dx_fence external_semaphore_opaque_fd external_semaphore_sync_fd "
     "external_semaphore_win32 fp16 fp64 gl_depth_images gl_event gl_msaa_sharing gl_sharing "
     "global_int32_base_atomics global_int32_extended_atomics icd icd_unloadable il_program "
     "image2d_from_buffer initialize_memory int64_base_atomics int64_extended_atomics "
     "integer_dot_product kernel_clock local_int32_base_atomics local_int32_extended_atomics "
     "mipmap_image mipmap_image_writes pci_bus_info priority_hints select_fprounding_mode "
     "semaphore spir spirv_extended_debug_info spirv_linkonce_odr "
     "spirv_no_integer_wrap_decoration spirv_queries srgb_image_writes subgroup_ballot "
     "subgroup_clustered_reduce subgroup_extended_types subgroup_named_barrier "
     "subgroup_non_uniform_arithmetic subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle "
     "subgroup_shuffle_relative subgroups suggested_local_work_size terminate_context "
     "throttle_hints unified_svm work_group_uniform_arithmetic"},
    {"cl_loader_", "info layers"},
    {"cl_nv_", "compiler_options copy_opts create_buffer device_attribute_query kernel_attribute "
               "pragma_unroll"},
    {"cl_pocl_", "content_size pinned_buffers"},
    {"cl_qcom_",
     "android_native_buffer_host_ptr ext_host_ptr ext_host_ptr_iocoherent ion_host_ptr perf_hint"},
    {"cles_khr_", "2d_image_array_writes int64"},
};

void add_known_extensions(struct list *names)
{
    for (size_t v = 0; v < COUNT_OF(vendors); v++) {
        AUTO(list_free) struct list endings = {0};
        list_split(&endings, vendors[v].endings, " ");
        for (size_t i = 0; i < endings.count; i++)
            list_add_owned(names, xformat("%s%s", vendors[v].prefix, endings.items[i]));
    }
}

bool has_vendor_prefix(const char *name)
{
    for (size_t v = 0; v < COUNT_OF(vendors); v++)
        if (starts_with_nocase(name, vendors[v].prefix))
            return true;
    return false;
}
