/* The built-ins and macros of NVIDIA's driver 580, in terms of clang's own header. */

#if __OPENCL_C_VERSION__ >= 200
#define cl_khr_mipmap_image 1
#endif
#include <opencl-c.h>

/* The macros of extensions are not those that the device reports. */
#define cl_clang_storage_class_specifiers 1
#define cl_khr_gl_sharing 1
#pragma OPENCL EXTENSION cl_khr_gl_sharing : begin
#pragma OPENCL EXTENSION cl_khr_gl_sharing : end
#undef cl_khr_device_uuid
#undef cl_khr_external_memory
#undef cl_khr_external_memory_opaque_fd
#undef cl_khr_external_semaphore
#undef cl_khr_external_semaphore_opaque_fd
#undef cl_khr_gl_event
#undef cl_khr_pci_bus_info
#undef cl_khr_semaphore
#undef cl_nv_compiler_options
#undef cl_nv_copy_opts
#undef cl_nv_create_buffer
#undef cl_nv_device_attribute_query
#undef cl_nv_kernel_attribute

#undef __OPENCL_VERSION__
#define __OPENCL_VERSION__ __OPENCL_C_VERSION__
#define __NV_CL_C_VERSION __OPENCL_C_VERSION__
#undef __CUDA_ARCH__
#undef __GNUC__
#undef __clang_major__
#define __clang_major__ 7
#undef CL_QUEUED
#undef CL_RUNNING
#undef CL_SUBMITTED
#undef MAX_WORK_DIM
#undef NULL
#define NULL 0

/* Its half has arithmetic and vectors, and no built-in function takes it. */
#ifndef cl_khr_fp16
typedef half half2 __attribute__((ext_vector_type(2)));
typedef half half3 __attribute__((ext_vector_type(3)));
typedef half half4 __attribute__((ext_vector_type(4)));
typedef half half8 __attribute__((ext_vector_type(8)));
typedef half half16 __attribute__((ext_vector_type(16)));

/* So as_int and its kind are overloaded functions, which also promote a narrower argument. */
#define __builtin_astype(value, type) (as_##type)(value)
#define __FROM(T, U) T __attribute__((overloadable, const))(as_##T)(U);
#define __FROM_BOTH(T, U) __FROM(T, U) __FROM(T, u##U)
#define __AS_1(T) __FROM_BOTH(T, char)
#define __AS_2(T) __FROM_BOTH(T, char2) __FROM_BOTH(T, short)
#define __AS_4(T) __FROM_BOTH(T, char3) __FROM_BOTH(T, char4) __FROM_BOTH(T, short2) \
    __FROM_BOTH(T, int) __FROM(T, float)
#define __AS_8(T) __FROM_BOTH(T, char8) __FROM_BOTH(T, short3) __FROM_BOTH(T, short4) \
    __FROM_BOTH(T, int2) __FROM(T, float2) __FROM_BOTH(T, long) __FROM(T, double)
#define __AS_16(T) __FROM_BOTH(T, char16) __FROM_BOTH(T, short8) __FROM_BOTH(T, int3) \
    __FROM_BOTH(T, int4) __FROM(T, float3) __FROM(T, float4) __FROM_BOTH(T, long2) \
    __FROM(T, double2)
#define __AS_32(T) __FROM_BOTH(T, short16) __FROM_BOTH(T, int8) __FROM(T, float8) \
    __FROM_BOTH(T, long3) __FROM_BOTH(T, long4) __FROM(T, double3) __FROM(T, double4)
#define __AS_64(T) __FROM_BOTH(T, int16) __FROM(T, float16) __FROM_BOTH(T, long8) \
    __FROM(T, double8)
#define __AS_128(T) __FROM_BOTH(T, long16) __FROM(T, double16)
#define __WIDTHS(T, A, B, C, D, E) A(T) B(T##2) C(T##3) C(T##4) D(T##8) E(T##16)
__WIDTHS(char, __AS_1, __AS_2, __AS_4, __AS_8, __AS_16)
__WIDTHS(uchar, __AS_1, __AS_2, __AS_4, __AS_8, __AS_16)
__WIDTHS(short, __AS_2, __AS_4, __AS_8, __AS_16, __AS_32)
__WIDTHS(ushort, __AS_2, __AS_4, __AS_8, __AS_16, __AS_32)
__WIDTHS(int, __AS_4, __AS_8, __AS_16, __AS_32, __AS_64)
__WIDTHS(uint, __AS_4, __AS_8, __AS_16, __AS_32, __AS_64)
__WIDTHS(float, __AS_4, __AS_8, __AS_16, __AS_32, __AS_64)
__WIDTHS(long, __AS_8, __AS_16, __AS_32, __AS_64, __AS_128)
__WIDTHS(ulong, __AS_8, __AS_16, __AS_32, __AS_64, __AS_128)
__WIDTHS(double, __AS_8, __AS_16, __AS_32, __AS_64, __AS_128)
__AS_8(size_t) __AS_8(ptrdiff_t) __AS_8(intptr_t) __AS_8(uintptr_t)
#endif

/* The atomics of OpenCL 1.1 are those of the extensions, so they take long as well. */
float __attribute__((overloadable)) atom_xchg(volatile __global float *, float);
float __attribute__((overloadable)) atom_xchg(volatile __local float *, float);
#define atomic_add atom_add
#define atomic_and atom_and
#define atomic_cmpxchg atom_cmpxchg
#define atomic_dec atom_dec
#define atomic_inc atom_inc
#define atomic_max atom_max
#define atomic_min atom_min
#define atomic_or atom_or
#define atomic_sub atom_sub
#define atomic_xchg atom_xchg
#define atomic_xor atom_xor

