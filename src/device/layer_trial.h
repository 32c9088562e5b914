/* A layer runs in the driver's process, so only doing the work again tells whose fault it was. */
#ifndef CLPROBE_DEVICE_LAYER_TRIAL_H
#define CLPROBE_DEVICE_LAYER_TRIAL_H

#include "device/probe.h"

/* What has gone wrong with a report's drivers in some work. It starts as zeros. */
struct troubles {
    struct trouble *items;
    size_t count;
};

/* It takes over the symptom. */
void troubles_add(struct troubles *troubles, const struct driver *driver, bool fault,
                  struct text *symptom);
bool troubles_concern(const struct troubles *troubles, const struct driver *driver);
void troubles_free(struct troubles *troubles);

/* Does the work again and throws its results away. The caller frees the troubles. */
typedef struct troubles work_repeater(void *context);

/*
 * True if some of the drivers do better without layers. Each of those then has `with_layers` in
 * place of its fault, and goes on without layers, so the caller should do its work once more.
 */
bool layers_are_to_blame(struct probe *probe, const struct troubles *troubles,
                         work_repeater *repeat, void *context);

#endif
