/* The throwaway host program that clprobe is measured against: build one file, make its kernels. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

enum { MOST_BYTES = 1 << 22, MOST_KERNELS = 1024 };

int main(int argc, char **argv)
{
    static char source[MOST_BYTES];
    static cl_kernel kernels[MOST_KERNELS];
    FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fputs("usage: baseline FILE OPTIONS\n", stderr);
        return 2;
    }
    const char *text = source;
    const size_t length = fread(source, 1, sizeof source - 1, file);
    fclose(file);

    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    cl_uint count = 0;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 3;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &text, &length, NULL);
    if (clBuildProgram(program, 1, &device, argv[2], NULL, NULL) ||
        clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &count))
        return 1;
    printf("%u kernels\n", count);
    return 0;
}