/* The native functions take doubles too, and all half functions but one are macros. */
#define __PURE __attribute__((overloadable, const))
#define __DOUBLES(F, name) F(double, name) F(double2, name) F(double3, name) F(double4, name) \
    F(double8, name) F(double16, name)
#define __UNARY(T, name) T __PURE name(T);
#define __BINARY(T, name) T __PURE name(T, T);
__DOUBLES(__BINARY, half_powr) __DOUBLES(__BINARY, native_powr) __DOUBLES(__BINARY, native_divide)
__DOUBLES(__UNARY, native_cos) __DOUBLES(__UNARY, native_exp) __DOUBLES(__UNARY, native_exp2)
__DOUBLES(__UNARY, native_exp10) __DOUBLES(__UNARY, native_log) __DOUBLES(__UNARY, native_log2)
__DOUBLES(__UNARY, native_log10) __DOUBLES(__UNARY, native_recip) __DOUBLES(__UNARY, native_rsqrt)
__DOUBLES(__UNARY, native_sin) __DOUBLES(__UNARY, native_sqrt) __DOUBLES(__UNARY, native_tan)
#define half_cos(x) native_cos(x)
#define half_divide(x, y) ((x) / (y))
#define half_exp(x) native_exp(x)
#define half_exp2(x) native_exp2(x)
#define half_exp10(x) native_exp10(x)
#define half_log(x) native_log(x)
#define half_log2(x) native_log2(x)
#define half_log10(x) native_log10(x)
#define half_recip(x) native_recip(x)
#define half_rsqrt(x) native_rsqrt(x)
#define half_sin(x) native_sin(x)
#define half_sqrt(x) native_sqrt(x)
#define half_tan(x) native_tan(x)

/* One element can be loaded and stored as vectors are. */
#define __IN(T, space) T __attribute__((overloadable, pure)) vload(size_t, const space T *);
#define __OUT(T, space) __IN(T, space) void __attribute__((overloadable)) vstore(T, size_t, space T *);
#define __ELEMENT(T) __IN(T, __constant) __OUT(T, __global) __OUT(T, __local) __OUT(T, __private)
__ELEMENT(char) __ELEMENT(uchar) __ELEMENT(short) __ELEMENT(ushort) __ELEMENT(int) __ELEMENT(uint)
__ELEMENT(long) __ELEMENT(ulong) __ELEMENT(float) __ELEMENT(double)

/* One half can be loaded and stored as aligned too. */
#define vloada_half vload_half
#define vstorea_half vstore_half
#define vstorea_half_rte vstore_half_rte
#define vstorea_half_rtn vstore_half_rtn
#define vstorea_half_rtp vstore_half_rtp
#define vstorea_half_rtz vstore_half_rtz

/* Its infinities are calls, so they cannot initialise a constant. */
float __PURE __int_as_float(int);
int __PURE __float_as_int(float);
#undef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#undef HUGE_VALF
#define HUGE_VALF INFINITY
#undef HUGE_VAL
#define HUGE_VAL ((double)INFINITY)

#if __OPENCL_C_VERSION__ < 200
#define CLK_IMAGE_MEM_FENCE 4
#undef CLK_DEPTH
#undef CLK_DEPTH_STENCIL
#undef CLK_UNORM_INT24
void __attribute__((overloadable)) work_group_barrier(cl_mem_fence_flags);
size_t __PURE get_enqueued_local_size(uint);
#define pipe _Pragma("GCC error \"'pipe' is a keyword in every version of the language\"") pipe
#endif

/* These helpers have names that a program might use. */
#undef __BINARY
#undef __DOUBLES
#undef __ELEMENT
#undef __FROM
#undef __IN
#undef __OUT
#undef __PURE
#undef __UNARY
#undef __WIDTHS

/* These came to clang after version 7. */
#define _BitInt __lacks_BitInt
#define __builtin_bit_cast __lacks_builtin_bit_cast
#define __builtin_elementwise_abs __lacks_builtin_elementwise_abs
#define __builtin_elementwise_fma __lacks_builtin_elementwise_fma
#define __builtin_elementwise_max __lacks_builtin_elementwise_max
#define __builtin_elementwise_min __lacks_builtin_elementwise_min
#define __builtin_expect_with_probability __lacks_builtin_expect_with_probability
#define __builtin_reduce_add __lacks_builtin_reduce_add
#define __builtin_reduce_max __lacks_builtin_reduce_max
#define __builtin_reduce_min __lacks_builtin_reduce_min
#define __builtin_rotateleft32 __lacks_builtin_rotateleft32
#define __builtin_rotateleft64 __lacks_builtin_rotateleft64
#define __builtin_rotateright32 __lacks_builtin_rotateright32
#define __builtin_rotateright64 __lacks_builtin_rotateright64

/* A program that asks for a built-in that is not listed here takes its other way. */
#undef __has_builtin
#define __has_builtin(name) __has##name
#define __has__builtin_add_overflow 1
#define __has__builtin_assume 1
#define __has__builtin_bitreverse32 1
#define __has__builtin_bswap32 1
#define __has__builtin_bswap64 1
#define __has__builtin_clz 1
#define __has__builtin_convertvector 1
#define __has__builtin_ctz 1
#define __has__builtin_expect 1
#define __has__builtin_nontemporal_load 1
#define __has__builtin_nontemporal_store 1
#define __has__builtin_popcount 1
#define __has__builtin_prefetch 1
#define __has__builtin_shufflevector 1
#define __has__builtin_unreachable 1
