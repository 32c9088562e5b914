/* One private temporary directory, removed however the program ends. */
#ifndef CLPROBE_OS_SCRATCH_H
#define CLPROBE_OS_SCRATCH_H

#include <stdbool.h>

/* PoCL needs a little over 1 MiB for the smallest program. */
enum { COMPILER_ROOM_MIB = 4 };

/* Created on first use. Its path never needs quoting. */
const char *scratch_directory(void);
/* Before its first use: makes its paths short enough for sockets. */
void scratch_keep_short(void);
/* A path in it that has not been handed out before. The caller frees it. */
char *scratch_path(const char *suffix);
/* Whether programs that a driver writes in a directory could be executed. */
bool directory_allows_execution(const char *path);
/* TMPDIR, or else /tmp: where other programs put their files. */
const char *usual_temporary_directory(void);
/* The directory that holds ours, or the usual one until ours is made. */
const char *scratch_parent(void);
/* Whether a new file there runs out of space or quota before it has so many MiB. */
bool directory_lacks_room(const char *path, unsigned mebibytes);
/* Safe in a signal handler. */
void scratch_remove(void);
/* Whether a compiler takes the path unquoted and prints it unchanged. */
bool path_is_plain(const char *path);

#endif
