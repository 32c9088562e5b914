#include "compile/hints/builtins.h"

#define WIDTH "{2,3,4,8,16}"
#define ANY_WIDTH "{,2,3,4,8,16}"
#define ROUNDING "{,_rte,_rtz,_rtp,_rtn}"
#define COLLECTIVE "{reduce,scan_inclusive,scan_exclusive}"
#define ANY_OPERATION "{add,mul,min,max,and,or,xor,logical_and,logical_or,logical_xor}"
#define ATOMIC                                                                       \
    "atomic_{load,store,exchange,compare_exchange_strong,compare_exchange_weak,"     \
    "flag_test_and_set,flag_clear,fetch_add,fetch_sub,fetch_or,fetch_xor,fetch_and," \
    "fetch_min,fetch_max}"
#define BLOCK_IO "intel_sub_group_block_{read,write}"
#define LONG_ATOMICS "cl_khr_int64_base_atomics+cl_khr_int64_extended_atomics"
#define SUBGROUPS "cl_khr_subgroups __opencl_c_subgroups"

/* clang-format off */
static const struct builtin builtins[] = {
    {BUILTIN_FUNCTION, 102, NULL, "popcount printf"},

    {BUILTIN_FUNCTION, 200, NULL,
     "ctz work_group_barrier get_{global,local}_linear_id get_enqueued_local_size "
     "ATOMIC_VAR_INIT atomic_{init,work_item_fence} " ATOMIC "_explicit"},
    {BUILTIN_TYPE, 200, NULL, "atomic_{int,uint,float,flag} memory_{order,scope}"},
    {BUILTIN_CONSTANT, 200, NULL,
     "memory_order_{relaxed,acquire,release,acq_rel} memory_scope_work_{item,group} "
     "ATOMIC_FLAG_INIT CLK_IMAGE_MEM_FENCE"},
    {BUILTIN_FUNCTION, 200, "__opencl_c_atomic_order_seq_cst+__opencl_c_atomic_scope_device", ATOMIC},
    {BUILTIN_CONSTANT, 200, "__opencl_c_atomic_order_seq_cst", "memory_order_seq_cst"},
    {BUILTIN_CONSTANT, 200, "__opencl_c_atomic_scope_device", "memory_scope_device"},
    {BUILTIN_CONSTANT, 200, "__opencl_c_atomic_scope_all_devices", "memory_scope_all_svm_devices"},
    {BUILTIN_CONSTANT, 300, "__opencl_c_atomic_scope_all_devices", "memory_scope_all_devices"},
    {BUILTIN_TYPE, 200, LONG_ATOMICS, "atomic_{long,ulong}"},
    {BUILTIN_TYPE, 200, LONG_ATOMICS, "atomic_{intptr,uintptr,size,ptrdiff}_t", true},
    {BUILTIN_TYPE, 200, LONG_ATOMICS "+cl_khr_fp64", "atomic_double"},
    {BUILTIN_TYPE, 200, "cl_ext_float_atomics+cl_khr_fp16", "atomic_half"},
    {BUILTIN_FUNCTION, 200, "__opencl_c_work_group_collective_functions",
     "work_group_{all,any,broadcast} work_group_" COLLECTIVE "_{add,min,max}"},
    {BUILTIN_FUNCTION, 200, "__opencl_c_generic_address_space", "to_{global,local,private} get_fence"},
    {BUILTIN_QUALIFIER, 200, "__opencl_c_generic_address_space", "{,__}generic"},
    {BUILTIN_FUNCTION, 200, "__opencl_c_pipes",
     "{read,write}_pipe {,work_group_}{reserve,commit}_{read,write}_pipe is_valid_reserve_id "
     "get_pipe_{num,max}_packets"},
    {BUILTIN_TYPE, 200, "__opencl_c_pipes", "reserve_id_t"},
    {BUILTIN_QUALIFIER, 200, "__opencl_c_pipes", "pipe"},
    {BUILTIN_FUNCTION, 200, "__opencl_c_device_enqueue",
     "enqueue_{kernel,marker} get_default_queue ndrange_{1,2,3}D {retain,release,create_user,is_valid}_event "
     "set_user_event_status capture_event_profiling_info "
     "get_kernel_{work_group_size,preferred_work_group_size_multiple}"},
    {BUILTIN_TYPE, 200, "__opencl_c_device_enqueue", "ndrange_t clk_event_t"},

    {BUILTIN_FUNCTION, 200, SUBGROUPS " cl_intel_subgroups",
     "get_{,max_}sub_group_size get_{,enqueued_}num_sub_groups get_sub_group_{,local_}id "
     "sub_group_{all,any,barrier,broadcast} sub_group_" COLLECTIVE "_{add,min,max}"},
    {BUILTIN_CONSTANT, 200, SUBGROUPS " cl_intel_subgroups", "memory_scope_sub_group"},
    {BUILTIN_FUNCTION, 0, "cl_khr_subgroup_non_uniform_vote",
     "sub_group_elect sub_group_non_uniform_{all,any,all_equal}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_subgroup_ballot",
     "sub_group_{non_uniform_broadcast,broadcast_first,inverse_ballot} get_sub_group_{eq,ge,gt,le,lt}_mask "
     "sub_group_ballot{,_bit_extract,_bit_count,_inclusive_scan,_exclusive_scan,_find_lsb,_find_msb}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_subgroup_non_uniform_arithmetic",
     "sub_group_non_uniform_" COLLECTIVE "_" ANY_OPERATION},
    {BUILTIN_FUNCTION, 0, "cl_khr_subgroup_shuffle", "sub_group_shuffle{,_xor}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_subgroup_shuffle_relative", "sub_group_shuffle_{up,down}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_subgroup_clustered_reduce", "sub_group_clustered_reduce_" ANY_OPERATION},
    {BUILTIN_FUNCTION, 0, "cl_khr_subgroup_rotate", "sub_group_{,clustered_}rotate"},
    {BUILTIN_FUNCTION, 0, "cl_khr_work_group_uniform_arithmetic",
     "work_group_" COLLECTIVE "_{mul,and,or,xor,logical_and,logical_or,logical_xor}"},

    {BUILTIN_TYPE, 0, "cl_khr_fp64", "double" ANY_WIDTH},
    {BUILTIN_FUNCTION, 0, "cl_khr_fp64", "convert_double" ANY_WIDTH ROUNDING " as_double" ANY_WIDTH},
    {BUILTIN_TYPE, 0, "cl_khr_fp16", "half" WIDTH},
    {BUILTIN_FUNCTION, 0, "cl_khr_fp16",
     "convert_half" ANY_WIDTH ROUNDING " as_half" ANY_WIDTH " {read,write}_imageh"},

    {BUILTIN_FUNCTION, 0,
     "cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics cl_khr_int64_base_atomics",
     "atom_{add,sub,xchg,inc,dec,cmpxchg}"},
    {BUILTIN_FUNCTION, 0,
     "cl_khr_global_int32_extended_atomics cl_khr_local_int32_extended_atomics cl_khr_int64_extended_atomics",
     "atom_{min,max,and,or,xor}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_extended_bit_ops",
     "bitfield_{insert,extract_signed,extract_unsigned} bit_reverse"},
    {BUILTIN_FUNCTION, 0, "cl_khr_integer_dot_product",
     "dot_acc_sat dot_{,acc_sat_}4x8packed_{uu_uint,ss_int,us_int,su_int}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_extended_async_copies", "async_work_group_copy_{2D2D,3D3D}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_async_work_group_copy_fence", "async_work_group_copy_fence"},
    {BUILTIN_FUNCTION, 0, "cl_khr_kernel_clock", "clock_read_{,hilo_}{device,work_group,sub_group}"},
    {BUILTIN_FUNCTION, 0, "cl_khr_mipmap_image", "get_image_num_mip_levels"},
    {BUILTIN_FUNCTION, 0, "cl_khr_gl_msaa_sharing", "get_image_num_samples"},

    {BUILTIN_FUNCTION, 0, "cl_intel_subgroups",
     "intel_sub_group_shuffle{,_up,_down,_xor} " BLOCK_IO "{,2,4,8}"},
    {BUILTIN_FUNCTION, 0, "cl_intel_subgroups_short cl_intel_subgroups_char",
     "intel_sub_group_broadcast intel_sub_group_" COLLECTIVE "_{add,min,max}"},
    {BUILTIN_FUNCTION, 0, "cl_intel_subgroups_short cl_intel_subgroups_char cl_intel_subgroups_long",
     BLOCK_IO "_ui{,2,4,8}"},
    {BUILTIN_FUNCTION, 0, "cl_intel_subgroups_short", BLOCK_IO "_us{,2,4,8}"},
    {BUILTIN_FUNCTION, 0, "cl_intel_subgroups_char", BLOCK_IO "_uc{,2,4,8,16}"},
    {BUILTIN_FUNCTION, 0, "cl_intel_subgroups_long", BLOCK_IO "_ul{,2,4,8}"},
    {BUILTIN_FUNCTION, 0, "cl_amd_media_ops",
     "amd_{bitalign,bytealign,lerp,pack,sad,sad4,sadhi} amd_unpack{0,1,2,3}"},
    {BUILTIN_FUNCTION, 0, "cl_amd_media_ops2", "amd_{bfe,bfm,max3,median3,min3,mqsad,msad,qsad,sadd,sadw}"},
    {BUILTIN_FUNCTION, 0, "cl_arm_integer_dot_product_int8", "arm_dot"},
    {BUILTIN_FUNCTION, 0,
     "cl_arm_integer_dot_product_accumulate_int8 cl_arm_integer_dot_product_accumulate_int16", "arm_dot_acc"},
    {BUILTIN_FUNCTION, 0, "cl_arm_integer_dot_product_accumulate_saturate_int8", "arm_dot_acc_sat"},
    {BUILTIN_FUNCTION, 0, "cl_arm_core_id", "arm_get_core_id"},
};
/* clang-format on */

/* The pattern ends at a space. */
static bool spells(const char *pattern, const char *name)
{
    for (; *pattern && *pattern != ' ' && *pattern != '{'; pattern++, name++)
        if (*pattern != *name)
            return false;
    if (*pattern != '{')
        return !*name;
    const char *rest = pattern + strcspn(pattern, "}") + 1;
    for (const char *choice = pattern + 1; choice < rest; choice += strcspn(choice, ",}") + 1) {
        const size_t length = strcspn(choice, ",}");
        if (strncmp(choice, name, length) == 0 && spells(rest, name + length))
            return true;
    }
    return false;
}

const struct builtin *builtin_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        for (const char *at = builtins[i].names; *at; at += strspn(at, " ")) {
            if (spells(at, name))
                return &builtins[i];
            at += strcspn(at, " ");
        }
    return NULL;
}

bool builtin_is_core_in_2_0(const struct builtin *builtin)
{
    return builtin->since == 200 &&
           (!builtin->providers || starts_with(builtin->providers, "__opencl_c_"));
}
