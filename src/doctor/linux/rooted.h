/* Reads the files of a machine below a replaceable root, which is "" for this one. */
#ifndef CLPROBE_DOCTOR_LINUX_ROOTED_H
#define CLPROBE_DOCTOR_LINUX_ROOTED_H

#include "base/list.h"

bool rooted_exists(const char *root, const char *path);
/* False unless it is a small regular file that this user may read. */
bool rooted_read(const char *root, const char *path, struct text *content);
/* The same, adding the lines that are not empty. */
bool rooted_lines(const char *root, const char *path, struct list *lines);
/* The first line of a file in the directory, or NULL. */
char *rooted_first_line(const char *root, const char *directory, const char *name);

#endif
