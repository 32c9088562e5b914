/* Files that hold numbers in some format, and so must not be taken for a buffer's raw bytes. */
#ifndef CLPROBE_RUN_VALUES_CONTAINER_H
#define CLPROBE_RUN_VALUES_CONTAINER_H

#include "base/text.h"

/* By the ending, in any case. */
bool is_named_as_array(const char *path);
bool is_named_as_text(const char *path);

/* Fails, with what the file is and how to convert it. A buffer of bytes may take most files. */
bool check_is_raw(const char *path, const struct text *content, bool for_bytes, struct text *error);
/* Fails if the file is numbers written out as text, unless its name says that it is raw. */
bool check_is_not_numerals(const char *path, const struct text *content, struct text *error);

/* Fails if the file's name promises a format that --save does not write. */
bool check_save_name(const char *path, bool is_image, struct text *error);

#endif
