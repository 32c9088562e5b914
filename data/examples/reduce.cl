/* clprobe run reduce.cl -k sum --local 8 -a in=iota:16 -a sums=zeros:2 --global 16 --print sums */
__kernel void sum(__global const int *in, __global int *sums, __local int *partial)
{
    const size_t me = get_local_id(0);
    partial[me] = in[get_global_id(0)];
    for (size_t stride = 1; stride < get_local_size(0); stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me % (2 * stride) == 0 && me + stride < get_local_size(0))
            partial[me] += partial[me + stride];
    }
    if (me == 0)
        sums[get_group_id(0)] = partial[0];
}

__kernel void clear(__global int *values)
{
    values[get_global_id(0)] = 0;
}
