#include "worker/driver/driver.h"

cl_int info_call(const struct info *info, size_t room, void *value, size_t *size)
{
    switch (info->source) {
    case OF_PLATFORM:
        return CALL_ABOUT(info->name, clGetPlatformInfo, info->object, info->code, room, value,
                          size);
    case OF_DEVICE:
        return CALL_ABOUT(info->name, clGetDeviceInfo, info->object, info->code, room, value, size);
    case OF_KERNEL:
        return CALL(clGetKernelInfo, info->object, info->code, room, value, size);
    case OF_KERNEL_ARGUMENT:
        return CALL(clGetKernelArgInfo, info->object, info->argument, info->code, room, value,
                    size);
    case OF_BUILD:
        return CALL(clGetProgramBuildInfo, info->object, info->device, info->code, room, value,
                    size);
    }
    return CL_INVALID_VALUE;
}

cl_int info_fetch(const struct info *info, size_t limit, struct text *value)
{
    /* Room for a driver that writes a little more than it said it would. */
    enum { SLACK = 1024 };
    size_t size = 0;
    cl_int status = info_call(info, 0, NULL, &size);
    if (status != CL_SUCCESS || !size)
        return status;
    if (size > limit)
        return ABSURD_SIZE;
    memset(text_extend(value, size + SLACK), 0, size + SLACK);
    status = info_call(info, size, value->data, NULL);
    text_truncate(value, status == CL_SUCCESS ? size : 0);
    return status;
}

char *info_text(const struct info *info)
{
    AUTO(text_free) struct text value = {0};
    info_fetch(info, MIB, &value);
    return *text_view(&value) ? xstrdup(value.data) : NULL;
}
