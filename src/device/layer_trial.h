/* A layer runs in the driver's process, so only doing the work again tells whose fault it was. */
#ifndef CLPROBE_DEVICE_LAYER_TRIAL_H
#define CLPROBE_DEVICE_LAYER_TRIAL_H

#include "device/probe.h"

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
