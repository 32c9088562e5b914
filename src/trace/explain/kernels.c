/* Building a program, creating its kernels and setting their arguments. */
#include "trace/explain/failed_call.h"

#include "base/suggest.h"
#include "opencl/number.h"

enum { MOST_NAMED_KERNELS = 8 };

static bool has_kernels_attached(const struct failed_call *failed)
{
    struct trace_holdings kernels = {0};
    return failed->arguments[0] &&
           ask_exactly(failed->call, QUESTION(ASK_KERNELS_HELD, 0, failed->arguments[0]), &kernels,
                       sizeof kernels) &&
           kernels.count &&
           SAY(failed,
               "the program still has %" PRIu64
               " kernel%s, and cannot be built again until all are released",
               kernels.count, plural(kernels.count));
}

static bool has_half_a_device_list(const struct failed_call *failed)
{
    const uint64_t count = failed->arguments[1];
    const uint64_t list = failed->arguments[2];
    return !count != !list && SAY(failed, "num_devices is %" PRIu64 ", but device_list is %sNULL",
                                  count, list ? "not " : "");
}

/* The driver would have given another error if the program were not a valid one. */
static bool is_not_built(const struct failed_call *failed)
{
    const uint64_t program = failed->arguments[0];
    AUTO_NUMBERS devices = ask_program_devices(failed->call, program);
    size_t untouched = 0;
    size_t failures = 0;
    size_t running = 0;
    EACH (device, devices.items, devices.count) {
        const struct trace_question question = {ASK_BUILD, CL_PROGRAM_BUILD_STATUS, program,
                                                *device};
        const int32_t state = (int32_t)ask_number(failed->call, question, CL_BUILD_SUCCESS);
        untouched += state == CL_BUILD_NONE;
        failures += state == CL_BUILD_ERROR;
        running += state == CL_BUILD_IN_PROGRESS;
    }
    if (failures && failures + untouched == devices.count)
        return SAY(failed, "the program's build failed, so it has no kernels");
    if (running)
        return SAY(failed, "the program's build has not finished; wait for its callback");
    return untouched && untouched == devices.count &&
           SAY(failed, "the program has not been built; call clBuildProgram first");
}

