/* What the system says about itself and about this process. */
#ifndef CLPROBE_OS_SYSTEM_H
#define CLPROBE_OS_SYSTEM_H

#include "base/list.h"

/* NULL if it is unknown. The caller frees it. */
char *host_name(void);
/* Such as "Linux 6.1.0-18-amd64 x86_64", or NULL. The caller frees it. */
char *describe_kernel(void);
/* Adds what the user and the home directory are called, in the environment and in the system. */
void user_identity(struct list *names, struct list *homes);
/* How much of the machine this process may use, within a container's limits. */
size_t usable_cores(void);
uint64_t usable_memory(void);

unsigned long process_id(void);
/* The running program's file, without links, or NULL. The caller frees it. */
char *own_executable(void);
/* The most memory that this process has had resident. */
uint64_t peak_memory_kib(void);
/* A crash then leaves no core dump, and opens no dialog. */
void forbid_crash_reports(void);
/* Changes this process's environment. A value of NULL unsets. */
void set_variable(const char *name, const char *value);
/* Adds the local time as HH:MM:SS. */
void describe_time_of_day(struct text *text);

/* Seconds on a clock that never steps back. */
double clock_seconds(void);
void clock_pause(int milliseconds);

#endif
