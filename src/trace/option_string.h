/* Takes apart the option string that an application gave a driver. */
#ifndef CLPROBE_TRACE_OPTION_STRING_H
#define CLPROBE_TRACE_OPTION_STRING_H

#include "source/compile_options.h"

/*
 * Paths become absolute, from the application's directory. An option that OpenCL does not define is
 * kept for that platform alone. A macro whose quotes only the driver can judge stays a flag, and
 * goes in `quoted_macros` as well, without them.
 */
void option_string_parse(const char *string, const char *directory, const char *platform,
                         struct compile_options *options, struct list *quoted_macros);
/* Whether the string, which may be NULL, has a word that is not among those. */
bool has_options_beyond(const char *string, const char *known);
/* Adds the options as words of a manifest's line. */
void options_as_manifest(struct text *line, const struct compile_options *options);
/* Adds a blank unless the line is empty, and the word with the quotes that it needs. */
void add_manifest_word(struct text *line, const char *word);

#endif
