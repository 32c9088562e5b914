/* The files of one program, with every header that they may include. */
#ifndef CLPROBE_SOURCE_FILES_PROGRAM_H
#define CLPROBE_SOURCE_FILES_PROGRAM_H

#include "source/files/snapshot.h"
#include "source/manifest/compile_options.h"

/* Where the macros of -D and the files of -include are said to be. */
#define COMMAND_LINE "<command-line>"

/* How a header is found. A driver has an input's text, but does not know its directory. */
enum route {
    ROUTE_SEARCH,
    /* Beside the file, where the working directory or the search path leads too. */
    ROUTE_BESIDE,
    ROUTE_BESIDE_ONLY,
};

/* What one #include line of a file leads to. */
struct inclusion {
    /* NULL if no such header exists. */
    const struct source_file *header;
    enum route route;
    /* Lines that this and the earlier headers add to the file. */
    size_t added_lines;
};

/* A text in its place in a program. */
struct source_file {
    /* As the user typed it, or as cc would print it. */
    char *path;
    const struct source_text *text;
    /* Its position in the program's files. */
    size_t index;
    bool is_input;
    struct inclusion *inclusions;

    /* The file and the line that first included it, and how many lines include it. */
    const struct source_file *parent;
    size_t parent_line;
    size_t inclusion_count;
    /* Lines before it in the program with all headers expanded. */
    size_t lines_before;
};

/* The files of one build. It borrows its texts from a snapshot, and does not change once loaded. */
struct program {
    const struct compile_options *options;
    enum form form;
    /* The #include lines that -include stands for, or NULL. */
    const struct source_file *preamble;
    const struct source_file **inputs;
    size_t input_count;
    struct source_file **files;
    size_t file_count;
    struct list search_path;
    /* What the macros of -D say about headers. */
    struct include_scan macro_scan;
    /* Changes whenever one of the files does. */
    uint64_t fingerprint;
    size_t total_lines;
    size_t total_bytes;
    bool computes_includes;
    /* The working directory has a file that a driver would take for a header, and cc would not. */
    bool has_impostor;
    /* That file's name, if an #include line spells it out. */
    char *impostor;
    bool has_unsaved_text;
};

/* Something in a file's bytes that its author cannot see, and that changes what a driver builds. */
struct pitfall {
    const struct source_file *file;
    size_t line;
    char *message;
};

struct pitfalls {
    struct pitfall *items;
    size_t count;
};

/* Free the program also after a failure; its fingerprint is then still of use. */
bool program_load(struct program *program, struct snapshot *snapshot, const struct list *paths,
                  const struct compile_options *options, struct text *error);
/* Where the application is taken to run: "" or a path with its slash. */
const char *program_directory(const struct program *program);
/* The same for one of its inputs, which may be a part with a directory of its own. */
const char *input_directory(const struct program *program, size_t input);
/* Only parts can differ in form. The program's form is source if any of them is. */
enum form input_form(const struct program *program, size_t input);
/* The path to show for a header that only the compiler found: through a directory that the user
 * typed. */
char *program_path_for(const struct program *program, const char *path) NEVER_NULL;
/* Whether a compiler may look for any header of the program's. */
bool program_may_include(const struct program *program);
/* Whether one of its files or macros holds the word. */
bool program_mentions(const struct program *program, const char *word);
struct pitfalls find_pitfalls(const struct program *program);
/* Adds only the lines that a comment in a legacy encoding swallows. */
void find_swallowed_lines(struct pitfalls *pitfalls, const struct source_file *file);
void pitfalls_free(struct pitfalls *pitfalls);
void source_file_free(struct source_file *file);
void program_free(struct program *program);

#endif
