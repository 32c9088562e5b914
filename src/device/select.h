/* Applies -d to the devices of a report. */
#ifndef CLPROBE_DEVICE_SELECT_H
#define CLPROBE_DEVICE_SELECT_H

#include "model/report.h"

/* Some of a report's devices, in its order. */
struct selection {
    /* The platforms of the devices; in a selection of all, those without devices too. */
    js *platforms;
    struct devices devices;
};

bool selector_matches(const char *selector, const struct device *device);
/* Whether the selectors ask for this driver, whatever devices it managed to offer. */
bool selectors_name_driver(const struct list *selectors, const struct driver *driver);
/* The devices that some selector matches. Without selectors, all. */
struct selection select_devices(const struct report *report, const struct list *selectors);
struct selection select_all(const struct report *report);
/* Leaves out of the report what is not selected, since that is nothing the user asked to see. */
void selection_show_only(const struct selection *selection, struct report *report);
void selection_free(struct selection *selection);
/* The id of the first GPU, else of the first device, else NULL. */
const char *default_device(const struct report *report);

#endif
