/* Paths as the URI references that SARIF asks for. */
#ifndef CLPROBE_RENDER_FORMATS_URI_H
#define CLPROBE_RENDER_FORMATS_URI_H

#include "base/text.h"

/*
 * Without empty, "." or ".." segments. A relative path stays relative if it ends up below the
 * working directory; any other becomes a file: URI.
 */
char *uri_of_path(const char *path) NEVER_NULL;
/* With its final slash. */
char *uri_of_working_directory(void) NEVER_NULL;

#endif
