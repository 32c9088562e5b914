
kernel void sample(read_only image2d_t in, sampler_t sampler, write_only image2d_t out)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, sampler, convert_float2(at) * 0.21f - 0.4f));
}
kernel void slice(read_only image3d_t in, read_only image2d_array_t layers, global float4 *out)
{
    const sampler_t plain = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    *out = read_imagef(in, plain, (int4)(1, 2, 3, 0)) + read_imagef(layers, plain, (int4)(2, 1, 3, 0));
}
