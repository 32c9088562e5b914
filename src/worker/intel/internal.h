/* Intel's libocloc: the commands of the ocloc tool, with their files in memory. */
#ifndef CLPROBE_WORKER_INTEL_INTERNAL_H
#define CLPROBE_WORKER_INTEL_INTERNAL_H

#include "base/js.h"

struct ocloc_file {
    char *name;
    struct text content;
};

struct ocloc_files {
    struct ocloc_file *items;
    size_t count;
};

/* Loads the order's library for the rest of this worker's life. */
bool ocloc_load(const js *fields, struct text *error);
/*
 * The words end with NULL, and leave out the tool's name. Adds to the outputs, and to the log all
 * but ocloc's remarks on its progress. Returns 0, or an error code that is mostly OpenCL's.
 */
int ocloc_run(const char *const *words, const struct ocloc_files *inputs,
              struct ocloc_files *outputs, struct text *log);

struct text *ocloc_files_add(struct ocloc_files *files, const char *name, const void *bytes,
                             size_t length) NEVER_NULL;
/* The first whose content starts so, or NULL. Each release names its outputs differently. */
const struct text *ocloc_files_find(const struct ocloc_files *files, const char *magic);
void ocloc_files_free(struct ocloc_files *files);

#endif
