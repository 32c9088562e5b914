/* Finds the kernels in the text of programs, in all branches and without a compiler. Other folders
 * include only this header of the folder. */
#ifndef CLPROBE_SOURCE_SCAN_SCAN_H
#define CLPROBE_SOURCE_SCAN_SCAN_H

#include "model/scanned.h"
#include "source/scan/heads.h"
#include "source/scan/queries.h"

/* What has been found in one file, however many programs have it. */
struct scanned_file {
    /* In the first program that had it; NULL if it only served for its macros. */
    const struct source_file *file;
    struct outline *outline;
    struct kernel_matches matches;
    /* How many programs have had it. */
    size_t use_count;
    /* Each word outside its directives, once; gathered only for a header that programs share. */
    struct token *words;
    size_t word_count;
};

/* What has been found so far. It starts as zeros, and borrows from the programs and their snapshot.
 */
struct scan {
    struct scanned_file **files;
    size_t file_count;
    /* From a text's address to a pointer to its file. */
    struct map by_text;
    /* Of the last program: the macros that its options define, and that nothing removes. */
    struct list defined;
};

/*
 * Adds a program of source text. With a snapshot, a header whose directory is an unknown macro is
 * also looked for beside the file that includes it, for the sake of its macros.
 */
void scan_program(struct scan *scan, const struct program *program, struct snapshot *snapshot);
/* The same for a scan that is only to be listed. It keeps less, since it may have a whole tree. */
void scan_one_of_many(struct scan *scan, const struct program *program, struct snapshot *snapshot);
/* Moves the matches into the report's part, in place of any that it had, and frees the scan. */
void scan_finish(struct scan *scan, struct scanned *scanned);
void scan_free(struct scan *scan);

/* The rest are for a scan of one program. They heed the #include lines that lead to the file. */
enum reach scan_reach(const struct scan *scan, const struct scanned_file *file,
                      const struct kernel_match *match);
/* Adds the conditions, outermost first, but for those that the options are known to meet. */
void scan_open_conditions(const struct scan *scan, const struct scanned_file *file,
                          const struct kernel_match *match, struct list *conditions);
/* The same for any line of one of the program's files. */
void scan_conditions_at(const struct scan *scan, const struct source_file *file, size_t line,
                        struct list *conditions);
const struct outline *scan_outline(const struct scan *scan, const struct source_file *file);

#endif
