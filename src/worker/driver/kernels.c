#include "worker/driver/kernels.h"

#include "opencl/decode.h"
#include "worker/driver/fetch.h"
#include "worker/driver/program.h"

enum { MOST_KERNELS = 1 << 24, MOST_ARGUMENTS = 1 << 16 };

static js *argument_enum(struct info *info, cl_uint code, const struct constant *names)
{
    cl_uint value = 0;
    info->code = code;
    return info_call(info, sizeof value, &value, NULL) == CL_SUCCESS ? decode_enum(names, value)
                                                                     : NULL;
}

static js *argument_qualifiers(struct info *info)
{
    static const struct constant names[] = {
        {CL_KERNEL_ARG_TYPE_CONST, "const"},
        {CL_KERNEL_ARG_TYPE_VOLATILE, "volatile"},
        {CL_KERNEL_ARG_TYPE_RESTRICT, "restrict"},
        {CL_KERNEL_ARG_TYPE_PIPE, "pipe"},
    };
    cl_kernel_arg_type_qualifier bits = 0;
    info->code = CL_KERNEL_ARG_TYPE_QUALIFIER;
    if (info_call(info, sizeof bits, &bits, NULL) != CL_SUCCESS)
        return NULL;
    js *list = js_array();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (bits & names[i].value)
            js_push(list, js_string(names[i].name));
    return list;
}

/* NULL if the driver has no details. */
static js *describe_arguments(cl_kernel kernel, cl_uint arity)
{
    static const struct constant spaces[] = {
        {CL_KERNEL_ARG_ADDRESS_GLOBAL, "global"},
        {CL_KERNEL_ARG_ADDRESS_LOCAL, "local"},
        {CL_KERNEL_ARG_ADDRESS_CONSTANT, "constant"},
        {CL_KERNEL_ARG_ADDRESS_PRIVATE, "private"},
        {0},
    };
    static const struct constant accesses[] = {
        {CL_KERNEL_ARG_ACCESS_READ_ONLY, "read_only"},
        {CL_KERNEL_ARG_ACCESS_WRITE_ONLY, "write_only"},
        {CL_KERNEL_ARG_ACCESS_READ_WRITE, "read_write"},
        {CL_KERNEL_ARG_ACCESS_NONE, "none"},
        {0},
    };
    js *arguments = js_array();
    for (cl_uint i = 0; i < arity; i++) {
        struct info info = {.source = OF_KERNEL_ARGUMENT,
                            .object = kernel,
                            .code = CL_KERNEL_ARG_NAME,
                            .argument = i};
        js *argument = js_push(arguments, js_object());
        const js *name = js_set(argument, "name", info_string(&info));
        info.code = CL_KERNEL_ARG_TYPE_NAME;
        if (!js_set(argument, "type", info_string(&info)) && !name) {
            js_free(arguments);
            return NULL;
        }
        js_set(argument, "address_space",
               argument_enum(&info, CL_KERNEL_ARG_ADDRESS_QUALIFIER, spaces));
        js_set(argument, "access", argument_enum(&info, CL_KERNEL_ARG_ACCESS_QUALIFIER, accesses));
        js_set(argument, "qualifiers", argument_qualifiers(&info));
    }
    return arguments;
}

static js *memory_size(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info code)
{
    cl_ulong bytes = 0;
    return CALL(clGetKernelWorkGroupInfo, kernel, device, code, sizeof bytes, &bytes, NULL) ==
                   CL_SUCCESS
               ? js_uint(bytes)
               : NULL;
}

static js *group_size(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info code)
{
    size_t items = 0;
    return CALL(clGetKernelWorkGroupInfo, kernel, device, code, sizeof items, &items, NULL) ==
                   CL_SUCCESS
               ? js_uint(items)
               : NULL;
}

static js *required_group(cl_kernel kernel, cl_device_id device)
{
    size_t sizes[3] = {0};
    if (CALL(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
             sizeof sizes, sizes, NULL) != CL_SUCCESS ||
        !sizes[0])
        return NULL;
    js *list = js_array();
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        js_push(list, js_uint(sizes[i]));
    return list;
}

