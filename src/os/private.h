/* Files that only the user may read, in a directory that one process holds at a time. */
#ifndef CLPROBE_OS_PRIVATE_H
#define CLPROBE_OS_PRIVATE_H

#include "base/text.h"

/* Keeps other users out of all that this process creates from now on. */
void create_privately(void);
/* Holds the directory until the process ends. False only if another process holds it. */
bool directory_claim(const char *path);
/* Whether some process has a lock on the file. */
bool file_is_locked(const char *path);
/* Unlike is_directory, false for a link to one. */
bool is_real_directory(const char *path);
/* Creates the file if need be, and follows no link. Sets errno on failure. */
bool file_append(const char *path, const void *bytes, size_t length);

#endif
