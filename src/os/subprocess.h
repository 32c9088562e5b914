/* Runs another program to its end. It stays in the worker's group, and so ends with the worker. */
#ifndef CLPROBE_OS_SUBPROCESS_H
#define CLPROBE_OS_SUBPROCESS_H

#include "os/process.h"

/* What a program has written, and how it has ended. */
struct subprocess {
    struct text output;
    struct text errors;
    struct ending ending;
};

/* The first word is the program's path. False, with errno set, if it cannot be started. */
bool subprocess_run(const struct list *words, const char *input, size_t length,
                    struct subprocess *result);
void subprocess_free(struct subprocess *result);
/* The path of an executable that PATH leads to, or NULL. The caller frees it. */
char *find_program(const char *name);

#endif
