#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <direct.h>
#else
#include <unistd.h>
#endif

#define CHECK(call) check(call, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;

static inline void check(cl_int result, const char *call)
{
    if (result != CL_SUCCESS) {
        fprintf(stderr, "error %d from %s\n", result, call);
        exit(2);
    }
}

static inline void insist(int holds, const char *complaint, const char *subject)
{
    if (!holds) {
        fprintf(stderr, "%s %s\n", complaint, subject);
        exit(2);
    }
}

/* Without a choice, it takes the first device that there is. */
static inline void open_device(const char *choice)
{
    cl_platform_id platforms[64];
    cl_uint platform_count = 0;
    CHECK(clGetPlatformIDs(64, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count && p < 64; p++) {
        cl_device_id devices[64];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count);
        for (cl_uint d = 0; d < count && d < 64; d++) {
            char id[32];
            char name[1024] = "";
            snprintf(id, sizeof id, "%u:%u", p, d);
            clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
            if (!device && (!choice || strcmp(choice, id) == 0))
                device = devices[d];
            printf("%c %s  %s\n", device == devices[d] ? '*' : ' ', id, name);
        }
    }
    fflush(stdout);
    insist(device != NULL, "there is no device", choice ? choice : "at all");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
}

/* If *size is not 0, the file must have that size. */
static inline char *load(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    insist(file != NULL, "run this in its own directory: cannot open", path);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    char *bytes = calloc(length + 1, 1);
    rewind(file);
    insist(bytes && fread(bytes, 1, length, file) == length, "cannot read", path);
    insist(!*size || *size == length, "this file has the wrong size:", path);
    fclose(file);
    *size = length;
    return bytes;
}

static inline cl_program from_source(const char *path)
{
    size_t size = 0;
    char *text = load(path, &size);
    cl_program program =
        clCreateProgramWithSource(context, 1, (const char **)&text, &size, &status);
    check(status, "clCreateProgramWithSource");
    free(text);
    return program;
}

static inline cl_program from_binary(const char *path)
{
    size_t size = 0;
    char *bytes = load(path, &size);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size,
                                                   (const unsigned char **)&bytes, NULL, &status);
    check(status, "clCreateProgramWithBinary");
    free(bytes);
    return program;
}

#ifdef CL_VERSION_2_1
static inline cl_program from_spirv(const char *path)
{
    size_t size = 0;
    char *bytes = load(path, &size);
    cl_program program = clCreateProgramWithIL(context, bytes, size, &status);
    check(status, "clCreateProgramWithIL");
    free(bytes);
    return program;
}
#endif

/* The compiler runs in that directory, so that it finds the headers. NULL comes back from it. */
static inline void enter(const char *directory)
{
    static char home[4096];
    insist(*home || getcwd(home, sizeof home), "cannot find", "the working directory");
    directory = directory ? directory : home;
    insist(chdir(directory) == 0, "cannot enter", directory);
}

static inline cl_program check_build(cl_program program, const char *call)
{
    size_t size = 0;
    if (status != CL_SUCCESS && program)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size &&
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS)
        fprintf(stderr, "%s\n", log);
    free(log);
    check(status, call);
    enter(NULL);
    return program;
}

static inline cl_program build(cl_program program, const char *options, const char *directory)
{
    enter(directory);
    status = clBuildProgram(program, 1, &device, options, NULL, NULL);
    return check_build(program, "clBuildProgram");
}

/* Each embedded header has its name and then its file in the list, which ends with NULL. */
static inline void compile(cl_program program, const char *options, const char *directory,
                           const char *const *headers)
{
    cl_uint count = 0;
    while (headers[2 * count])
        count++;
    cl_program *texts = calloc(count + 1, sizeof(cl_program));
    const char **names = calloc(count + 1, sizeof *names);
    insist(texts && names, "out of", "memory");
    for (cl_uint i = 0; i < count; i++) {
        names[i] = headers[2 * i];
        texts[i] = from_source(headers[2 * i + 1]);
    }
    enter(directory);
    status = clCompileProgram(program, 1, &device, options, count, count ? texts : NULL,
                              count ? names : NULL, NULL, NULL);
    check_build(program, "clCompileProgram");
    free(texts);
    free(names);
}

static inline cl_program link_parts(const cl_program *parts, cl_uint count, const char *options)
{
    cl_program program =
        clLinkProgram(context, 1, &device, options, count, parts, NULL, NULL, &status);
    return check_build(program, "clLinkProgram");
}

static inline cl_kernel make_kernel(cl_program program, const char *name)
{
    char renamed[1024];
    cl_kernel kernel = clCreateKernel(program, name, &status);
    /* PoCL renames a kernel that is called like a built-in function. */
    snprintf(renamed, sizeof renamed, "_cl_%s", name);
    if (status == CL_INVALID_KERNEL_NAME)
        kernel = clCreateKernel(program, renamed, &status);
    check(status, "clCreateKernel");
    return kernel;
}

