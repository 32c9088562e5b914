/* Reads the build logs of all known drivers, and turns their places into the user's. */
#ifndef CLPROBE_COMPILE_LOG_LOG_H
#define CLPROBE_COMPILE_LOG_LOG_H

#include "compile/submission.h"
#include "model/build.h"

/* What is known of the program. It settles what the log alone leaves open. */
struct log_context {
    size_t compilation;
    /* The lines of the program's string literals. A message may quote them. */
    const struct map *quotable;
    /* Optional. Whether a name in the log is the path of one of the user's files. */
    bool (*is_users_file)(void *files, const char *name);
    void *files;
};

/*
 * Adds what the log of one compilation says. A place's file is as the driver wrote it, or ""
 * for its name for the submitted text.
 */
void log_parse(const char *log, const struct log_context *context, struct diagnostics *diagnostics,
               struct other_lines *other_lines);
/* Adds the registers and spills in the log of NVIDIA's -cl-nv-verbose to the sorted kernels. */
void log_add_resources(const char *log, const struct kernels *kernels);

/* The log of one compilation, within the text of all. */
struct log_part {
    size_t offset;
    size_t compilation;
};

/* The logs of all compilations of a build. */
struct logs {
    const struct text *text;
    const struct log_part *parts;
    size_t count;
};

/* Parses the logs, and gives each diagnostic its path, line and source text. */
void read_logs(const struct logs *logs, const struct program *program,
               const struct submission *submission, struct diagnostics *diagnostics,
               struct other_lines *other_lines);
/* The file of a place that has been located. NULL if it is none of the program's. */
const struct source_file *file_at_path(const struct program *program, const char *path);
/* The line's number in the program with every header expanded. */
size_t program_order(const struct source_file *file, size_t line);

/* Makes places in one text quick to find. It starts out as zeros, and is filled on first use. */
struct line_index {
    size_t *starts;
    size_t count;
    /* The characters before each block of bytes. */
    size_t *characters;
    size_t block_count;
};

/* The line without its ending; NULL if the text has no such line. */
const char *line_of_text(struct line_index *index, const struct text *text, size_t line,
                         size_t *length);
/* Sets the place's source from its line and column. */
void excerpt_line(struct line_index *index, const struct text *text, struct place *place);
void line_index_free(struct line_index *index);

/* Some headers give the built-ins this prefix by macros. */
#define BUILTIN_PREFIX "_cl_"

enum name_problem {
    /* From a compiler. */
    UNDECLARED_NAME,
    UNDECLARED_FUNCTION,
    UNKNOWN_TYPE,
    UNSUPPORTED_QUALIFIER,
    /* From a linker. Built-ins are overloaded, and so have mangled symbols. */
    UNDEFINED_PLAIN_FUNCTION,
    UNDEFINED_FUNCTION,
};

/* A name that a compiler or a linker does not know. */
struct unknown_name {
    /* NULL if the message is about something else. The caller frees it. */
    char *name;
    enum name_problem problem;
    /* The message itself says that the name is a function's. */
    bool is_function;
};

/* The name that a message says is not declared or not defined. The message may be NULL. */
struct unknown_name unknown_name_in(const char *message);
/* The identifier or quoted name after the phrase, or NULL. The caller frees it. */
char *name_after(const char *message, const char *phrase);
const char *without_builtin_prefix(const char *name);

/* False for warnings, which explain no failure, and for the user's own words in an #error. */
bool is_compilers_error(const struct diagnostic *diagnostic);

#endif
