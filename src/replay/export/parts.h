/* The parts of an export. */
#ifndef CLPROBE_REPLAY_EXPORT_PARTS_H
#define CLPROBE_REPLAY_EXPORT_PARTS_H

#include "replay/export/export.h"

/* data/repro.h, embedded by the build. */
extern const unsigned char repro_helpers[];
extern const size_t repro_helpers_length;

/* An export under way. Its launch has a bench. */
struct export_job {
    struct exported_launch launch;
    const char *directory;
    /* The trace's directory, without links. */
    char *trace;
    /* The text of repro.c so far. */
    struct text code;
    /* The first failure, after which nothing more is written. */
    struct text *error;
};

/* These two take a name below the export's directory, and make the directories on the way. */
void export_add_directory(struct export_job *job, const char *name);
void export_add_file(struct export_job *job, const char *name, const void *bytes, size_t length);
/* An identifier for a parameter, which is also its files' name. The caller frees it. */
char *export_name_of(const struct export_job *job, size_t parameter) NEVER_NULL;
/* Adds a C string literal, which may stand in a comment too. */
void put_literal(struct text *code, const char *string);

/* Copies the program's files, and adds the function build_program to the code. */
void export_program(struct export_job *job);
/* Writes the launch's data, and adds the function main to the code. */
void export_main(struct export_job *job);
/* For each 2-D image that the launch may write. */
void export_pictures(struct export_job *job);

#endif
