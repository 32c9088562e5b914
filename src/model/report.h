/* The report: the one document that workers' records add up to and that all text comes from. */
#ifndef CLPROBE_MODEL_REPORT_H
#define CLPROBE_MODEL_REPORT_H

#include "model/driver.h"

enum { REPORT_FORMAT_VERSION = 1 };

/* The message of a diagnostic's note that says how a header was reached. */
#define INCLUDED_FROM "in the file included from here"

/* A device of a report, with what it belongs to. */
struct device {
    js *entry;
    js *platform;
    driver_entry *driver;
};

struct devices {
    struct device *items;
    size_t count;
};

/* An ICD loader. Any string may be NULL. */
struct loader {
    bool was_tried;
    /* NULL if it does not open, and then `error` says why. */
    char *path;
    char *error;
    /* What it says of itself. */
    char *name;
    char *version;
    char *vendor;
    char *opencl_version;
    /* BRIDGE */
    char *family;
};

extern const struct codec loader_codec;

/* The results of one command. Each part has a header of its own, and none is NULL. */
struct report {
    /* The members that have no structure. They take the place of a part's, unless they are empty.
     */
    js *json;
    struct builds *builds;
    struct runs *runs;
    struct findings *findings;
    struct scanned *scanned;
    struct trace_summary *trace;
    struct offline_targets *targets;
    /* BRIDGE */
    struct loader *loader;
    js *checkpoint;
};

struct report *report_new(const char *command) NEVER_NULL;
/* It takes over the document. */
struct report *report_decode(js *document) NEVER_NULL;
js *report_encode(const struct report *report) NEVER_NULL;
void report_free(struct report *report);

js *report_add(js *object, const char *list, js *item);
js *report_add_finding(struct report *report, const char *code, const char *severity,
                       const char *subject, const char *message);

/* All devices in order. The caller frees `items`. */
struct devices report_devices(const struct report *report);
/* Its entry is NULL if there is no such device. */
struct device report_device(const struct report *report, const char *id);
driver_entry *platform_driver(const struct report *report, const js *platform);
size_t report_driver_count(const struct report *report);
driver_entry *report_driver(const struct report *report, size_t index);
/* It is all zeros if no loader was tried. */
const struct loader *report_loader(const struct report *report) NEVER_NULL;
/* Such as "ocl-icd 2.3.1 at /usr/lib/libOpenCL.so.1". */
void loader_describe(struct text *text, const struct loader *loader);
const char *report_host_name(const struct report *report);
bool report_has_layers(const struct report *report);
/* Whether only some properties were asked for. */
bool report_is_partial(const struct report *report);
void report_set_partial(struct report *report, bool partial);
/* Rewinding forgets the findings and the drivers' faults that have come since the checkpoint. */
void report_checkpoint(struct report *report);
void report_rewind(struct report *report);

/* These two give arrays. */
js *report_platforms(const struct report *report);
js *platform_devices(const js *platform);
/* A platform or a device without properties. The id and the name may be NULL. */
js *owner_new(const char *id, const char *name) NEVER_NULL;
/* These take over a new owner, and number it. The platform gets a driver of its own. */
js *report_add_platform(struct report *report, js *platform);
js *platform_add_device(js *platform, js *device);
/* The objects of an owner's answers, and of why queries have failed, each by the query's name. */
js *owner_properties(const js *owner);
js *query_errors(const js *owner);
bool query_has_failed(const js *owner, const char *name);
/* NULL if the query has not failed, or gave no reason. */
const char *query_error(const js *owner, const char *name);
void set_query_error(js *owner, const char *name, const char *reason);

/* These take a platform or a device. */
js *property(const js *owner, const char *name);
const char *property_text(const js *owner, const char *name);
uint64_t property_uint(const js *owner, const char *name, uint64_t fallback);
const char *id_of(const js *owner) NEVER_NULL;
const char *name_of(const js *owner) NEVER_NULL;

/* BRIDGE: all from here on. */
/* For the status of a driver, a build or a run: crashed, timed_out or exited. */
bool is_fault(const js *entry);
/* Marks a driver as having faulted, unless it has faulted before. */
void record_fault(js *driver, const char *status, const char *call, const char *detail);
void copy_fault(js *entry, const js *from);
/* For a loader's entry: whether it opened, and did not fault. */
bool loader_works(const js *loader);
/* The exit status that a list of builds or runs adds up to. */
enum exit_status status_of_all(const js *entries);
/* Such as "crashed in clFinish: SIGSEGV (Segmentation fault)". */
void describe_fault(struct text *text, const js *entry);
/* Such as "ocl-icd 2.3.1 at /usr/lib/libOpenCL.so.1". */
void describe_loader(struct text *text, const js *loader);

#endif
