/* One private temporary directory, removed however the program ends. */
#ifndef CLPROBE_OS_SCRATCH_H
#define CLPROBE_OS_SCRATCH_H

#include "base/path.h"

/* The variable that moves the temporary directory. */
#define TEMPORARY_VARIABLE (ON_WINDOWS ? "TMP" : "TMPDIR")

/* PoCL needs a little over 1 MiB for the smallest program. */
enum { COMPILER_ROOM_MIB = 4 };

/* Creates the directory on first use. Only on Windows can its path need quoting. */
const char *scratch_directory(void);
/* Makes the directory's paths short enough for sockets. Call it before the first use. */
void scratch_keep_short(void);
/* A path in the directory that has not been handed out before. The caller frees it. */
char *scratch_path(const char *suffix);
/* Whether programs that a driver writes in a directory could be executed. */
bool directory_allows_execution(const char *path);
/* Where other programs put their files: TMPDIR or Windows's TMP, or else the system's place. */
const char *usual_temporary_directory(void);
/* The directory that holds ours, or the usual one until ours is made. */
const char *scratch_parent(void);
/* Whether a new file in a directory runs out of space or quota before it has so many MiB. */
bool directory_lacks_room(const char *path, unsigned mebibytes);
/* Removes the directory now. It is safe in a signal handler. */
void scratch_remove(void);

#endif
