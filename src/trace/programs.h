/* The distinct programs that an application builds, and the manifest that builds them again. */
#ifndef CLPROBE_TRACE_PROGRAMS_H
#define CLPROBE_TRACE_PROGRAMS_H

#include "report/report.h"
#include "source/recipe.h"
#include "trace/headers.h"

enum stage { STAGE_BUILD, STAGE_COMPILE, STAGE_LINK };

struct traced_program {
    size_t index;
    enum stage stage;
    /* A build or a compilation owns its one unit, and a link borrows those of its inputs. */
    struct unit **units;
    size_t unit_count;
    /* Its name, its files in the archive and, at the end, its place in the manifest. */
    struct recipe recipe;
    /* As the application gave them; NULL unless it is a link. */
    char *link_options;
    /* One of its inputs is a library that was linked with options that matter. */
    bool has_library_options;
    /* The first that it was built for. */
    struct device device;
    /* Its comments and its line. */
    struct text manifest_lines;
    /* How that line differs from what the application did. */
    struct list replay_caveats;
    /* A later link stands for it. */
    bool is_linked;
    /* The report's entries: one per device and outcome. */
    js *builds;
};

struct traced_programs {
    struct archive *archive;
    char *manifest_path;
    struct traced_texts texts;
    struct header_trees trees;
    struct traced_program **items;
    size_t count;
    /* To an index in `items`: from an identity, and from the handle_key of what was compiled or
     * linked. */
    js *by_identity;
    js *by_handle;
    /* From the hash of a set of embedded headers to their directory in the archive. */
    js *embedded_sets;
};

void programs_open(struct traced_programs *programs, struct archive *archive);
/*
 * For a build, a compilation or a link that is about to happen on the device, among others. A new
 * program is saved at once. NULL if its text is unknown.
 */
struct traced_program *programs_enter(struct traced_programs *programs, struct call *call,
                                      const struct device *device);
/* For a text on which the driver failed before it could be built. */
struct traced_program *programs_enter_text(struct traced_programs *programs,
                                           struct traced_text *text, const struct device *device);
/* After a compilation or a link: the handle now stands for the program. */
void programs_bind(struct traced_programs *programs, const struct call *call, uint64_t handle,
                   const struct traced_program *program);
/* Writes the manifest anew without what was linked, and returns the report's builds. */
js *programs_finish(struct traced_programs *programs) NEVER_NULL;
void programs_close(struct traced_programs *programs);

#endif
