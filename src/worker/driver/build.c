/* Builds a program, and sends its kernels and its binary. */
#include "worker/building.h"
#include "worker/driver/driver.h"

enum { MOST_KERNELS = 1 << 24, MOST_ARGUMENTS = 1 << 16 };

/* 0 if the driver has no answer. */
static cl_uint ask_constant(struct info info, cl_uint code)
{
    cl_uint value = 0;
    info.code = code;
    return info_call(&info, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

/* False if the driver has no details. */
static bool describe_argument(struct kernel_argument *argument, cl_kernel handle, cl_uint index)
{
    struct info info = {OF_KERNEL_ARGUMENT, handle, CL_KERNEL_ARG_NAME, .argument = index};
    argument->name = info_text(&info);
    info.code = CL_KERNEL_ARG_TYPE_NAME;
    argument->type = info_text(&info);
    if (!argument->name && !argument->type)
        return false;
    argument->space =
        address_space_from_opencl(ask_constant(info, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    argument->access_qualifier =
        access_qualifier_from_opencl(ask_constant(info, CL_KERNEL_ARG_ACCESS_QUALIFIER));
    cl_kernel_arg_type_qualifier bits = 0;
    info.code = CL_KERNEL_ARG_TYPE_QUALIFIER;
    argument->qualifiers_known = info_call(&info, sizeof bits, &bits, NULL) == CL_SUCCESS;
    argument->type_qualifiers = argument->qualifiers_known ? type_qualifiers_from_opencl(bits) : 0;
    return true;
}

static struct figure ask_memory(cl_kernel handle, cl_device_id device, cl_uint code, bool may_ask)
{
    cl_ulong bytes = 0;
    return may_ask && CALL(clGetKernelWorkGroupInfo, handle, device, code, sizeof bytes, &bytes,
                           NULL) == CL_SUCCESS
               ? known_figure(bytes)
               : (struct figure){.asked = true};
}

static struct figure ask_items(cl_kernel handle, cl_device_id device, cl_uint code)
{
    size_t items = 0;
    return CALL(clGetKernelWorkGroupInfo, handle, device, code, sizeof items, &items, NULL) ==
                   CL_SUCCESS
               ? known_figure(items)
               : (struct figure){.asked = true};
}

static void describe_resources(struct kernel *kernel, cl_kernel handle, cl_device_id device,
                               const struct build_order *wants)
{
    struct figure *figures = kernel->resources;
    figures[RESOURCE_LOCAL_MEMORY] =
        ask_memory(handle, device, CL_KERNEL_LOCAL_MEM_SIZE, wants->local_memory);
    if (wants->resources) {
        figures[RESOURCE_PRIVATE_MEMORY] =
            ask_memory(handle, device, CL_KERNEL_PRIVATE_MEM_SIZE, wants->private_memory);
        figures[RESOURCE_GROUP_MULTIPLE] =
            ask_items(handle, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    }
    /* Every build must tell whether a required size can be launched. */
    if (CALL(clGetKernelWorkGroupInfo, handle, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
             sizeof kernel->required_group, kernel->required_group, NULL) != CL_SUCCESS)
        kernel->required_group[0] = 0;
    kernel->required_group_asked = wants->resources || kernel->required_group[0];
    if (kernel->required_group_asked)
        figures[RESOURCE_GROUP_LIMIT] = ask_items(handle, device, CL_KERNEL_WORK_GROUP_SIZE);
}

/* Where the driver has no answer or must not be asked, the required size is all that is known. */
static char *describe_attributes(const struct kernel *kernel, cl_kernel handle, bool may_ask)
{
    char *attributes =
        may_ask ? info_text(&(struct info){OF_KERNEL, handle, CL_KERNEL_ATTRIBUTES}) : NULL;
    if (contains(attributes, "_"))
        return attributes;
    free(attributes);
    return required_group_attribute(kernel);
}

static void report_kernel(const struct build_order *wants, cl_kernel handle, cl_device_id device)
{
    struct kernel *kernel = &(struct kernel){
        .name = info_text(&(struct info){OF_KERNEL, handle, CL_KERNEL_FUNCTION_NAME})};
    cl_uint arity = 0;
    if (CALL(clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof arity, &arity, NULL) ==
            CL_SUCCESS &&
        arity <= MOST_ARGUMENTS)
        kernel->arity = known_figure(arity);
    kernel->arguments_known = kernel->arity.known && (wants->signatures || !arity);
    for (cl_uint i = 0; kernel->arguments_known && i < arity; i++)
        kernel->arguments_known =
            describe_argument(APPEND(kernel->arguments, kernel->argument_count), handle, i);
    describe_resources(kernel, handle, device, wants);
    if (wants->signatures)
        kernel->attributes = describe_attributes(kernel, handle, wants->attributes);
    send_kernel(kernel);
    codec_release(&kernel_codec, kernel);
}

static bool is_built_without_kernels(cl_program program, cl_device_id device)
{
    cl_build_status state = CL_BUILD_NONE;
    size_t count = SIZE_MAX;
    return CALL(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS, sizeof state,
                &state, NULL) == CL_SUCCESS &&
           state == CL_BUILD_SUCCESS &&
           CALL(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL) ==
               CL_SUCCESS &&
           !count;
}

/* A driver that cannot take one of the kernels then faults in a call that names that kernel. */
static void try_each_kernel(cl_program program)
{
    size_t size = 0;
    if (CALL(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size) != CL_SUCCESS ||
        size > LARGEST_FETCH)
        return;
    AUTO_FREE char *all = xcalloc(size + 1, 1);
    AUTO(list_free) struct list names = {0};
    if (CALL(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, size, all, NULL) == CL_SUCCESS)
        list_split(&names, all, ";");
    for (size_t i = 0; i < names.count; i++) {
        cl_kernel kernel =
            CALL_ABOUT(names.items[i], clCreateKernel, program, names.items[i], NULL);
        if (kernel)
            CALL(clReleaseKernel, kernel);
    }
}

static void send_kernels(const struct build_order *wants, cl_program program, cl_device_id device)
{
    if (wants->each_kernel)
        try_each_kernel(program);
    cl_uint count = 0;
    const cl_int status = CALL(clCreateKernelsInProgram, program, 0, NULL, &count);
    /* rusticl gives this error for a program without kernels too. */
    if (status == CL_INVALID_PROGRAM_EXECUTABLE) {
        if (is_built_without_kernels(program, device))
            return;
        announce("clCreateKernelsInProgram", NULL);
    }
    if (!succeeded(status) || !count ||
        !succeeded(count <= MOST_KERNELS ? CL_SUCCESS : CL_INVALID_VALUE))
        return;
    AUTO_FREE cl_kernel *kernels = xcalloc(count, sizeof(cl_kernel));
    if (!succeeded(CALL(clCreateKernelsInProgram, program, count, kernels, NULL)))
        count = 0;
    for (cl_uint i = 0; i < count; i++)
        report_kernel(wants, kernels[i], device);
    /* The last goes first, so that a driver with a list of kernels finds each at its head. */
    for (cl_uint i = count; i-- > 0;)
        CALL(clReleaseKernel, kernels[i]);
}

static void send_binary(cl_program program)
{
    size_t size = 0;
    if (!succeeded(
            CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL)) ||
        !succeeded(size && size <= LARGEST_FETCH ? CL_SUCCESS : CL_INVALID_BINARY))
        return;
    AUTO_FREE unsigned char *binary = xcalloc(size, 1);
    if (succeeded(
            CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL)))
        send_product(RECORD_BINARY, binary, size);
}

void serve_build(const struct order *order)
{
    struct device_handles *handles = handles_at(order->address);
    cl_program program = handles && open_context(handles) ? program_build(order, handles) : NULL;
    if (!program)
        return;
    /* Intel's driver crashes if it is asked for the kernels of anything but an executable. */
    const struct program_spec *spec = &order->build.program;
    if (!spec->compile_only && !options_have(spec->link_options, "-create-library"))
        send_kernels(&order->build, program, handles->device);
    if (order->build.binary)
        send_binary(program);
    program_done(program);
}
