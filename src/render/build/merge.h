/* Keeps what several builds say alike once, with the builds that said it. */
#ifndef CLPROBE_RENDER_BUILD_MERGE_H
#define CLPROBE_RENDER_BUILD_MERGE_H

#include "model/build.h"

struct merged {
    js *item;
    /* Positions in the report's builds, ascending, so those of one program are together. */
    size_t *builds;
    size_t build_count;
    size_t arrival;
};

/* Starts as zeros. Adding to it moves its items. */
struct merger {
    struct merged *items;
    size_t count;
    js *positions;
    js *resolved_paths;
};

/* The entry with that key; a new one shares the item. */
struct merged *merger_entry(struct merger *merger, const char *key, const js *item);
void merged_add_build(struct merged *merged, size_t build);
void merged_add_builds(struct merged *merged, const struct merged *other);
/* How many of its builds from that one on are of one program. */
size_t merged_program_length(const js *builds, const struct merged *merged, size_t first);
size_t merged_program_count(const js *builds, const struct merged *merged);
/* Adds the ids of the devices that gave it, in the order of devices_of_builds. */
void merged_devices(const js *builds, const struct merged *merged, const js *devices,
                    struct list *ids);
void merger_free(struct merger *merger);

/* Each distinct diagnostic of one program's builds, in source order. Nothing may be added. */
struct merger diagnostics_merge(const js *builds, size_t first, size_t count);
/* Adds one program's diagnostic to those of all programs. */
struct merged *merger_add_diagnostic(struct merger *all, const js *builds,
                                     const struct merged *own);
/* Compilers put what is no file, such as <command line>, in angle brackets. */
bool is_file_name(const char *name);
/* Whether a diagnostic of the build says the same, and at its place. */
bool is_said_by_diagnostic(const js *build, const js *hint);

#endif
