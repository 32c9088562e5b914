/*
 * The kernels of `clprobe smoke --all`. Each is built alone, with its CHECK_ macro defined.
 * `in` has 256 words, and every byte of `out` starts as 0xFF. All results are exact, so that no
 * device's rounding can matter. src/run/smoke/answers.c computes them too.
 */
#define INPUT(i) in[(i) % 256]

#ifdef CHECK_fp64
#ifdef VENDOR_DOUBLES
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
/* That extension does not round these correctly. */
#define ROOT_OF_SQUARE(x) (x)
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define ROOT_OF_SQUARE(x) ((x) * (x) / sqrt((x) * (x)))
#endif
__kernel void check_fp64(__global const uint *in, __global double *out)
{
    const size_t i = get_global_id(0);
    const double odd = in[i] >> 8 | 1;
    out[i] = (in[i] + 0.25) * 1020.0 + ROOT_OF_SQUARE(odd);
}
#endif

#ifdef CHECK_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__kernel void check_fp16(__global const uint *in, __global half *out)
{
    const size_t i = get_global_id(0);
    const half a = (half)(in[i] >> 27) + (half)0.5f;
    const half b = (half)(in[i] & 30);
    out[i] = a * b + (half)3;
}
#endif

#ifdef CHECK_int64
__kernel void check_int64(__global const uint *in, __global ulong *out)
{
    const size_t i = get_global_id(0);
    const ulong x = (ulong)in[i] << 32 | INPUT(i + 1);
    out[i] = x * x + x / (in[i] | 1) + (x >> i % 64);
}
#endif

#ifdef CHECK_atomics32
#ifdef ATOMICS_BY_EXTENSION
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#define ATOMIC(name) atom_##name
#else
#define ATOMIC(name) atomic_##name
#endif
#define CHECK_ATOMICS check_atomics32
typedef uint word;
#endif

#ifdef CHECK_atomics64
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ATOMIC(name) atom_##name
#define CHECK_ATOMICS check_atomics64
typedef ulong word;
#endif

#ifdef CHECK_ATOMICS
__kernel void CHECK_ATOMICS(__global const uint *in, __global word *out)
{
    const word amount = (word)INPUT(get_global_id(0)) * 4099;
    const word untouched = ~(word)0;
    ATOMIC(add)(&out[0], amount);
    ATOMIC(sub)(&out[1], amount);
    /* One work-item alone may find each of these untouched. */
    if (ATOMIC(cmpxchg)(&out[2], untouched, (word)7) == untouched)
        ATOMIC(dec)(&out[4]);
    if (ATOMIC(xchg)(&out[3], (word)7) == untouched)
        ATOMIC(dec)(&out[4]);
    /* A ticket that is given twice leaves another's place empty. */
    const word ticket = ATOMIC(inc)(&out[5]) + 1;
    if (ticket < get_global_size(0))
        out[6 + ticket] = ticket;
}
#endif

#ifdef CHECK_local_memory
__kernel void check_local_memory(__global const uint *in, __global uint *out, __local uint *ring)
{
    __local uint from_last;
    const uint place = get_local_id(0);
    const uint size = get_local_size(0);
    uint value = INPUT(get_global_id(0) + get_group_id(0));
    if (place == size - 1)
        from_last = value;
    /* Three turns mirror the group. */
    for (uint turn = 0; turn < 3; turn++) {
        ring[place] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = ring[size - 1 - place] + from_last;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = value;
}
#endif

#ifdef CHECK_work_group
__kernel void check_work_group(__global const uint *in, __global uint *out)
{
    const uint size = get_local_size(0) * get_local_size(1);
    const uint place = get_local_id(1) * get_local_size(0) + get_local_id(0);
    __global uint *own = out + get_group_id(0) * size;
    own[place] = INPUT(place) + place;
    barrier(CLK_GLOBAL_MEM_FENCE);
    const uint opposite = own[size - 1 - place];
    barrier(CLK_GLOBAL_MEM_FENCE);
    own[place] = opposite + size;
}
#endif

#ifdef CHECK_images
__constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
/* The last column reads beyond the edge. */
__kernel void check_images(__read_only image2d_t in, __write_only image2d_t out)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    write_imageui(out, (int2)(x, y), read_imageui(in, nearest, (int2)(x + 1, y)).wzyx);
}
#endif

#ifdef CHECK_image3d_writes
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
__kernel void check_image3d_writes(__global const uint4 *in, __write_only image3d_t out)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int z = get_global_id(2);
    const uint4 pixel = in[(z * get_global_size(1) + y) * get_global_size(0) + x];
    write_imageui(out, (int4)(x, y, z, 0), pixel * 3 + 7);
}
#endif

#ifdef CHECK_subgroups
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
__kernel void check_subgroups(__global const uint *in, __global uint *out)
{
    const uint value = INPUT(get_global_id(0)) >> 8;
    __global uint *own = out + 6 * get_global_id(0);
    own[0] = get_sub_group_id();
    own[1] = get_sub_group_local_id();
    own[2] = get_sub_group_size();
    own[3] = sub_group_reduce_add(value);
    own[4] = sub_group_scan_inclusive_add(value);
    own[5] = sub_group_broadcast(value, 0u);
}
#endif

#ifdef CHECK_svm
/* `in` starts with the host's pointer to its second half. */
__kernel void check_svm(__global const uint *in, __global uint *out)
{
    __global const uint *second_half = *(__global const uint *__global const *)in;
    const size_t i = get_global_id(0);
    out[i] = second_half[i % 128] + (uint)i;
}
#endif

#ifdef CHECK_printf
/* One work-item prints, since the output of several may be mixed. */
__kernel void check_printf(__global const uint *in, __global uint *out)
{
    const size_t i = get_global_id(0);
    out[i] = in[i] * 3 + 7;
    if (i == 0)
        printf("%s %d %#x %.2f %v2hlu\n", "clprobe", -(int)(in[0] & 15), in[0],
               (float)(in[0] & 15) + 0.25f, (uint2)(in[0] & 15, in[1] & 15));
}
#endif

#ifdef CHECK_linking
uint from_library(uint x);
__kernel void check_linking(__global const uint *in, __global uint *out)
{
    out[get_global_id(0)] = from_library(in[get_global_id(0)]);
}
#endif

#ifdef CHECK_library
uint from_library(uint x)
{
    return x * 3 + 7;
}
#endif

#ifdef CHECK_binary
__kernel void check_binary(__global const uint *in, __global uint *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] * 3 + 7;
}
#endif

#ifdef CHECK_profiling
__kernel void check_profiling(__global const uint *in, __global uint *out)
{
    out[get_global_id(0)] = in[get_global_id(0)] * 3 + 7;
}
#endif
