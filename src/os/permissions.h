/* Who may open a file. */
#ifndef CLPROBE_OS_PERMISSIONS_H
#define CLPROBE_OS_PERMISSIONS_H

#include <stdbool.h>

/* A file's mode and group, and what they mean for this user. */
struct permissions {
    /* Read, write and execute for the owner, the group and others, as chmod takes them. */
    unsigned mode;
    unsigned long group_id;
    /* Whether this user may both read and write it. */
    bool accessible;
};

/* Follows links; false if nothing is there. */
bool file_permissions(const char *path, struct permissions *permissions);
/* NULL if the system knows none. It lasts until the next call. */
const char *system_group_name(unsigned long id);
bool is_superuser(void);

#endif