static js *describe_resources(cl_kernel kernel, cl_device_id device, const js *wants)
{
    const bool all = js_flag(wants, "resources");
    js *resources = js_object();
    js_set(resources, "local_mem_size",
           js_flag(wants, "local_memory") ? memory_size(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE)
                                          : NULL);
    if (all) {
        js_set(resources, "private_mem_size",
               js_flag(wants, "private_memory")
                   ? memory_size(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE)
                   : NULL);
        js_set(resources, "preferred_multiple",
               group_size(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE));
    }
    /* Every build must tell whether a required size can be launched. */
    js *required = required_group(kernel, device);
    if (all || required) {
        js_set(resources, "work_group_size", group_size(kernel, device, CL_KERNEL_WORK_GROUP_SIZE));
        js_set(resources, "required_work_group_size", required);
    }
    return resources;
}

/* Where the driver has no answer or must not be asked, another query gives the required size. */
static js *describe_attributes(cl_kernel kernel, cl_device_id device, bool may_ask)
{
    const struct info info = {.source = OF_KERNEL, .object = kernel, .code = CL_KERNEL_ATTRIBUTES};
    js *attributes = may_ask ? info_string(&info) : NULL;
    if (contains(js_as_text(attributes), "_"))
        return attributes;
    js_free(attributes);
    js *required = required_group(kernel, device);
    attributes = required
                     ? js_format("reqd_work_group_size(%zu,%zu,%zu)", js_size_at(required, 0, 1),
                                 js_size_at(required, 1, 1), js_size_at(required, 2, 1))
                     : NULL;
    js_free(required);
    return attributes;
}

static void send_kernel(const js *wants, cl_kernel kernel, cl_device_id device)
{
    struct info info = {.source = OF_KERNEL, .object = kernel, .code = CL_KERNEL_FUNCTION_NAME};
    js *entry = js_object();
    js_set(entry, "name", info_string(&info));
    cl_uint arity = 0;
    info.code = CL_KERNEL_NUM_ARGS;
    const bool counted =
        info_call(&info, sizeof arity, &arity, NULL) == CL_SUCCESS && arity <= MOST_ARGUMENTS;
    js_set(entry, "arity", counted ? js_uint(arity) : NULL);

    const bool details = js_flag(wants, "signatures");
    js_set(entry, "args",
           counted && (details || !arity) ? describe_arguments(kernel, arity) : NULL);
    js_set(entry, "attributes",
           details ? describe_attributes(kernel, device, js_flag(wants, "attributes")) : NULL);
    js_set(entry, "resources", describe_resources(kernel, device, wants));
    send_field("kernel", entry);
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

/* A driver that cannot take one of them then faults in a call that names it. */
static void try_each_kernel(cl_program program)
{
    size_t size = 0;
    if (CALL(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size) != CL_SUCCESS ||
        size > LARGEST_FETCH)
        return;
    char *all = xcalloc(size + 1, 1);
    struct list names = {0};
    if (CALL(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, size, all, NULL) == CL_SUCCESS)
        list_split(&names, all, ";");
    for (size_t i = 0; i < names.count; i++) {
        cl_kernel kernel =
            CALL_ABOUT(names.items[i], clCreateKernel, program, names.items[i], NULL);
        if (kernel)
            CALL(clReleaseKernel, kernel);
    }
    list_free(&names);
    free(all);
}

void send_kernels(const js *wants, cl_program program, cl_device_id device)
{
    if (js_flag(wants, "each_kernel"))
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
    cl_kernel *kernels = xcalloc(count, sizeof(cl_kernel));
    if (!succeeded(CALL(clCreateKernelsInProgram, program, count, kernels, NULL)))
        count = 0;
    for (cl_uint i = 0; i < count; i++)
        send_kernel(wants, kernels[i], device);
    /* Last first: a driver that keeps them in a list then finds each at its head. */
    for (cl_uint i = count; i-- > 0;)
        CALL(clReleaseKernel, kernels[i]);
    free(kernels);
}
