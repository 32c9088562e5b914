/*
 * What the portable files of src/os/ need beyond libuv. Each system's folder defines these, and
 * also the public functions that no portable file defines. For src/os/ only.
 */
#ifndef CLPROBE_OS_NATIVE_H
#define CLPROBE_OS_NATIVE_H

#include "os/process.h"

struct uv_pipe_s;

/* Sets errno from a result of libuv's that is negative, and returns false for such a result. */
bool libuv_succeeded(int result);
/* What libuv tells of a process that has ended. */
struct ending ending_of(int64_t status, int signal_number);
/* Converts the content, which is in that form of UTF-16, or names what is wrong with it. */
bool utf16_to_utf8(struct text *content, const char *encoding, struct text *error);
/* For a path that libuv cannot resolve: the best that the system has. The caller frees it. */
char *path_without_resolving(const char *path) NEVER_NULL;
/* Whether so many more descriptors could be opened. Sets errno if not. */
bool descriptors_are_left(int count);
/* Reads what has arrived, without the loop, and returns how many bytes. It may always read none. */
size_t pipe_read_at_once(const struct uv_pipe_s *pipe, void *bytes, size_t room);

/* Between these two no signal ends the process, or reaches a thread that starts. They nest. */
void signals_hold(void);
void signals_release(void);
/* Makes a write to a pipe without a reader fail, rather than end the process. */
void ignore_broken_pipes(void);

/* The file to execute for a worker. The caller frees it. */
char *worker_executable(void) NEVER_NULL;
/* A worker's group is the worker and all that it starts. Groups end with the program. */
void group_add(int worker);
void group_kill(int worker);
/* Kills what is left of the group. Call it as soon as the worker has ended. */
void group_remove(int worker);

/*
 * Whether the path names a descriptor rather than a file, as /dev/stdout does. If the descriptor is
 * this process's own, its number is noted.
 */
bool path_names_descriptor(const char *path, int *own);
bool descriptor_was_given_for_writing(int descriptor);

/* One change in a watched directory. */
struct notice {
    int watch;
    /* The entry that has changed. NULL if it is the directory itself, or if notices were lost. */
    const char *name;
    bool is_directory;
};

enum { WATCH_NO_DIRECTORY = -1, WATCH_REFUSED = -2 };

/*
 * Returns the watch's id, which is the same for every path to one directory, or one of the two
 * failures above. Writes to the directory's files are reported once `contents` has been true.
 */
int notifier_watch(const char *directory, bool contents);
/* The name lasts until the next call. False if the time runs out; -1 waits without limit. */
bool notifier_next(struct notice *notice, int milliseconds);
/* Ends all watches. */
void notifier_stop(void);

#endif
