/* Starting and ending worker processes, and making sure that none outlives the program. */
#ifndef CLPROBE_OS_PROCESS_H
#define CLPROBE_OS_PROCESS_H

#include "base/list.h"

struct process;

/* The channel carries the worker protocol, in both directions. */
enum process_stream { PROCESS_CHANNEL, PROCESS_OUTPUT, PROCESS_ERRORS, PROCESS_STREAM_COUNT };

struct ending {
    bool signalled;
    /* The signal, or else the exit status. */
    int number;
};

/* A process to wait for. */
struct process_interest {
    const struct process *process;
    /* Room on its channel ends the wait too. */
    bool writing;
};

/* Installs the signal handlers. argv0 finds the executable where the system does not tell. */
void process_setup(const char *argv0);
/*
 * Executes this program again, in a process group of its own. Each environment change is
 * "NAME=value" to set or "NAME" to unset. NULL, with errno set, if that fails.
 */
struct process *process_start(const struct list *arguments, const struct list *changes);
/* These never block, and return how many bytes they moved. A dead worker takes all. */
size_t process_read(struct process *process, enum process_stream stream, void *bytes, size_t room);
size_t process_write(struct process *process, const void *bytes, size_t length);
/* Returns when one of them has something to read or has ended, or the time is up. */
void process_await(const struct process_interest *interests, size_t count, int milliseconds);
bool process_ended(const struct process *process, struct ending *ending);
/* Kills the whole group and frees the process, without waiting. */
void process_kill(struct process *process);
/* Such as "SIGSEGV (Segmentation fault)". The caller frees it. */
char *signal_describe(int number);

#endif
