/* The distinct programs that an application builds, and the manifest that builds them again. */
#ifndef CLPROBE_TRACE_PROGRAMS_H
#define CLPROBE_TRACE_PROGRAMS_H

#include "model/report.h"
#include "source/manifest/recipe.h"
#include "trace/save/header_tree.h"
#include "trace/save/redaction.h"

enum build_step { STEP_BUILD, STEP_COMPILE, STEP_LINK };

struct traced_program {
    size_t index;
    enum build_step step;
    /* A build or a compilation owns its one unit, and a link borrows those of its inputs. */
    struct translation_unit **units;
    size_t unit_count;
    /* Its name, its files in the archive and, at the end, its place in the manifest. */
    struct recipe recipe;
    /* These are for a link. Its options are as the application gave them. */
    char *link_options;
    struct traced_program **inputs;
    size_t input_count;
    /* The first that it was built for. */
    struct device device;
    /* What the manifest has had for it so far: comments and a line. */
    struct text manifest_lines;
    /* A later link stands for it. */
    bool is_linked;
    /* The report's entries: one per device and outcome. */
    js *builds;
};

struct traced_programs {
    struct archive *archive;
    char *manifest_path;
    struct traced_texts texts;
    struct header_tree tree;
    struct redaction redaction;
    struct traced_program **items;
    size_t count;
    /* To an index in `items`: from an identity, from the handle_key of what was built, and from the
     * hash of a binary that the application has fetched. */
    js *by_identity;
    js *by_handle;
    js *by_binary;
    /* From the hash of a set of embedded headers to their directory in the archive. */
    js *embedded_sets;
};

void programs_open(struct traced_programs *programs, struct archive *archive);
/*
 * For a build, a compilation or a link that is about to happen on the device, among others. Its
 * text is saved at once. NULL if that is unknown. `lasting` is the lasting_options of its process.
 */
struct traced_program *programs_enter(struct traced_programs *programs, struct traced_call *call,
                                      const struct device *device, struct list *lasting);
/* The same for a text that is not known to be built, or needs no headers. */
struct traced_program *programs_enter_text(struct traced_programs *programs,
                                           struct traced_text *text, const char *options,
                                           const struct device *device);
/* Saves the headers that have been read for it, and brings its line up to date. */
void programs_publish(struct traced_programs *programs, struct traced_program *program);

/* What a handle stands for, or NULL. */
struct traced_program *programs_find(const struct traced_programs *programs,
                                     const struct traced_call *call, uint64_t handle);
/* From now on the handle stands for the program, which may be NULL. */
void programs_bind(struct traced_programs *programs, const struct traced_call *call,
                   uint64_t handle, const struct traced_program *program);
/* Writes the manifest anew without what was linked, and returns the report's builds. */
js *programs_finish(struct traced_programs *programs) NEVER_NULL;
void programs_close(struct traced_programs *programs);

#endif
