/* The distinct programs that an application builds, and the manifest that builds them again. */
#ifndef CLPROBE_TRACE_PROGRAMS_H
#define CLPROBE_TRACE_PROGRAMS_H

#include "model/build.h"
#include "trace/save/save.h"

enum build_step { STEP_BUILD, STEP_COMPILE, STEP_LINK };

/* A build, a compilation or a link, however often and on whichever devices it is repeated. */
struct traced_program {
    enum build_step step;
    /* Its position among all programs. */
    size_t index;
    /* A build or a compilation owns its one unit, and a link borrows those of its inputs. */
    struct translation_unit **units;
    size_t unit_count;
    /* These are for a link. Its options are as the application gave them. */
    char *link_options;
    struct traced_program **inputs;
    size_t input_count;
    /* The first device that it was built for. */
    struct device device;
    /* Its comments and its line in the manifest, as of that sum of its units' revisions. */
    struct text manifest_lines;
    struct map caveats;
    size_t described_revision;
    /* What a recording of launches calls it, or NULL. */
    char *name;
    /* Whether it has variables in global memory. */
    enum answer has_variables;
    /* A later link stands for it. */
    bool is_linked;
    /* It has one per device and outcome. */
    struct builds builds;
};

/* All programs of one trace, and what is saved of them. */
struct traced_programs {
    struct archive *archive;
    struct traced_texts texts;
    struct header_tree tree;
    struct redaction redaction;
    /* This map owns the programs, in their order. */
    struct map by_identity;
    /* To a program, from a HANDLE_KEY and from a binary that the application has fetched. */
    struct map by_handle;
    struct map by_binary;
    /* To a program, from a HANDLE_KEY and a device that it has been built for. */
    struct map by_device;
    /* From a HANDLE_KEY to whether that program has been given specialisation constants. */
    struct map specialised;
    /* From the hash of a set of embedded headers to their directory in the archive. */
    struct map embedded_sets;
};

/*
 * For a build, a compilation or a link that is about to happen on the device, among others. Its
 * text is saved at once. NULL if the text is unknown. `lasting` is its process's lasting_options.
 */
struct traced_program *programs_enter(struct traced_programs *programs, struct traced_call *call,
                                      const struct device *device, struct list *lasting);
/* The same for a text that is not known to be built, or needs no headers. */
struct traced_program *programs_enter_text(struct traced_programs *programs,
                                           struct traced_text *text, const char *options,
                                           const struct device *device);
/* These two take the handles of a program and of a device. The program may be NULL. */
void programs_note_built(struct traced_programs *programs, const struct traced_call *call,
                         uint64_t handle, uint64_t device, struct traced_program *program);
struct traced_program *programs_find_built(const struct traced_programs *programs,
                                           const struct traced_call *call, uint64_t handle,
                                           uint64_t device);
/* Gives the program a name on its line of the manifest, unless it has one. */
const char *programs_name(struct traced_programs *programs, struct traced_program *program);
/* Saves the headers that have been opened for the program, and brings the manifest up to date. */
void programs_publish(struct traced_programs *programs, struct traced_program *program);
/* Writes the manifest anew without what was linked, and hands over the builds that it lists. */
void programs_finish(struct traced_programs *programs, struct builds *builds);
void programs_close(struct traced_programs *programs);

/* Whether one of its texts has that form. */
bool program_has_form(const struct traced_program *program, enum form form);

/* Takes an EVENT_BINARIES. */
void binaries_note(struct traced_programs *programs, struct traced_call *call);
/* The program that the text, which may be NULL, was fetched from; or NULL. */
struct traced_program *program_of_binary(const struct traced_programs *programs,
                                         const struct traced_text *text);

#endif
