/* The rules and the URIs of a SARIF document. */
#ifndef CLPROBE_RENDER_FORMATS_SARIF_PARTS_H
#define CLPROBE_RENDER_FORMATS_SARIF_PARTS_H

#include "model/diagnostic.h"

/* One rule for each severity, then those of the codes. */
js *sarif_rules(void) NEVER_NULL;
/* A result that has only its level and its rule, which is the code's if the code has one. */
js *sarif_result_of(enum severity severity, enum problem_code code) NEVER_NULL;

/*
 * Without empty, "." or ".." segments. A relative path stays relative if it ends up below the
 * working directory; any other becomes a file: URI.
 */
char *uri_of_path(const char *path) NEVER_NULL;
/* With its final slash. */
char *uri_of_working_directory(void) NEVER_NULL;

#endif
