/* The files that the values of -a and --expect are read from. */
#ifndef CLPROBE_RUN_DATA_FILES_H
#define CLPROBE_RUN_DATA_FILES_H

#include "base/list.h"

/* The FILE of ARG=VALUE, or NULL if the value has no @FILE. */
const char *data_file_of(const char *assignment);
/* Adds the FILE of each ARG=VALUE whose value has an @FILE. */
void data_files_of(const struct list *assignments, struct list *paths);

#endif
