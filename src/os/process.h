/* Child processes: workers, of which none outlives the program, and the programs that they run. */
#ifndef CLPROBE_OS_PROCESS_H
#define CLPROBE_OS_PROCESS_H

#include "base/list.h"
#include "base/map.h"

struct process;

/* The channel carries the worker protocol, in both directions. */
enum process_stream { PROCESS_CHANNEL, PROCESS_OUTPUT, PROCESS_ERRORS, PROCESS_STREAM_COUNT };

/* How a process has ended. */
struct ending {
    bool signalled;
    /* The signal, or on Windows the exception's code; or else the exit status. */
    int number;
};

/* Installs the signal handlers. argv0 finds the executable where the system does not tell. */
void process_setup(const char *argv0);
/*
 * Executes this program again, as a worker. The texts of `changes` replace those variables of the
 * environment, and a text of NULL unsets. NULL, with errno set, if the worker cannot be started.
 */
struct process *process_start(const struct list *arguments, const struct map *changes);
/* Never blocks. What a dead worker is sent is dropped. */
void process_send(struct process *process, const void *bytes, size_t length);
/* Kills the worker and all that it has started, and frees the process, without waiting. */
void process_kill(struct process *process);

/* Gathers what the workers write, and their endings, until there is any or the time is up. */
void processes_await(int milliseconds);
/* Gathers all that has happened up to now, without waiting. */
void processes_catch_up(void);
/* Takes all that was gathered from a stream. The bytes last until more is gathered. */
const char *process_take(struct process *process, enum process_stream stream, size_t *length);
/* NULL until its ending has been gathered. */
const struct ending *process_ending(const struct process *process);

/* The text that a program has written, and how it has ended. */
struct subprocess {
    struct text output;
    struct text errors;
    struct ending ending;
};

/*
 * Runs a program to its end, in the caller's group. The first word is the program's path. False,
 * with errno set, if it cannot be started.
 */
bool subprocess_run(const struct list *words, const char *input, size_t length,
                    struct subprocess *result);
void subprocess_free(struct subprocess *result);
/* The path of an executable that PATH leads to, or NULL. The caller frees it. */
char *find_program(const char *name);

/* Such as "SIGSEGV (Segmentation fault)". The caller frees it. */
char *signal_describe(int number);

#endif
