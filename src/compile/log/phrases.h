/* The fixed names and lines that drivers put in their logs. */
#ifndef CLPROBE_COMPILE_LOG_PHRASES_H
#define CLPROBE_COMPILE_LOG_PHRASES_H

#include "base/text.h"

/* Whether one of these shell patterns matches the start of the string. */
bool matches_any(const char *string, const char *const *patterns, size_t count);
/* Whether some driver calls the text that it was given so. */
bool names_submitted_text(const char *file);
/* Progress reports and counts. */
bool is_chatter(const char *line);
/* It looks like an error, but only repeats that there was one. */
bool is_closing_line(const char *line);

#endif
