/* Runs the user's command as if this program were not in between. There is only ever one. */
#ifndef CLPROBE_OS_COMMAND_H
#define CLPROBE_OS_COMMAND_H

#include "os/process.h"

/* Must come before anything changes the signals or the standard streams. */
void command_note_inheritance(void);
/* Lets a closed pipe end this process, unless its caller had that signal ignored. */
void command_restore_pipe_signal(void);
/*
 * Each setting is "NAME=value". From then on, signals that are sent to this process alone go to the
 * command. It may get standard error as its output. Returns 0, or the errno with which it could
 * not be started.
 */
int command_start(const struct list *words, const struct list *settings, bool diverts_output);
/* The command's id, also once it has ended. */
unsigned long command_process(void);
bool command_ended(struct ending *ending);
/* The status with which this process passes the ending on. */
int command_status(struct ending ending);
/* The signal that the ending tells of, or 0. A POSIX shell has its child's in its status. */
int ending_signal(struct ending ending);
/*
 * Ends this process by SIGINT if that ended the command, since only then does a shell give up its
 * loop or script. The shell's status is the same either way.
 */
void command_share_interrupt(struct ending ending);
/* Whether the signal is a request to end, as Ctrl-C is, and no sign of a fault. */
bool is_interruption(int number);
/* Counts the requests to end that this process has got. */
int command_interruptions(void);

#endif
