/* What the loader does for a program that names no platform. Each step is a record of its own. */
#include "worker/driver/fetch.h"
#include "worker/driver/serve.h"

enum { ICD_SUFFIX = 0x0920 };

static js *outcome(cl_int status)
{
    js *step = js_object();
    js_set(step, "status", js_int(status));
    return step;
}

static js *text_of(enum info_source source, void *object, cl_uint code)
{
    return info_string(&(struct info){.source = source, .object = object, .code = code});
}

static cl_platform_id platform_behind(cl_device_id device)
{
    cl_platform_id id = NULL;
    CALL(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &id, NULL);
    return id;
}

static js *ask_name(void)
{
    size_t size = 0;
    const cl_int status = CALL(clGetPlatformInfo, NULL, CL_PLATFORM_NAME, 0, NULL, &size);
    js *step = outcome(status);
    if (status == CL_SUCCESS)
        js_set(step, "name", text_of(OF_PLATFORM, NULL, CL_PLATFORM_NAME));
    return step;
}

/* Sets `chosen` to the platform that answered, if it has a device. */
static js *ask_devices(const struct platform **chosen)
{
    cl_device_id device = NULL;
    const cl_int status = CALL(clGetDeviceIDs, NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_platform_id id = status == CL_SUCCESS && device ? platform_behind(device) : NULL;
    js *step = outcome(status);
    js *empty = js_set(step, "empty_platforms", js_array());
    size_t count = 0;
    struct platform *platforms = api_platforms(&count);
    for (size_t i = 0; i < count; i++) {
        if (!find_devices(&platforms[i]) || !platforms[i].device_count) {
            js_push(empty, text_of(OF_PLATFORM, platforms[i].id, CL_PLATFORM_NAME));
        } else if (platforms[i].id == id) {
            *chosen = &platforms[i];
            js_set(step, "suffix", text_of(OF_PLATFORM, id, ICD_SUFFIX));
        }
    }
    return step;
}

static js *create_on(const struct platform *platform)
{
    cl_int status = CL_SUCCESS;
    cl_context context =
        CALL(clCreateContext, NULL, 1, &platform->devices[0].device, NULL, NULL, &status);
    js *step = outcome(status == CL_SUCCESS && !context ? CL_INVALID_CONTEXT : status);
    js_set(step, "suffix", text_of(OF_PLATFORM, platform->id, ICD_SUFFIX));
    if (status == CL_SUCCESS && context)
        CALL(clReleaseContext, context);
    return step;
}

static js *create_on_other(const struct platform *chosen)
{
    size_t count = 0;
    const struct platform *platforms = api_platforms(&count);
    for (size_t i = 0; i < count; i++)
        if (&platforms[i] != chosen && platforms[i].device_count)
            return create_on(&platforms[i]);
    return js_object();
}

static js *describe_context(cl_context context)
{
    enum { MOST_DEVICES = 4096 };
    cl_device_id *devices = xcalloc(MOST_DEVICES, sizeof(cl_device_id));
    size_t size = 0;
    const cl_int status = CALL(clGetContextInfo, context, CL_CONTEXT_DEVICES,
                               MOST_DEVICES * sizeof(cl_device_id), devices, &size);
    js *step = outcome(status);
    js *names = js_set(step, "devices", js_array());
    const size_t count = status == CL_SUCCESS ? size / sizeof(cl_device_id) : 0;
    for (size_t i = 0; i < count && i < MOST_DEVICES; i++)
        js_push(names, text_of(OF_DEVICE, devices[i], CL_DEVICE_NAME));
    if (count)
        js_set(step, "name", text_of(OF_PLATFORM, platform_behind(devices[0]), CL_PLATFORM_NAME));
    free(devices);
    return step;
}

static js *create_from_type(cl_device_type type)
{
    cl_int status = CL_SUCCESS;
    cl_context context = CALL(clCreateContextFromType, NULL, type, NULL, NULL, &status);
    if (status != CL_SUCCESS || !context)
        return outcome(status == CL_SUCCESS ? CL_INVALID_CONTEXT : status);
    js *step = describe_context(context);
    CALL(clReleaseContext, context);
    return step;
}

void serve_null_platform(const struct order *order)
{
    static const struct {
        const char *name;
        cl_device_type type;
    } types[] = {
        {"DEFAULT", CL_DEVICE_TYPE_DEFAULT}, {"CPU", CL_DEVICE_TYPE_CPU},
        {"GPU", CL_DEVICE_TYPE_GPU},         {"ACCELERATOR", CL_DEVICE_TYPE_ACCELERATOR},
        {"CUSTOM", CL_DEVICE_TYPE_CUSTOM},   {"ALL", CL_DEVICE_TYPE_ALL},
    };
    (void)order;
    size_t count = 0;
    if (!api_platforms(&count))
        return;
    send_field("name", ask_name());
    const struct platform *chosen = NULL;
    js *devices = ask_devices(&chosen);
    const cl_int status = (cl_int)js_int_or(devices, "status", 0);
    send_field("devices", devices);
    send_field("default",
               chosen ? create_on(chosen) : outcome(status ? status : CL_INVALID_PLATFORM));
    send_field("other", create_on_other(chosen));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        send_field(types[i].name, create_from_type(types[i].type));
}
