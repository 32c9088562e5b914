/* What to call the devices and targets that something was built or run for. */
#ifndef CLPROBE_RENDER_BUILD_LABELS_H
#define CLPROBE_RENDER_BUILD_LABELS_H

#include "base/map.h"
#include "model/report.h"

/* The words that tell one device or target from the others. */
struct device_label {
    const char *id;
    bool is_target;
    /* The device's name, or the target's compiler. */
    char *name;
    /* Such as "PoCL 7.1", or whether a target is exact. */
    char *driver;
    /* The name alone would leave in doubt which one is meant. */
    bool needs_driver;
    /* Such as "(and identical 0:1)", or NULL. */
    char *twins;
};

/* The labels of some devices, in the order in which their ids came. */
struct device_labels {
    struct device_label *items;
    size_t count;
    /* From each id to its position. */
    struct map positions;
};

/* An id may be repeated. */
struct device_labels label_devices(const struct report *report, const struct list *ids);
/* These two take one of the ids. */
size_t label_position(const struct device_labels *labels, const char *id);
const struct device_label *label_of(const struct device_labels *labels, const char *id);
/* "device" or "target". */
const char *label_kind(const struct device_label *label);
/* Puts "device 0:0", padded so that what follows lines up for all the labels. */
void put_label_id(const struct device_labels *labels, const struct device_label *label);
/* Puts a line such as "device 0:0  cpu-haswell, PoCL 7.1". */
void put_label_line(const struct device_labels *labels, const struct device_label *label);
void device_labels_free(struct device_labels *labels);

#endif
