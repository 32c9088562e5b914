/* The names of enum values and of bits. Each table ends with a row that has no name. */
#ifndef CLPROBE_OPENCL_CONSTANTS_H
#define CLPROBE_OPENCL_CONSTANTS_H

#include <stdint.h>

struct constant {
    uint64_t value;
    const char *name;
};

extern const struct constant external_memory_handle_type_khr_names[];
extern const struct constant semaphore_type_khr_names[];
extern const struct constant external_semaphore_handle_type_khr_names[];
extern const struct constant platform_command_buffer_caps_khr_names[];
extern const struct constant svm_caps_khr_names[];
extern const struct constant device_type_names[];
extern const struct constant feature_caps_intel_names[];
extern const struct constant fp_config_names[];
extern const struct constant integer_dot_product_caps_names[];
extern const struct constant mem_cache_type_names[];
extern const struct constant local_mem_type_names[];
extern const struct constant mem_alloc_flags_img_names[];
extern const struct constant svm_caps_names[];
extern const struct constant svm_caps_arm_names[];
extern const struct constant usm_caps_intel_names[];
extern const struct constant atomic_caps_names[];
extern const struct constant fp_atomic_caps_ext_names[];
extern const struct constant exec_caps_names[];
extern const struct constant queue_properties_names[];
extern const struct constant queue_caps_intel_names[];
extern const struct constant device_enqueue_caps_names[];
extern const struct constant command_buffer_caps_khr_names[];
extern const struct constant mutable_dispatch_fields_khr_names[];
extern const struct constant scheduling_controls_caps_arm_names[];
extern const struct constant scheduling_controls_caps_img_names[];
extern const struct constant terminate_capability_khr_names[];
extern const struct constant controlled_termination_caps_arm_names[];
extern const struct constant kernel_clock_caps_khr_names[];
extern const struct constant partition_property_names[];
extern const struct constant affinity_domain_names[];
extern const struct constant partition_property_ext_names[];
extern const struct constant affinity_domain_ext_names[];
extern const struct constant channel_order_names[];
extern const struct constant channel_type_names[];

#endif
