/* Asks drivers for their platforms, devices and properties, stepping over whatever faults. */
#ifndef CLPROBE_DEVICE_SURVEY_H
#define CLPROBE_DEVICE_SURVEY_H

#include "opencl/queries.h"
#include "pool/pool.h"

struct driver {
    /* The report's entry, whose status the survey sets. */
    js *entry;
    /* NULL if there is nothing to load. */
    struct team *team;
    /* The report's platform entries, in the driver's own order. */
    js *platforms;
    /* For each of those, all its devices' entries, whichever of them the report shows. */
    js *devices;

    unsigned crashes;
    unsigned timeouts;
    /* How often each property has taken a worker down. */
    js *property_faults;
    /* The order in which it first faulted, or NULL. */
    js *fatal_order;
};

struct driver *survey_new(js *entry, struct team *team);
void survey_free(struct driver *driver);
size_t driver_device_count(const struct driver *driver);
/* Marks the driver as having faulted in the job, unless it has faulted before. */
void driver_note_fault(struct driver *driver, const struct job *job);
/* Lets it be asked again for all that it has not answered. */
void driver_forget_faults(struct driver *driver);

/* These queue work; pool_run does it. */
void survey_enumerate(struct driver *driver);
/* The device is NULL to ask the platform. `ungated` also asks what is not advertised. */
void survey_ask(struct driver *driver, js *platform, js *device, enum query_level level,
                bool ungated);

/* An order that names the platform, and the device if any, as the driver counts them. */
js *driver_order(const struct driver *driver, const char *operation, const js *platform,
                 const js *device);

#endif