static inline cl_mem make_buffer(const char *path, size_t size, cl_mem_flags flags)
{
    char *bytes = load(path, &size);
    cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, size, bytes, &status);
    check(status, "clCreateBuffer");
    free(bytes);
    return buffer;
}

static inline cl_mem make_sub_buffer(cl_mem whole, size_t offset, size_t size)
{
    const cl_buffer_region region = {offset, size};
    cl_mem buffer = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    check(status, "clCreateSubBuffer");
    return buffer;
}

/* The three sizes are a region, so the last one of an array is its length. */
static inline cl_mem make_image(const char *path, size_t size, cl_mem_flags flags,
                                cl_mem_object_type type, cl_channel_order order,
                                cl_channel_type channel_type, size_t x, size_t y, size_t z)
{
    const cl_image_format format = {order, channel_type};
    const size_t origin[] = {0, 0, 0};
    const size_t region[] = {x, y, z};
    cl_image_desc shape = {
        .image_type = type, .image_width = x, .image_height = y, .image_depth = z};
    shape.image_array_size = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? y : z;
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        shape.buffer = make_buffer(path, size, CL_MEM_READ_WRITE);
    cl_mem image = clCreateImage(context, flags, &format, &shape, NULL, &status);
    check(status, "clCreateImage");
    char *bytes = load(path, &size);
    CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL));
    free(bytes);
    return image;
}

static inline cl_sampler make_sampler(cl_bool normalized, cl_addressing_mode addressing,
                                      cl_filter_mode filter)
{
    cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &status);
    check(status, "clCreateSampler");
    return sampler;
}

static inline void read_back(cl_mem memory, size_t size, char *bytes)
{
    const size_t origin[] = {0, 0, 0};
    const cl_image_info axes[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH,
                                  CL_IMAGE_ARRAY_SIZE};
    size_t region[] = {1, 1, 1, 1};
    cl_mem_object_type type = 0;
    CHECK(clGetMemObjectInfo(memory, CL_MEM_TYPE, sizeof type, &type, NULL));
    if (type == CL_MEM_OBJECT_BUFFER) {
        CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
        return;
    }
    for (size_t i = 0; i < 4; i++) {
        size_t length = 0;
        clGetImageInfo(memory, axes[i], sizeof length, &length, NULL);
        region[i] = length ? length : 1;
    }
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        region[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2] = region[3];
    CHECK(clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL));
}

/* One number of each element. It agrees if it is within either tolerance. */
struct number {
    size_t offset;
    enum { SIGNED, UNSIGNED, REAL } kind;
    size_t size;
    double absolute;
    double relative;
};

static inline double value_of_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                             : exponent     ? (1024.0 + fraction) * (1 << exponent) / (1 << 25)
                                            : fraction / (double)(1 << 24);
    return bits >> 15 ? -magnitude : magnitude;
}

static inline double value_of(const struct number *number, const char *element)
{
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
        float f32;
        double f64;
    } as;
    const size_t size = number->size;
    memcpy(&as, element + number->offset, size);
    if (number->kind == REAL)
        return size == 2 ? value_of_half(as.u16) : size == 4 ? as.f32 : as.f64;
    if (number->kind == SIGNED)
        return (double)(size == 1 ? as.i8 : size == 2 ? as.i16 : size == 4 ? as.i32 : as.i64);
    return (double)(size == 1 ? as.u8 : size == 2 ? as.u16 : size == 4 ? as.u32 : as.u64);
}

static inline double magnitude_of(double value)
{
    return value < 0 ? -value : value;
}

static inline int agree(const struct number *number, const char *actual, const char *expected)
{
    const double a = value_of(number, actual);
    const double b = value_of(number, expected);
    const double larger = magnitude_of(magnitude_of(a) > magnitude_of(b) ? a : b);
    if (memcmp(actual + number->offset, expected + number->offset, number->size) == 0 ||
        (isnan(a) && isnan(b)))
        return 1;
    if (!isfinite(a) || !isfinite(b) || (number->kind != REAL && number->size > 2))
        return 0;
    return magnitude_of(a - b) <= number->absolute ||
           magnitude_of(a - b) <= number->relative * larger;
}

/* Shows the first few numbers that differ from those in the file, and counts them all. */
static inline size_t compare(cl_mem memory, const char *path, size_t size, size_t stride,
                             const struct number *numbers)
{
    char *expected = load(path, &size);
    char *actual = calloc(size, 1);
    size_t count = 0;
    insist(actual != NULL, "out of", "memory");
    read_back(memory, size, actual);
    for (size_t at = 0; at + stride <= size; at += stride)
        for (const struct number *number = numbers; number->size; number++)
            if (!agree(number, actual + at, expected + at) && count++ < 5)
                printf("element %zu, at byte %zu, is %.9g, and %.9g in %s\n", at / stride,
                       at + number->offset, value_of(number, actual + at),
                       value_of(number, expected + at), path);
    const size_t rest = size % stride;
    count += memcmp(actual + size - rest, expected + size - rest, rest) != 0;
    printf("%zu numbers differ from %s\n", count, path);
    free(actual);
    free(expected);
    return count;
}
