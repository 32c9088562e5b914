/* Where an output goes: a file to replace, or a stream to write in place. */
#ifndef CLPROBE_OS_DESTINATION_H
#define CLPROBE_OS_DESTINATION_H

#include "base/text.h"

/* An output's path, and what it leads to. */
struct destination {
    /* As the user gave it; "-" is standard output. */
    const char *path;
    /* The descriptor of ours that it leads to, or -1. */
    int descriptor;
    /* The path names a descriptor, perhaps another process's, rather than a file. */
    bool names_descriptor;
    /* If nothing is there yet, or the file system does not number its files: the file's path. */
    char *new_file;
    /* Otherwise, what is there. */
    uint64_t device;
    uint64_t inode;
    uint64_t mode;
};

/* The result borrows the path, and holds for the files as they are now. */
struct destination destination_of(const char *path);
void destination_free(struct destination *destination);

/* Fails for a descriptor that this process was not given for writing. */
bool destination_check(const struct destination *destination, struct text *error);
bool destination_is_terminal(const struct destination *destination);
/* Whether what is written to one would replace, or mix with, what is written to the other. */
bool destinations_collide(const struct destination *a, const struct destination *b);
/* Whether writing would change what is read from a path, or from standard input for "-". */
bool destination_changes(const struct destination *destination, const char *input);
/*
 * A stream keeps what it holds. A file is replaced, all or nothing. If standard output is a closed
 * pipe, the write fails without a message.
 */
bool destination_write(const struct destination *destination, const struct text *content,
                       struct text *error);

#endif
