/* All that there is to say about some builds: each thing once, with the builds that it is about. */
#ifndef CLPROBE_RENDER_BUILD_REMARKS_H
#define CLPROBE_RENDER_BUILD_REMARKS_H

#include "render/build/applies_to.h"
#include "render/build/builds.h"

enum remark_kind {
    REMARK_DIAGNOSTIC,
    /* Even a sole device is named with it. */
    REMARK_ON_DEVICE,
    /* No device is named with it. */
    REMARK_ON_PROGRAM,
    /* No program is named with it. */
    REMARK_ON_DRIVER,
    REMARK_HINT,
    /* The message of these two is whole lines from one device: of its log, or of its output. */
    REMARK_LOG,
    REMARK_OUTPUT,
};

/* One thing to say. */
struct remark {
    enum remark_kind kind;
    /* A shallow copy, which owns nothing. */
    struct diagnostic diagnostic;
    struct build_set builds;
    /* Its position among the latest program's mentions, before they were sorted. */
    size_t arrival;
    /* It is within some program's limit on errors. */
    bool chosen;
    bool listed;
};

/* The remarks about some builds, which must outlive them. It starts as zeros. */
struct remarks {
    /* Those to show, in order. */
    struct remark **listed;
    size_t count;
    /* All of them, by what makes two the same. */
    struct map all;
    struct map resolved_paths;
};

/* A remark as one program gives it. */
struct mention {
    struct remark *remark;
    /* That of the program's build with the most detail. */
    const struct diagnostic *diagnostic;
};

/* The distinct diagnostics of one program, in source order. Its user frees `items`. */
struct mentions {
    struct builds program;
    struct mention *items;
    size_t count;
};

/* Programs must come in order. This lists nothing. */
struct mentions remarks_add_program(struct remarks *remarks, struct builds program);
/* Adds a remark of clprobe's own, with the model's place, severity and code. It is not listed. */
struct remark *remarks_add(struct remarks *remarks, enum remark_kind kind,
                           const struct build *build, struct diagnostic model, const char *message);
/* Does nothing if the remark is listed already. */
void remarks_list(struct remarks *remarks, struct remark *remark);
/* Adds and lists a remark without a place, unless the message is empty. */
void remarks_say(struct remarks *remarks, enum remark_kind kind, const struct build *build,
                 enum severity severity, const char *message);
/* How many of the remark's builds, at their end, are those of the latest program. */
size_t count_latest_builds(const struct remark *remark, const struct builds *program);
void remarks_free(struct remarks *remarks);

/* Lists what a person is to be told. Gives the number of errors that summaries stand for. */
size_t remarks_gather(struct remarks *remarks, const struct report *report,
                      const struct builds *builds, const struct diagnostic_view *view);
/* If the list is too long, keeps an example of each cause, and more as far as there is room. Gives
 * the number of remarks and notes that are left out. */
size_t remarks_shorten(struct remarks *remarks, const struct builds *builds);
/*
 * If the latest program has a flood of errors about undeclared names, as a missing -D causes, puts
 * a summary in their place. Gives the number of errors that were replaced.
 */
size_t fold_undefined_names(struct remarks *remarks, struct mentions *mentions);

/* Compilers put what is no file, such as <command line>, in angle brackets. */
bool is_file_name(const char *name);
/* Whether a diagnostic of the build says the same as the hint, and at its place. */
bool is_said_by_diagnostic(const struct build *build, const struct hint *hint);

/* The rest of the place's line from its column on; empty if that is not known. */
const char *source_from(const struct place *place) NEVER_NULL;
/* The bytes of the word that the text starts with, or 0. */
size_t word_length(const char *text);
/*
 * If the word at the place is the type of a declaration, adds the names that follow it to the set.
 * Without `is_type`, "a * b" may also be a product.
 */
void add_declared_names(struct map *names, const struct place *place, bool is_type);

#endif
