/* Asks drivers for their platforms, devices and properties, stepping over whatever faults. */
#ifndef CLPROBE_DEVICE_SURVEY_H
#define CLPROBE_DEVICE_SURVEY_H

#include "model/driver_order.h"
#include "model/report.h"
#include "opencl/queries.h"
#include "pool/pool.h"

/* What one team of workers offers, and how often it has faulted. */
struct survey {
    /* It takes the verdict. The report owns it, unless the survey is only a trial. */
    struct driver *driver;
    /* NULL if there is nothing to load. */
    struct team *team;
    /* The platforms, in the driver's own order. */
    js *platforms;
    /* For each platform, an array of all its devices, whichever of them the report shows. */
    js *devices;

    unsigned crashes;
    unsigned timeouts;
    /* How often each property has taken a worker down. */
    struct map property_faults;
    /* The order in which the driver first faulted, or NULL. */
    js *fatal_order;
};

/* These two queue work, which pool_run does. The first lists all that the team offers. */
struct survey *survey_start(struct driver *driver, struct team *team) NEVER_NULL;
/* The device is NULL to ask the platform. `ungated` also asks what is not advertised. */
void survey_ask(struct survey *survey, js *platform, js *device, enum query_level level,
                bool ungated);
void survey_free(struct survey *survey);
/* For a survey whose driver is in no report: also ends the workers and frees the driver. */
void survey_discard(struct survey *survey, struct pool *pool);

size_t survey_device_count(const struct survey *survey);
void survey_add_devices(const struct survey *survey, struct devices *devices);
/* The device is NULL for the address of the platform. */
struct device_address survey_address(const struct survey *survey, const js *platform,
                                     const js *device);
/* Lets the driver be asked again for all that it has not answered. */
void survey_forget_faults(struct survey *survey);
/* If the job has faulted, marks the driver with that, unless the driver has faulted before. */
void driver_note_fault(struct driver *driver, const struct job *job);

/*
 * Adds the platforms to the report, with the ids that they would have if one loader had loaded
 * them all. That is their order in `order`, which may be NULL. Then, if `sorted`, it is by most
 * GPUs, CPUs, then devices, as ocl-icd does it.
 */
void number_platforms(struct report *report, struct survey *const *surveys, bool sorted,
                      const js *order);
/*
 * Takes out of the real loader's survey, as NULL, each platform that one of the others has, and
 * notes which drivers the loader shows. Returns the platforms that remain in all, in its order.
 */
js *match_loader_view(struct survey *view, struct survey *const *surveys, size_t count);
/* Turns the handles among a device's properties from addresses into ids. */
void number_handles(const struct survey *survey, js *device);

#endif
