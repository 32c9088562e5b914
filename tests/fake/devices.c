/* Platforms, devices and their queries. */
#include "fake.h"

#include <stddef.h>

enum { MOST_DEVICES = 1024, FREE_MEMORY_AMD = 0x4039 };

cl_icd_dispatch table;

static struct object platform = {&table};
static struct object devices[MOST_DEVICES];

void *new_object(const char *bytes, size_t size)
{
    struct object *object = calloc(1, sizeof *object);
    char *copy = calloc(size + 1, 1);
    if (!object || !copy)
        abort();
    *object = (struct object){platform.dispatch, platform.dispatch_data,
                              bytes ? memcpy(copy, bytes, size) : copy, size};
    return object;
}

cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

cl_int answer_text(const char *value, size_t room, void *out, size_t *size_out)
{
    return answer(value, strlen(value) + 1, room, out, size_out);
}

static cl_int answer_hex(const char *hex, size_t room, void *out, size_t *size_out)
{
    unsigned char bytes[1024];
    size_t size = 0;
    for (; size < sizeof bytes && hex[2 * size]; size++) {
        const char pair[] = {hex[2 * size], hex[2 * size + 1], '\0'};
        bytes[size] = (unsigned char)strtoul(pair, NULL, 16);
    }
    return answer(bytes, size, room, out, size_out);
}

cl_int answer_bytes(cl_uint code, size_t room, void *out, size_t *size_out)
{
    const char *hex = setting_for("bytes", code);
    return hex ? answer_hex(hex, room, out, size_out) : CL_INVALID_VALUE;
}

/* The script's answer, or 1 if it has none. */
static cl_int scripted(const char *call, cl_uint code, size_t room, void *out, size_t *size_out)
{
    char subject[16];
    snprintf(subject, sizeof subject, "0x%04x", code);
    const cl_int error = enter(call, subject);
    const void *const pointers[] = {"first", "second", &devices[1], &devices[0]};
    if (error)
        return error;
    if (setting_for("size", code) && size_out) {
        *size_out = strtoull(setting_for("size", code), NULL, 0);
        return CL_SUCCESS;
    }
    if (setting_for("bytes", code))
        return answer_bytes(code, room, out, size_out);
    if (setting_for("text", code))
        return answer_text(setting_for("text", code), room, out, size_out);
    if (setting_for("strings", code))
        return answer(pointers, 2 * sizeof *pointers, room, out, size_out);
    if (setting_for("handles", code))
        return answer(pointers + 2,
                      strtoul(setting_for("handles", code), NULL, 0) * sizeof *pointers, room, out,
                      size_out);
    return 1;
}

