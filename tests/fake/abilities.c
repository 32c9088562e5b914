/* Images, SVM and the other ways to make a program: all succeed, and nothing is computed. */
#include "fake.h"

/* The signatures are OpenCL's, and a fake has no use for most of their parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

/* Four channels of 32 bits, the largest there is. */
enum { PIXEL_SIZE = 16 };

static void *succeed_with(void *object, cl_int *status)
{
    *status = CL_SUCCESS;
    return object;
}

static cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t row_pitch,
                              size_t slice_pitch, void *host, cl_int *status)
{
    return succeed_with(new_object(NULL, width * height * depth * PIXEL_SIZE), status);
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t pitch, void *host, cl_int *status)
{
    return create_image_3d(context, flags, format, width, height, 1, 0, 0, host, status);
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, void *host, cl_int *status)
{
    *status = enter("clCreateImage", "");
    return *status ? NULL
                   : create_image_3d(context, flags, format, shape->image_width,
                                     shape->image_height, shape->image_depth, 0, 0, host, status);
}

static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, const void *bytes, cl_uint waits,
                          const cl_event *events, cl_event *event)
{
    memcpy(((struct object *)image)->bytes, bytes, ((struct object *)image)->size);
    return CL_SUCCESS;
}

static cl_int read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                         const size_t *origin, const size_t *region, size_t row_pitch,
                         size_t slice_pitch, void *bytes, cl_uint waits, const cl_event *events,
                         cl_event *event)
{
    memcpy(bytes, ((struct object *)image)->bytes, ((struct object *)image)->size);
    return CL_SUCCESS;
}

static void *allocate_shared(cl_context context, cl_svm_mem_flags flags, size_t size,
                             unsigned alignment)
{
    return calloc(size, 1);
}

static void free_shared(cl_context context, void *shared)
{
    free(shared);
}

static cl_int map_shared(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *shared,
                         size_t size, cl_uint waits, const cl_event *events, cl_event *event)
{
    return CL_SUCCESS;
}

static cl_int unmap_shared(cl_command_queue queue, void *shared, cl_uint waits,
                           const cl_event *events, cl_event *event)
{
    return CL_SUCCESS;
}

static cl_int set_shared_argument(cl_kernel kernel, cl_uint index, const void *shared)
{
    return CL_SUCCESS;
}

static cl_program create_from_il(cl_context context, const void *il, size_t size, cl_int *status)
{
    FILE *copy = setting("save_il") ? fopen(setting("save_il"), "wb") : NULL;
    if (copy && (fwrite(il, 1, size, copy) != size || fclose(copy) != 0))
        abort();
    return succeed_with(new_object(il, size), status);
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *status)
{
    *status = enter("clCreateProgramWithBinary", "");
    return *status ? NULL : new_object((const char *)binaries[0], sizes[0]);
}

/* A program's binary is its source. */
static cl_int get_program_info(cl_program handle, cl_program_info code, size_t room, void *out,
                               size_t *size_out)
{
    const struct object *program = (struct object *)handle;
    const cl_int error = enter("clGetProgramInfo", "");
    const size_t kernels = (size_t)number_setting("kernels", 1);
    if (!error && code == CL_PROGRAM_NUM_KERNELS)
        return answer(&kernels, sizeof kernels, room, out, size_out);
    if (error || (code != CL_PROGRAM_BINARY_SIZES && code != CL_PROGRAM_BINARIES))
        return error ? error : CL_INVALID_VALUE;
    if (code == CL_PROGRAM_BINARY_SIZES)
        return answer(&program->size, sizeof program->size, room, out, size_out);
    memcpy(*(char **)out, program->bytes, program->size);
    return CL_SUCCESS;
}

static cl_int compile(cl_program program, cl_uint count, const cl_device_id *ids,
                      const char *options, cl_uint header_count, const cl_program *headers,
                      const char **names, void (*notify)(cl_program, void *), void *data)
{
    return CL_SUCCESS;
}

static cl_program link_programs(cl_context context, cl_uint count, const cl_device_id *ids,
                                const char *options, cl_uint part_count, const cl_program *parts,
                                void (*notify)(cl_program, void *), void *data, cl_int *status)
{
    return succeed_with(new_object(NULL, 0), status);
}

static cl_int get_stamp(cl_event event, cl_uint code, size_t room, void *out, size_t *size_out)
{
    return answer_bytes(code, room, out, size_out);
}

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */

void add_ability_functions(void)
{
    table.clCreateImage = create_image;
    table.clCreateImage2D = create_image_2d;
    table.clCreateImage3D = create_image_3d;
    table.clEnqueueWriteImage = write_image;
    table.clEnqueueReadImage = read_image;
    table.clSVMAlloc = allocate_shared;
    table.clSVMFree = free_shared;
    table.clEnqueueSVMMap = map_shared;
    table.clEnqueueSVMUnmap = unmap_shared;
    table.clSetKernelArgSVMPointer = set_shared_argument;
    table.clCreateProgramWithIL = create_from_il;
    table.clCreateProgramWithBinary = create_from_binary;
    table.clGetProgramInfo = get_program_info;
    table.clCompileProgram = compile;
    table.clLinkProgram = link_programs;
    table.clGetEventProfilingInfo = get_stamp;
}
