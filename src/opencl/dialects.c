#include "opencl/dialects.h"

#define WHOLE_HEADER "#include <opencl-c.h>\n"

/* All that is said of NVIDIA was measured on driver 580; tests/cases/nvidia.json has the record. */
static const struct ptx_rules ptx = {
    .instructions =
        "abs activemask add addc alloca and applypriority atom bar barrier bfe bfi bfind bmsk bra "
        "brev brkpt brx call cctl clusterlaunchcontrol clz cnot copysign cos cp createpolicy cvt "
        "cvta discard div dp2a dp4a elect ex2 exit fence fma fns getctarank griddepcontrol "
        "isspacep "
        "istypep ld ldmatrix ldu lg2 lop3 mad mad24 madc mapa match max mbarrier membar min mma "
        "mov movmatrix mul mul24 multimem nanosleep neg not or pmevent popc prefetch prefetchu "
        "prmt rcp red redux rem ret rsqrt sad selp set setmaxnreg setp shf shfl shl shr sin slct "
        "sqrt st stackrestore stacksave stmatrix sub subc suld suq sured sust szext tanh tcgen05 "
        "tensormap testp tex tld4 trap txq vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 "
        "vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vote vset vset2 vset4 vshl vshr vsub vsub2 "
        "vsub4 wgmma wmma xor",
    .warp_instructions = "shfl vote",
    .library = "printf vprintf malloc free __assertfail __translate_sampler_* __to_global "
               "__to_local __to_private __enqueue_kernel* __get_kernel_* __atomic_* __sync_* "
               "get_global_linear_id get_local_linear_id work_group_all work_group_any "
               "__nv_sinf __nv_cosf __nv_expf __nv_exp __nv_logf __nv_powf __nv_rsqrtf __nv_tanhf "
               "__nv_erff __nv_fast_*",
    /* The driver keeps four of the 64 KiB for itself. */
    .constant_bytes = 65532,
    /* The most that any of NVIDIA's chips takes. */
    .local_bytes = 232448,
    .argument_bytes = 32764,
};

static const struct option_syntax nvidia_syntax = {.blanks = " ", .quotes = "\"'", .escaped = ""};

/* NVIDIA's compiler is clang 7, which knows nothing of C23. */
static const char *const nvidia_errors[] = {
    "variadic macros are a Clang extension",
    "label at end of compound statement",
    "label followed by a declaration",
    "omitting the parameter name in a function definition",
    "use of a '#elif",
    NULL,
};

static const struct dialect dialects[] = {
    {
        .platform = "NVIDIA CUDA",
        .header = (const char *)nvidia_header,
        .triple_64 = "nvptx64-nvidia-nvcl",
        .triple_32 = "nvptx-nvidia-nvcl",
        /* These arguments give clang the warnings and errors of version 7, whatever CUDA is
           installed. */
        .arguments = "-fasm --cuda-path=/dev/null -Wno-unknown-warning-option "
                     "-Wno-error=int-conversion -Wno-error=implicit-int "
                     "-Wno-error=incompatible-pointer-types -Wbitwise-op-parentheses "
                     "-Wlogical-op-parentheses -Wno-implicit-const-int-float-conversion "
                     "-Wno-xor-used-as-pow -Wno-nan-infinity-disabled "
                     "-Wno-deprecated-non-prototype -Wno-default-const-init-unsafe",
        .hidden_features =
            "__opencl_c_generic_address_space __opencl_c_program_scope_global_variables "
            "__opencl_c_device_enqueue __opencl_c_pipes __opencl_c_read_write_images "
            "__opencl_c_work_group_collective_functions __opencl_c_atomic_order_acq_rel "
            "__opencl_c_atomic_order_seq_cst __opencl_c_atomic_scope_device "
            "__opencl_c_atomic_scope_all_devices cl_khr_depth_images",
        .hidden_pragmas = "cl_khr_fp16 cl_clang_storage_class_specifiers",
        .own_options =
            "-cl-nv-verbose -cl-nv-maxrregcount=* -cl-nv-opt-level=* -cl-nv-arch[!=]sm_* "
            "-cl-nv-cstd=* -nv-line-info -nv-debug-info -nv-m64",
        .refused_options =
            "-cl-std=??1.0 -cl-uniform-work-group-size -cl-no-subgroup-ifp -include*",
        .option_syntax = &nvidia_syntax,
        .refused_warnings = nvidia_errors,
        .refuses_nested_pointers = true,
        .takes_undeclared_functions = true,
        .ptx = &ptx,
    },
    {
        .platform = "AMD Accelerated Parallel Processing",
        .header = WHOLE_HEADER,
        .triple_64 = "amdgcn-amd-amdhsa",
        .arguments = "-nogpulib",
        .processors = "gfx*",
        .own_options = "-O[0-3] -fbin-* -fno-bin-*",
    },
    {
        .platform = "Intel*",
        .header = WHOLE_HEADER,
        .own_options = "-cl-intel-*",
    },
};

const struct dialect *dialect_of(const char *platform)
{
    for (size_t i = 0; platform && i < COUNT_OF(dialects); i++)
        if (wildcard_matches(dialects[i].platform, platform))
            return &dialects[i];
    return NULL;
}