static cl_int get_platform_info(cl_platform_id id, cl_platform_info code, size_t room, void *out,
                                size_t *size_out)
{
    (void)id;
    const cl_int status = scripted("clGetPlatformInfo", code, room, out, size_out);
    if (status <= 0)
        return status;
    switch (code) {
    case CL_PLATFORM_NAME:
        return answer_text(setting_or("platform", "Fake Platform"), room, out, size_out);
    case CL_PLATFORM_VERSION:
        return answer_text(setting_or("version", "OpenCL 1.2 fake"), room, out, size_out);
    case CL_PLATFORM_EXTENSIONS:
        return answer_text("cl_khr_icd", room, out, size_out);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_PROFILE:
        return answer_text("FAKE", room, out, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_device_info(cl_device_id id, cl_device_info code, size_t room, void *out,
                              size_t *size_out)
{
    (void)id;
    const cl_int status = scripted("clGetDeviceInfo", code, room, out, size_out);
    const cl_ulong type = (cl_ulong)number_setting("type", CL_DEVICE_TYPE_ACCELERATOR);
    const cl_ulong memory = 1 << 30;
    const cl_uint number =
        code == CL_DEVICE_VENDOR_ID ? (cl_uint)number_setting("vendor_id", 0) : 1;
    const size_t free_memory[] = {2048, 1024};
    const void *owner = &platform;
    if (status <= 0)
        return status;
    switch (code) {
    case CL_DEVICE_NAME:
        return answer_text(setting_or("name", "Fake Device"), room, out, size_out);
    case CL_DEVICE_VERSION:
    case CL_DEVICE_OPENCL_C_VERSION:
    case CL_DRIVER_VERSION:
    case CL_DEVICE_VENDOR:
        return answer_text(setting_or("version", "OpenCL 1.2 fake"), room, out, size_out);
    case CL_DEVICE_EXTENSIONS:
        return answer_text(setting_or("extensions", ""), room, out, size_out);
    case CL_DEVICE_TYPE:
        return answer(&type, sizeof type, room, out, size_out);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return answer(&memory, sizeof memory, room, out, size_out);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_MAX_COMPUTE_UNITS:
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
        return answer(&number, sizeof number, room, out, size_out);
    case FREE_MEMORY_AMD:
        /* As AMD's runtime does, it gives the second value only to a caller with room for it. */
        return answer(free_memory,
                      room < sizeof free_memory ? sizeof *free_memory : sizeof free_memory, room,
                      out, size_out);
    case CL_DEVICE_PLATFORM:
        return answer(&owner, sizeof owner, room, out, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_device_ids(cl_platform_id id, cl_device_type type, cl_uint room,
                             cl_device_id *out, cl_uint *count_out)
{
    (void)id;
    const cl_int error = enter("clGetDeviceIDs", is_afraid() ? "afraid" : "");
    const cl_uint count = (cl_uint)number_setting("devices", 1);
    if (error || !count || !(type & (cl_ulong)number_setting("type", CL_DEVICE_TYPE_ACCELERATOR)))
        return error ? error : CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; out && i < room && i < count && i < MOST_DEVICES; i++) {
        devices[i] = platform;
        out[i] = (cl_device_id)&devices[i];
    }
    if (count_out)
        *count_out = count;
    return CL_SUCCESS;
}

static cl_int get_context_info(cl_context context, cl_context_info code, size_t room, void *out,
                               size_t *size_out)
{
    (void)context;
    return code == CL_CONTEXT_DEVICES
               ? answer(&(struct object *){devices}, sizeof(void *), room, out, size_out)
               : CL_INVALID_VALUE;
}

static void fill_table(void)
{
    table.clGetPlatformInfo = get_platform_info;
    table.clGetDeviceIDs = get_device_ids;
    table.clGetDeviceInfo = get_device_info;
    table.clGetContextInfo = get_context_info;
    add_program_functions();
    const char *empty = setting_or("empty", "");
    if (strcmp(empty, "clGetDeviceInfo") == 0)
        table.clGetDeviceInfo = NULL;
    if (strcmp(empty, "clGetDeviceIDs") == 0)
        table.clGetDeviceIDs = NULL;
    if (strcmp(empty, "clBuildProgram") == 0)
        table.clBuildProgram = NULL;
}

/* A driver of cl_khr_icd 2.0 need have nothing in its table but the two tags. */
static const cl_icd_dispatch *tagged_table(void)
{
    static cl_icd_dispatch tagged;
    const uintptr_t tag = ICD2_TAG;
    memcpy(&tagged.clGetPlatformIDs, &tag, sizeof tag);
    memcpy(&tagged.clUnloadCompiler, &tag, sizeof tag);
    return &tagged;
}

static void *find_function(cl_platform_id id, const char *name)
{
    (void)id;
    void *address = NULL;
#define FIND(type, function, ...)     \
    if (strcmp(name, #function) == 0) \
        memcpy(&address, &table.function, sizeof address);
#include "calls.h"
    return address;
}

static cl_int set_dispatch_data(cl_platform_id id, void *data)
{
    (void)id;
    platform.dispatch_data = data;
    return CL_SUCCESS;
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *out, cl_uint *count_out)
{
    const cl_int error = enter("clIcdGetPlatformIDsKHR", "");
    fill_table();
    if (setting("icd2"))
        platform.dispatch = tagged_table();
    if (out && room)
        *out = (cl_platform_id)&platform;
    if (count_out)
        *count_out = !error;
    return error;
}

EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    void (*function)(void) = NULL;
    void *address = NULL;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        function = (void (*)(void))get_platform_ids;
    if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        function = (void (*)(void))find_function;
    if (strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        function = (void (*)(void))set_dispatch_data;
    memcpy(&address, &function, sizeof address);
    return address;
}

/* With these the library also serves as a vendor's own libOpenCL, which has no loader. */
EXPORT cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms,
                               cl_uint *num_platforms)
{
    return get_platform_ids(num_entries, platforms, num_platforms);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
EXPORT cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info code, size_t room, void *out,
                                size_t *size_out)
{
    return get_platform_info(id, code, room, out, size_out);
}

EXPORT cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room,
                             cl_device_id *out, cl_uint *count_out)
{
    return get_device_ids(id, type, room, out, count_out);
}

EXPORT cl_int clGetDeviceInfo(cl_device_id id, cl_device_info code, size_t room, void *out,
                              size_t *size_out)
{
    return get_device_info(id, code, room, out, size_out);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
