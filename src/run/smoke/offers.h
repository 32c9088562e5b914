/* Whether a device advertises each ability, and how a program must then ask for it. */
#ifndef CLPROBE_RUN_SMOKE_OFFERS_H
#define CLPROBE_RUN_SMOKE_OFFERS_H

#include "base/js.h"

struct offer {
    bool made;
    /* The build options, or NULL. */
    const char *options;
    /* Why an offer that is made cannot be tried, or NULL. */
    const char *obstacle;
};

struct offer offer_of_fp64(const js *device);
struct offer offer_of_fp16(const js *device);
struct offer offer_of_int64(const js *device);
struct offer offer_of_atomics32(const js *device);
struct offer offer_of_atomics64(const js *device);
struct offer offer_of_local_memory(const js *device);
struct offer offer_of_images(const js *device);
struct offer offer_of_image3d_writes(const js *device);
struct offer offer_of_subgroups(const js *device);
struct offer offer_of_svm(const js *device);
struct offer offer_of_spirv(const js *device);
struct offer offer_of_printf(const js *device);
struct offer offer_of_linking(const js *device);
struct offer offer_of_profiling(const js *device);
/* For what every device has. */
struct offer offer_of_all(const js *device);

#endif
