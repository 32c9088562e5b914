/* What a device's properties say that it can do. */
#ifndef CLPROBE_MODEL_DEVICE_H
#define CLPROBE_MODEL_DEVICE_H

#include "model/report.h"

/* Versions are major * 100 + minor, and 0 if unknown. */
unsigned device_version(const js *device);
/* The highest OpenCL C version. */
unsigned device_language_version(const js *device);
bool device_takes_language(const js *device, unsigned version);
/* False if a query behind the two above, or behind device_has, is not answered. */
bool device_language_is_known(const js *device);
/* Whether the owner has answered the query, or the device is known not to offer it. */
bool query_is_settled(const js *owner, const js *device, const char *name);
/* For "CPU", "GPU" and so on. */
bool device_is(const js *device, const char *type);
/* Such as "GPU", or "CPU+GPU" for a simulator. */
void describe_type(struct text *text, const js *device);
/* An extension or an OpenCL C feature. */
bool device_has(const js *device, const char *name);

/* Whether --options-on means this device or target by that name. */
bool device_answers_to(const struct device *device, const char *name);

/* The most work-items in a group of any kernel; UINT64_MAX if that is unknown. */
uint64_t device_group_limit(const js *device);

/* Something that a device may be able to do, by its name in `require` and its label. */
struct capability {
    const char *name;
    const char *label;
    bool (*present)(const js *device);
    /* Unless this query is settled, a capability that seems absent is only unknown. */
    const char *query;
};

/* fp64, fp16, images, svm, subgroups and spirv, then a row without a name. */
extern const struct capability capabilities[];
enum answer device_answer(const js *device, const struct capability *capability);
bool device_can(const js *device, const char *capability);

#endif
