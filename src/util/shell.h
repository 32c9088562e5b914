/* Words as a POSIX shell quotes and splits them, without any expansion. */
#ifndef CLPROBE_UTIL_SHELL_H
#define CLPROBE_UTIL_SHELL_H

#include "util/list.h"

/* Adds the word, quoted if a shell would need that. */
void shell_quote(struct text *text, const char *word);
char *shell_quoted(const char *word) NEVER_NULL;
/* Honours quotes, backslashes and # comments. Fails on a quote that is left open. */
bool shell_split(const char *line, struct list *words, struct text *error);

#endif
