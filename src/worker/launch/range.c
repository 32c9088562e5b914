#include "worker/launch/range.h"

static js *sizes(size_t width, size_t height)
{
    js *list = js_array();
    js_push(list, js_uint(width));
    if (height > 1)
        js_push(list, js_uint(height));
    return list;
}

static size_t at_least_one(const js *groups, const char *key)
{
    return size_max(1, (size_t)js_uint_or(groups, key, 1));
}

bool range_fit_groups(js *order, cl_kernel kernel, cl_device_id device)
{
    const js *groups = js_get(order, "groups");
    size_t own = 0;
    if (!succeeded(CALL(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE,
                        sizeof own, &own, NULL)))
        return false;
    size_t most = at_least_one(groups, "most");
    if (!js_flag(groups, "beyond_kernel"))
        most = size_max(1, size_min(most, own));
    const size_t width = size_min(most, at_least_one(groups, "width"));
    const size_t height = size_min(most / width, at_least_one(groups, "height"));
    js *record = js_object();
    js_set(record, "local", sizes(width, height));
    js_set(record, "global", sizes(width * at_least_one(groups, "count"), height));
    js_merge(order, record);
    js_set(record, "beyond_kernel", js_bool(js_flag(groups, "beyond_kernel") && most > own));
    send_record(record, NULL, 0);
    return true;
}
