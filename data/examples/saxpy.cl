/* clprobe run saxpy.cl -a a=2 -a x=iota:8 -a y=fill:8:1 --print y */
__kernel void saxpy(const float a, __global const float *x, __global float *y)
{
    const size_t i = get_global_id(0);
    y[i] += a * x[i];
}
