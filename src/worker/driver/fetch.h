/* Reads a clGet*Info value of unknown size without trusting the size that the driver reports. */
#ifndef CLPROBE_WORKER_DRIVER_FETCH_H
#define CLPROBE_WORKER_DRIVER_FETCH_H

#include "worker/driver/api.h"

enum info_source { OF_PLATFORM, OF_DEVICE, OF_KERNEL, OF_KERNEL_ARGUMENT, OF_BUILD };

struct info {
    enum info_source source;
    void *object;
    cl_uint code;
    /* For messages; may be NULL. */
    const char *name;
    cl_uint argument;
    cl_device_id device;
};

/* Our own status, for a size above the limit; the text then stays empty. */
enum { ABSURD_SIZE = 1 };

cl_int info_call(const struct info *info, size_t room, void *value, size_t *size);
cl_int info_fetch(const struct info *info, size_t limit, struct text *value);
/* NULL if the driver has no answer, or an empty one. */
js *info_string(const struct info *info);

#endif
