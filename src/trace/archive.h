/* The directory of a trace. It keeps a list of what it has written, and never removes or
 * overwrites anything else, or a file that has been changed since. */
#ifndef CLPROBE_TRACE_ARCHIVE_H
#define CLPROBE_TRACE_ARCHIVE_H

#include "base/map.h"
#include "base/path.h"

/* An open directory. Names within it are relative, and have slashes on every system. */
struct archive {
    /* As the user typed it, and absolute with a separator at its end. */
    char *path;
    char *location;
    bool was_created;
    /* The entries of its list, among them the names of all its own files and directories. */
    struct map inventory;
    /* From the name of each file that this trace has written to the hash of its bytes. */
    struct map hashes;
    /* The first reason why something could not be saved, or NULL. */
    char *problem;
};

/* Creates the directory, or checks that it has at most an unchanged trace. Close it either way. */
bool archive_open(struct archive *archive, const char *path, struct text *error);
/* Removes the earlier trace. */
void archive_clear(struct archive *archive);
/* Takes back the directory if it is new and still empty. */
void archive_abandon(const struct archive *archive);
/*
 * Where a path lands below one of the archive's directories, with ".." going no higher than that.
 * It makes each directory on the way. The caller frees the name.
 */
char *archive_place(struct archive *archive, const char *top, const char *path) NEVER_NULL;
/* The directory's parent must be there. */
void archive_add_directory(struct archive *archive, const char *name);
void archive_save(struct archive *archive, const char *name, const struct text *content);
void archive_append(struct archive *archive, const char *name, const struct text *content);
/*
 * Creates an empty file that the caller appends to, and returns its path; NULL on failure. Such a
 * file is too large to hash, so it counts as unchanged whatever becomes of it.
 */
char *archive_add_stream(struct archive *archive, const char *name);
/* Keeps the reason in errno, if the archive has no problem yet. */
void archive_note_problem(struct archive *archive, const char *name);
/* Whether the directory holds a trace. */
bool is_archive(const char *directory);
void archive_close(struct archive *archive);

#endif
