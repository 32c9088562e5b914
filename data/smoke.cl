/* The smoke test. It keeps to OpenCL C 1.0, so that every device can build it. */

/* Four elements per work-item reach a GPU's full bandwidth; the tail goes one by one. */
__kernel void vecadd(__global const float4 *a, __global const float4 *b, __global float4 *c,
                     const uint n)
{
    const size_t i = get_global_id(0);
    if (i < n / 4) {
        c[i] = a[i] + b[i];
    } else if (i == n / 4) {
        for (uint k = n / 4 * 4; k < n; k++)
            ((__global float *)c)[k] = ((__global const float *)a)[k] + ((__global const float *)b)[k];
    }
}

/* Neighbouring work-items store into one word, which some devices get wrong. */
__kernel void bytes(__global const uchar *in, __global uchar *out)
{
    const size_t i = get_global_id(0);
    out[i] = in[i] + 1;
}

__kernel void grid(__global uint *out)
{
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);
    out[y * get_global_size(0) + x] = y * 1000 + x;
}
