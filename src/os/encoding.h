/* Reads text in the encodings that editors and shells save. */
#ifndef CLPROBE_OS_ENCODING_H
#define CLPROBE_OS_ENCODING_H

#include "base/unicode.h"

/*
 * Converts a file's content if it is UTF-16 with a byte order mark, and removes a leading mark.
 * Other bytes stay as they are. Fails on broken UTF-16 and on a NUL byte, and names the cause.
 */
bool saved_text_to_utf8(struct text *content, struct text *error);

#endif
