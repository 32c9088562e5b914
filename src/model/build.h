/* The builds of a report: what each compiler has made of each program. */
#ifndef CLPROBE_MODEL_BUILD_H
#define CLPROBE_MODEL_BUILD_H

#include "model/build_form.h"
#include "model/diagnostic.h"
#include "model/kernel.h"
#include "model/report.h"

/* Advice about a build, from clprobe rather than from the compiler. */
struct hint {
    enum problem_code code;
    char *message;
    /* What the program needs and has not got, such as "fp16", for the tally of causes; or NULL. */
    char *need;
};

/* The lines of a log that are neither understood nor known chatter. */
struct other_lines {
    struct list kept;
    size_t omitted;
};

/* One program on one compiler. It starts as zeros, and owns all that it holds. */
struct build {
    /* The program's number. The builds of one program stand together. */
    size_t program;
    char *name;
    /* The manifest's line that asked for it, as in "kernels.txt:3"; or NULL. */
    char *origin;
    struct verdict verdict;
    /* Only in a trace: how often the application built it, and why a replay may differ. */
    size_t count;
    struct list replay_caveats;

    /* After build_share, several builds hold the members below, and none may change them. */
    struct shared_build *shared;

    char *device;
    struct list identical_devices;
    struct list files;
    struct list search_path;
    enum form form;
    bool verbatim;
    char *options;
    /* NULL if there are none. */
    char *link_options;
    /* What an application must add to the options, to find the headers that clprobe found. */
    struct list implied_options;
    /* The text that the compiler got, if that was wanted; else NULL. */
    char *source;

    /* The name of OpenCL's error, or NULL. */
    char *error;
    /* Negative if the compiler never finished. */
    double seconds;
    struct text log;
    /* What the driver printed. */
    struct text output;
    /* Their `kept` counts them by severity. */
    struct diagnostics diagnostics;
    struct other_lines other_lines;
    struct hint *hints;
    size_t hint_count;
    struct kernels kernels;
};

/* The builds of a report, by program and then by compiler. APPEND adds one. */
struct builds {
    struct build *items;
    size_t count;
};

/* What a report's builds add up to. */
struct tally {
    size_t programs;
    /* These three count builds. */
    size_t failed;
    size_t skipped;
    size_t warned;
    /* Inputs that were not built at all. */
    size_t refused;
};

/* It only encodes and releases. Its key stands at the top of the report. */
extern const struct codec builds_codec;

/* Copies the strings, which may be NULL. A build that has failed has no kernels. */
void build_fail(struct build *build, enum outcome outcome, const char *error, const char *call,
                const char *detail);
/* NULL for a message that the build has already, and for any once there are too many to help. */
struct hint *build_add_hint(struct build *build, enum problem_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* The hint may be NULL. */
void hint_set_need(struct hint *hint, const char *format, ...) PRINTF_LIKE(2, 3);
bool build_has_room_for_hints(const struct build *build);
bool build_has_hint(const struct build *build, enum problem_code code);
/* If so, the compiler has taken the options, and has come to the user's files. */
bool build_has_error_in_text(const struct build *build);
/* Whether the build has failed without an error on any line, so that the program may be sound. */
bool build_fails_unexplained(const struct build *build);
void build_drop_hints(struct build *build, enum problem_code code);
/* Another build with the same verdict and contents, but no name. It copies nothing large. */
struct build build_share(struct build *build);
/* Adds an error to one that build_share has made, and to none of the others. */
void build_add_own_error(struct build *build, const char *file, size_t line, const char *message);
void build_free(struct build *build);
/* Leaves the list empty. */
void builds_free(struct builds *builds);

struct tally tally_of(const struct report *report);
enum exit_status builds_exit_status(const struct builds *builds);
/* How many builds from `first` on are of the same program. */
size_t builds_of_one_program(const struct builds *builds, size_t first);
/* The ids of these builds' devices as keys, each with its position among them as its number. */
struct map devices_of_builds(const struct builds *builds, size_t first, size_t count);
/* Whether a finding with this code says why some or all programs have no verdict. */
bool stands_for_builds(enum problem_code code);

/* The first file of its program. */
const char *build_file(const struct build *build) NEVER_NULL;
const char *build_name(const struct build *build) NEVER_NULL;
/* Whether the name says no more than which files the program has. */
bool is_named_by_files(const struct build *build);
/* Such as " with -I kernels" for a good build that needs options it was not given; else nothing. */
void describe_implied_options(struct text *text, const struct build *build);
/* Such as "3 more warnings are left out". Adds nothing if the build has all its diagnostics. */
void describe_omissions(struct text *text, const struct build *build);
/* Such as "pocl.icd (libpocl.so.2) crashed in clBuildProgram: SIGSEGV (...)". */
void describe_build_fault(struct text *text, const struct report *report,
                          const struct build *build);

#endif
