/* What must not appear in a report that is made public. */
#ifndef CLPROBE_SHARE_SECRETS_H
#define CLPROBE_SHARE_SECRETS_H

#include "trace/save/save.h"

struct secrets {
    /* Only the home directories. Other paths say where drivers are, and stay. */
    struct redaction homes;
    /* From each name, id and argument to what stands for it. */
    struct map words;
    /* A user may be called max, and cl_ext_atomic_min_max must stay what it is. */
    bool spares_opencl_names;
};

struct secrets secrets_of_machine(const struct report *machine);
/* Adds the arguments of a command, and their parts. */
void secrets_add_arguments(struct secrets *secrets, const struct list *command);
/* NULL gives NULL. */
char *without_secrets(const struct secrets *secrets, const char *text);
js *json_without_secrets(const struct secrets *secrets, const js *value);
void secrets_free(struct secrets *secrets);

#endif
