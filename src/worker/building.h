/* Lets an offline compiler answer a build as a driver would. */
#ifndef CLPROBE_WORKER_BUILDING_H
#define CLPROBE_WORKER_BUILDING_H

#include "os/process.h"
#include "worker/channel.h"

/* The order's texts: all of them joined, or with "link" the one of that compilation. */
size_t compilation_count(const struct order *order);
const char *compilation_text(const struct order *order, size_t compilation, size_t *length);
/* Its option string, with -I for its embedded headers. The caller frees it. */
char *offline_options(const struct order *order, size_t compilation) NEVER_NULL;
/* Goes to its directory, within the program's surroundings. */
void enter_compilation(const struct order *order, size_t compilation);

void send_build_log(size_t compilation, const struct text *log);
/* `error` is OpenCL's name for it. The call is the one last announced. */
void send_build_failure(const char *error);
/* `kind` is "binary" or "assembly". */
void send_product(const char *kind, const void *bytes, size_t length);
/* For a tool that has crashed: prints what it printed, and ends this worker as the tool ended. */
_Noreturn void end_like(const struct ending *ending, const struct text *printed);

#endif
