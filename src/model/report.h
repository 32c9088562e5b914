/* The report: the one document that workers' records add up to and that all text comes from. */
#ifndef CLPROBE_MODEL_REPORT_H
#define CLPROBE_MODEL_REPORT_H

#include "model/verdict.h"

enum { REPORT_FORMAT_VERSION = 1 };

/* The message of a diagnostic's note that says how a header was reached. */
#define INCLUDED_FROM "in the file included from here"

/* A device of a report, with what it belongs to. */
struct device {
    js *entry;
    js *platform;
    js *driver;
};

struct devices {
    struct device *items;
    size_t count;
};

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
js *platform_driver(const struct report *report, const js *platform);

/* These take a platform or a device. */
js *property(const js *owner, const char *name);
const char *property_text(const js *owner, const char *name);
uint64_t property_uint(const js *owner, const char *name, uint64_t fallback);
const char *id_of(const js *owner) NEVER_NULL;
const char *name_of(const js *owner) NEVER_NULL;

/* The file or variable entry that registers a driver, as short as identifies it. */
const char *driver_label(const js *driver) NEVER_NULL;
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
