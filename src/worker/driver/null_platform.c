/* What the loader does for a program that names no platform. */
#include "model/null_platform.h"
#include "worker/driver/driver.h"

enum { ICD_SUFFIX = 0x0920 };

static void send_answer(struct null_answer answer)
{
    send_encoded(&null_record_codec, &(struct null_record){&answer});
    codec_release(&null_answer_codec, &answer);
}

static char *text_of(enum info_source source, void *object, cl_uint code)
{
    struct text value = {0};
    info_fetch(&(struct info){.source = source, .object = object, .code = code}, MIB, &value);
    return text_take(&value);
}

/* A platform without cl_khr_icd goes by its number. */
static char *suffix_of(const struct platform *platform)
{
    size_t count = 0;
    AUTO_FREE char *extensions = text_of(OF_PLATFORM, platform->id, CL_PLATFORM_EXTENSIONS);
    return contains(extensions, "cl_khr_icd") ? text_of(OF_PLATFORM, platform->id, ICD_SUFFIX)
                                              : xformat("P%td", platform - api_platforms(&count));
}

static cl_platform_id platform_behind(cl_device_id device)
{
    cl_platform_id id = NULL;
    CALL(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &id, NULL);
    return id;
}

static struct null_answer ask_name(void)
{
    size_t size = 0;
    const cl_int error = CALL(clGetPlatformInfo, NULL, CL_PLATFORM_NAME, 0, NULL, &size);
    return (struct null_answer){
        .error = error, .platform = error ? NULL : text_of(OF_PLATFORM, NULL, CL_PLATFORM_NAME)};
}

/* Sets `chosen` to the platform that answered, if it has a device. */
static struct null_answer ask_devices(const struct platform **chosen)
{
    cl_device_id device = NULL;
    struct null_answer answer = {
        .error = CALL(clGetDeviceIDs, NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL)};
    cl_platform_id id = !answer.error && device ? platform_behind(device) : NULL;
    size_t count = 0;
    struct platform *platforms = api_platforms(&count);
    EACH (platform, platforms, count) {
        if (!find_devices(platform) || !platform->device_count)
            list_add_owned(&answer.empty_platforms,
                           text_of(OF_PLATFORM, platform->id, CL_PLATFORM_NAME));
        else if (platform->id == id)
            *chosen = platform;
    }
    if (*chosen)
        answer.suffix = suffix_of(*chosen);
    return answer;
}

static struct null_answer create_on(const struct platform *platform)
{
    cl_int error = CL_SUCCESS;
    cl_context context =
        CALL(clCreateContext, NULL, 1, &platform->devices[0].device, NULL, NULL, &error);
    if (error || !context)
        return (struct null_answer){.error = error ? error : CL_INVALID_CONTEXT};
    CALL(clReleaseContext, context);
    return (struct null_answer){.suffix = suffix_of(platform)};
}

static struct null_answer create_on_other(const struct platform *chosen)
{
    size_t count = 0;
    const struct platform *platforms = api_platforms(&count);
    EACH (platform, platforms, count)
        if (platform != chosen && platform->device_count)
            return create_on(platform);
    return (struct null_answer){.is_skipped = true};
}

static struct null_answer create_from_type(cl_device_type type)
{
    enum { MOST_DEVICES = 4096 };
    cl_int error = CL_SUCCESS;
    cl_context context = CALL(clCreateContextFromType, NULL, type, NULL, NULL, &error);
    if (error || !context)
        return (struct null_answer){.error = error ? error : CL_INVALID_CONTEXT};
    AUTO_FREE cl_device_id *devices = xcalloc(MOST_DEVICES, sizeof(cl_device_id));
    size_t size = 0;
    struct null_answer answer = {.error =
                                     CALL(clGetContextInfo, context, CL_CONTEXT_DEVICES,
                                          MOST_DEVICES * sizeof(cl_device_id), devices, &size)};
    const size_t count = answer.error ? 0 : size_min(size / sizeof(cl_device_id), MOST_DEVICES);
    for (size_t i = 0; i < count; i++)
        list_add_owned(&answer.devices, text_of(OF_DEVICE, devices[i], CL_DEVICE_NAME));
    if (count)
        answer.platform = text_of(OF_PLATFORM, platform_behind(devices[0]), CL_PLATFORM_NAME);
    CALL(clReleaseContext, context);
    return answer;
}

/* The answers go out in the order of enum null_call. */
void serve_null_platform(const struct order *order)
{
    (void)order;
    size_t count = 0;
    if (!api_platforms(&count))
        return;
    send_answer(ask_name());
    const struct platform *chosen = NULL;
    const struct null_answer devices = ask_devices(&chosen);
    send_answer(devices);
    const struct null_answer no_default = {.error =
                                               devices.error ? devices.error : CL_INVALID_PLATFORM};
    send_answer(chosen ? create_on(chosen) : no_default);
    send_answer(create_on_other(chosen));
    EACH (type, null_device_types, COUNT_OF(null_device_types))
        send_answer(create_from_type(type->value));
}
