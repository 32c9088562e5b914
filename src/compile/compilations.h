/* The user's options as one device gets them, for a program and for each part of a linked one. */
#ifndef CLPROBE_COMPILE_COMPILATIONS_H
#define CLPROBE_COMPILE_COMPILATIONS_H

#include "model/report.h"
#include "source/files/program.h"

/* Adds those that go to this device untouched. */
void add_users_flags(struct text *string, const struct compile_options *options,
                     const struct device *device);
/* Adds the program's or one part's options as an application would give them. */
void add_verbatim_options(struct text *string, const struct program *program,
                          const struct compile_options *options, const struct device *device);
/* Adds the exact string, and then the untouched ones. */
void add_all_flags(struct text *string, const struct compile_options *options,
                   const struct device *device);
/* The worker's word for the way in which the device takes it. */
const char *form_for(enum form form, const struct device *device);
/* What the worker needs to know of one linked input. `embedded` gains its headers and their paths.
 */
js *describe_compilation(const struct program *program, size_t index, const struct device *device,
                         js *embedded) NEVER_NULL;

#endif