static bool is_not_linked(const struct failed_call *failed)
{
    const uint64_t program = failed->arguments[0];
    AUTO_NUMBERS devices = ask_program_devices(failed->call, program);
    uint64_t types = 0;
    EACH (device, devices.items, devices.count) {
        const struct trace_question question = {ASK_BUILD, CL_PROGRAM_BINARY_TYPE, program,
                                                *device};
        types |= ask_number(failed->call, question, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    }
    if (types == CL_PROGRAM_BINARY_TYPE_LIBRARY)
        return SAY(failed, "the program is a library; pass it to clLinkProgram without "
                           "-create-library, and use the program that this returns");
    return types == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT &&
           SAY(failed, "the program is compiled but not linked; pass it to clLinkProgram, and use "
                       "the program that this returns");
}

static void say_kernel_names(const struct failed_call *failed, const struct list *names)
{
    for (size_t i = 0; i < size_min(names->count, MOST_NAMED_KERNELS); i++)
        text_format(failed->hint, "%s%s", i ? ", " : "; it has ", names->items[i]);
    if (names->count > MOST_NAMED_KERNELS)
        text_format(failed->hint, " and %zu more", names->count - MOST_NAMED_KERNELS);
}

static bool has_unknown_name(const struct failed_call *failed)
{
    AUTO_FREE char *name = read_string(failed->call, failed->arguments[1]);
    AUTO_FREE char *all = ask_text(
        failed->call, QUESTION(ASK_PROGRAM, CL_PROGRAM_KERNEL_NAMES, failed->arguments[0]));
    AUTO(list_free) struct list names = {0};
    list_split(&names, all, ";");
    list_sort(&names, 0);
    if (!name || !all || list_has(&names, name))
        return false;
    if (!names.count)
        return SAY(failed, "the program has no kernels at all");
    struct suggestion nearest = {name};
    EACH (known, names.items, names.count)
        suggestion_consider(&nearest, *known);
    text_format(failed->hint, "the program has no kernel '%s'", name);
    suggestion_add(failed->hint, &nearest);
    if (!nearest.best)
        say_kernel_names(failed, &names);
    return true;
}

static bool has_wrong_index(const struct failed_call *failed)
{
    const uint64_t index = failed->arguments[1];
    const uint64_t count =
        held_number(failed, HANDLE_KERNEL, failed->arguments[0], CL_KERNEL_NUM_ARGS, UINT64_MAX);
    return index >= count && SAY(failed,
                                 "the index is %" PRIu64 ", and the kernel has %" PRIu64
                                 " argument%s, counted from 0",
                                 index, count, plural(count));
}

static bool is_memory(enum address_space space)
{
    return space == SPACE_GLOBAL || space == SPACE_CONSTANT;
}

static bool has_wrong_size(const struct failed_call *failed)
{
    const uint64_t kernel = failed->arguments[0];
    const uint64_t index = failed->arguments[1];
    const uint64_t size = failed->arguments[2];
    const enum address_space space = argument_space(failed, kernel, index);
    AUTO_FREE char *type = argument_type(failed, kernel, index);
    const struct data_type known = data_type_of(string_or(type, ""));
    const uint64_t expected = is_memory(space) ? sizeof(cl_mem)
                              : known.scalar   ? data_type_size(known)
                                               : 0;
    say_argument(failed, kernel, index);
    if (space == SPACE_LOCAL && !size)
        return SAY(failed, " is __local memory, whose size cannot be 0");
    if (!expected)
        return SAY(failed, " does not take the %" PRIu64 " byte%s that it was given", size,
                   plural(size));
    return size != expected &&
           SAY(failed, " takes %" PRIu64 " byte%s%s, and was given %" PRIu64, expected,
               plural(expected), is_memory(space) ? ", the size of a cl_mem" : "", size);
}

static bool has_wrong_pointer(const struct failed_call *failed)
{
    const enum address_space space =
        argument_space(failed, failed->arguments[0], failed->arguments[1]);
    const uint64_t value = failed->arguments[3];
    say_argument(failed, failed->arguments[0], failed->arguments[1]);
    if (space == SPACE_LOCAL)
        return value &&
               SAY(failed, " is __local memory, so it takes a size and NULL for the value");
    if (value || is_memory(space))
        return false;
    return SAY(failed,
               " was given NULL for its value, which only a buffer or __local memory can take");
}

static bool has_wrong_object(const struct failed_call *failed)
{
    uint64_t object = 0;
    const bool is_mistaken = is_held(failed, HANDLE_MEMORY, failed->arguments[3]);
    if (failed->arguments[2] != sizeof(cl_mem) ||
        !read_sizes(failed, failed->arguments[3], &object, 1))
        return false;
    say_argument(failed, failed->arguments[0], failed->arguments[1]);
    if (is_mistaken)
        return SAY(failed, " was given a cl_mem itself, and needs the address of one");
    if (!object)
        return failed->status == CL_INVALID_MEM_OBJECT &&
               SAY(failed, " was given a cl_mem that is NULL");
    return failed->status == CL_INVALID_MEM_OBJECT &&
           state_of(failed->call, HANDLE_MEMORY, object) == HANDLE_RELEASED &&
           SAY(failed, " was given a memory object that has already been released");
}

/* Even without a cause this helps, since nothing else shows the argument's index. */
static bool name_argument(const struct failed_call *failed)
{
    text_put(failed->hint, "the driver refused the value for ");
    say_argument(failed, failed->arguments[0], failed->arguments[1]);
    return true;
}

const struct call_rule kernel_rules[] = {
    {"clBuildProgram clCompileProgram", {CL_INVALID_OPERATION}, has_kernels_attached},
    {"clBuildProgram clCompileProgram clLinkProgram clCreateProgramWithBinary",
     {CL_INVALID_VALUE},
     has_half_a_device_list},
    {"clCreateKernel* clGetProgramInfo", {CL_INVALID_PROGRAM_EXECUTABLE}, is_not_built},
    {"clCreateKernel", {CL_INVALID_KERNEL_NAME}, is_not_built},
    {"clCreateKernel* clGetProgramInfo",
     {CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME},
     is_not_linked},
    {"clCreateKernel", {CL_INVALID_KERNEL_NAME}, has_unknown_name},
    {"clSetKernelArg*", {CL_INVALID_ARG_INDEX}, has_wrong_index},
    {"clSetKernelArg", {CL_INVALID_ARG_SIZE}, has_wrong_size},
    {"clSetKernelArg", {CL_INVALID_ARG_VALUE}, has_wrong_pointer},
    {"clSetKernelArg", {CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE}, has_wrong_object},
    {"clSetKernelArg*",
     {CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE, CL_INVALID_SAMPLER},
     name_argument},
    {0},
};
