/* The report: all that one command has found out, and what all its output is made from. */
#ifndef CLPROBE_MODEL_REPORT_H
#define CLPROBE_MODEL_REPORT_H

#include "model/host.h"

enum { REPORT_FORMAT_VERSION = 1 };

/* A device of a report, with what it belongs to. */
struct device {
    js *entry;
    js *platform;
    struct driver *driver;
};

/* Some devices. It owns only the array. */
struct devices {
    struct device *items;
    size_t count;
};

/* The results of one command. Each part has a header of its own, and none is NULL. */
struct report {
    /*
     * The header, the platforms, and all that a saved report has brought along. A member that is
     * not empty is printed in place of a part's, so that keys which this release lacks survive.
     */
    js *json;
    struct host host;
    struct drivers drivers;
    struct builds *builds;
    struct runs *runs;
    struct replayed_launches *launches;
    struct findings *findings;
    struct scanned *scanned;
    struct trace_summary *trace;
    struct offline_targets *targets;
    size_t findings_at_checkpoint;
    /* The command that the document named when it was decoded, or NULL. */
    char *saved_command;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define EACH_DRIVER(name, report)                              \
    for (struct driver *name = report_driver(report, 0); name; \
         name = report_driver(report, name->index + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

struct report *report_new(const char *command) NEVER_NULL;
/* It takes over the document. */
struct report *report_decode(js *document) NEVER_NULL;
js *report_encode(const struct report *report) NEVER_NULL;
void report_free(struct report *report);
/* Rewinding forgets the findings and the drivers' faults that have come since the checkpoint. */
void report_checkpoint(struct report *report);
void report_rewind(struct report *report);

void report_set_command(struct report *report, const char *command);
void report_forget_host_name(struct report *report);
/* Whether only some properties were asked for. */
bool report_is_partial(const struct report *report);
void report_set_partial(struct report *report, bool partial);
/* A report that is made from clinfo's output knows no drivers, and only the properties there. */
bool report_is_from_clinfo(const struct report *report);
/* Whether that output is cut or narrowed, so that the machine may have more devices. */
bool report_may_lack_devices(const struct report *report);
void report_set_from_clinfo(struct report *report, bool has_all_devices);

/* NULL if there is no such driver. */
struct driver *report_driver(const struct report *report, size_t index);
struct driver *platform_driver(const struct report *report, const js *platform);
/* All devices in order. */
struct devices report_devices(const struct report *report);
/* All its members are NULL if there is no such device. */
struct device report_device(const struct report *report, const char *id);
void devices_free(struct devices *devices);

/* Platforms and devices are JSON trees, and both are called the owner of their properties. */

/* These two give arrays. */
js *report_platforms(const struct report *report);
js *platform_devices(const js *platform);
/* These two take over the array. */
void report_set_platforms(struct report *report, js *platforms);
void platform_set_devices(js *platform, js *devices);
/* An owner without properties. The id and the name may be NULL. */
js *owner_new(const char *id, const char *name) NEVER_NULL;
/* These take over the owner, number it and any devices that it has, and return it. */
js *driver_add_platform(struct report *report, const struct driver *driver, js *platform);
js *platform_add_device(js *platform, js *device);
/* The same for a platform that gets a driver of its own. */
js *report_add_platform(struct report *report, js *platform);

const char *id_of(const js *owner) NEVER_NULL;
const char *name_of(const js *owner) NEVER_NULL;
/* Unlike a search in name_of, this finds nothing in an owner without a name. */
bool name_contains(const js *owner, const char *part);
js *property(const js *owner, const char *name);
const char *property_text(const js *owner, const char *name);
uint64_t property_uint(const js *owner, const char *name, uint64_t fallback);
/* It takes over the value. The property with the owner's name also names the owner. */
void set_property(js *owner, const char *name, js *value);
/* The objects of an owner's answers, and of why queries have failed, each by the query's name. */
js *owner_properties(const js *owner);
js *query_errors(const js *owner);
bool query_has_failed(const js *owner, const char *name);
/* NULL if the query has not failed, or gave no reason. */
const char *query_error(const js *owner, const char *name);
void set_query_error(js *owner, const char *name, const char *reason);
void forget_query_errors(js *owner);

#endif
