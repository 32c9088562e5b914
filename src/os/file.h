/* Bounded reads, all-or-nothing writes, and what paths lead to. */
#ifndef CLPROBE_OS_FILE_H
#define CLPROBE_OS_FILE_H

#include "base/path.h"
#include "base/unicode.h"

/* Linux takes a longer chain of symbolic links for a loop. */
enum { MOST_LINKS = 40 };

/* Reads a file, or standard input for "-". The error names the cause but not the path. */
bool file_read(const char *path, size_t limit, struct text *content, struct text *error);
/* The first line of a small regular file, or NULL. */
char *file_first_line(const char *path);
/*
 * Replaces the file in one step, so a failure leaves the old one. Links stay links. Devices and
 * pipes are written in place.
 */
bool file_replace(const char *path, const void *bytes, size_t length, struct text *error);
/* Sets errno on failure. */
bool write_all(int descriptor, const void *bytes, size_t length);
/* Only the user may enter the directory. These two set errno on failure. */
bool make_directory(const char *path);
bool make_link(const char *target, const char *path);
/* Windows's other spelling of a path, without blanks if the disk keeps such names; or NULL. */
char *path_short_form(const char *path);
/* Removes a file or an empty directory. Sets errno on failure. */
bool path_remove(const char *path);
/* Changes the working directory until directory_leave goes back. Visits do not nest. */
bool directory_enter(const char *path);
bool directory_leave(void);
/* The directory's entries in readdir order, without "." and "..". Sets errno on failure. */
bool directory_list(const char *path, struct list *names);
/* Adds the paths below root that match a shell pattern, without the root, in sorted order. */
void path_glob(const char *root, const char *pattern, struct list *paths);

/* Keeps other users out of all that this process creates from now on. */
void create_privately(void);
/* Holds the directory until the process ends. False only if another process holds it. */
bool directory_claim(const char *path);
/* Creates the file if need be, and follows no link. Sets errno on failure. */
bool file_append(const char *path, const void *bytes, size_t length);
/* Sets errno on failure. */
bool file_truncate(const char *path, uint64_t length);
/* Fails, with the cause but not the path, unless the file has all of that stretch. */
bool file_read_part(const char *path, uint64_t offset, void *bytes, size_t length,
                    struct text *error);
/* What the user may still write on the directory's file system; UINT64_MAX if that is unknown. */
uint64_t directory_free_bytes(const char *path);

/* What a path leads to, found without opening it. */
struct file_facts {
    bool is_regular;
    bool is_directory;
    uint64_t size;
    /* Together these two tell the file from all others. */
    uint64_t file_system;
    uint64_t number;
};

/* Follows links. All zeros if nothing is there. */
struct file_facts file_facts_of(const char *path);
/* Differs once the file is changed or replaced. Follows links; 0 only if nothing is there. */
uint64_t file_stamp(const char *path);
bool path_exists(const char *path);
bool is_directory(const char *path);
/* Unlike is_directory, false for a link to one. */
bool is_real_directory(const char *path);
bool is_regular_file(const char *path);
/* Whether the user may reach the directory's files by name and, if asked, list them. */
bool directory_is_open(const char *path, bool to_list);
bool is_writable(const char *path);
/* The path itself, or else the nearest of its parents that exists. */
char *path_nearest_existing(const char *path) NEVER_NULL;
/* Whether the directory takes new files, or could be made along with its parents. */
bool directory_can_be_filled(const char *path);
bool same_file(const char *a, const char *b);
/* With slashes and without links, or a copy of the path if it does not exist. "" means ".". */
char *path_resolve(const char *path) NEVER_NULL;
/* The path that a symbolic link stands for, which need not exist. NULL if it is no link. */
char *link_target(const char *path);
/* As path_resolve, but also for a file that is yet to be made, or a link to one. */
char *path_resolve_new(const char *path) NEVER_NULL;

/*
 * Converts a file's content if it is UTF-16 with a byte order mark, and removes a leading mark.
 * Other bytes stay as they are. Fails on broken UTF-16 and on a NUL byte, and names the cause.
 */
bool saved_text_to_utf8(struct text *content, struct text *error);

#endif
