
typedef struct { char tag; float4 gain; int count; } settings;
kernel void mix_in(global float *out, settings s, uchar2 pair, long big, local float *room,
                   global float *absent)
{
    const size_t i = get_global_id(0) - get_global_offset(0);
    room[get_local_id(0)] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = room[get_local_size(0) - 1] + s.gain.z * s.count + s.tag + pair.y + (big >> 40) + !absent;
}
kernel void chain(global const float *in, global float *out, global float *last)
{
    out[0] = 5;
    last[0] = in[get_global_id(0) + 256] + in[0];
}
