/* A layer runs in the driver's process, so only doing the work again tells whose fault it was. */
#ifndef CLPROBE_DEVICE_LAYER_TRIAL_H
#define CLPROBE_DEVICE_LAYER_TRIAL_H

#include "device/probe.h"

/* What has gone wrong with drivers in some work. It starts as zeros. */
struct troubles {
    js *list;
};

/* It takes over the symptom. */
void troubles_add(struct troubles *troubles, const driver_entry *driver, bool fault,
                  struct text *symptom);
bool troubles_concern(const struct troubles *troubles, const driver_entry *driver);
void troubles_free(struct troubles *troubles);
/* Does the work again and throws its results away. The caller frees the troubles. */
typedef struct troubles work_repeater(void *context);
/* As blame_layers. */
bool layers_are_to_blame(struct probe *probe, const struct troubles *troubles,
                         work_repeater *repeat, void *context);

/* BRIDGE: all from here on. */
/* Adds to an array that something went wrong with a report's driver. It takes over the words. */
void add_trouble(js *troubles, const js *driver, bool fault, struct text *symptom);
/* A crash or a hang outweighs the errors that it may hide. */
size_t weigh_troubles(const js *troubles, const js *driver);

/* Does the work again and throws its results away. Returns the troubles, for the caller to free. */
typedef js *repetition(void *context);

/*
 * True if some of the drivers do better without layers. Each of those then has `with_layers` in
 * place of its fault, and goes on without layers, so the caller should do its work once more.
 */
bool blame_layers(struct probe *probe, const js *troubles, repetition *repeat, void *context);

#endif
