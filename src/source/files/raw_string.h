/* Unwraps OpenCL C that is written as C++ raw strings, for a host program to #include. */
#ifndef CLPROBE_SOURCE_FILES_RAW_STRING_H
#define CLPROBE_SOURCE_FILES_RAW_STRING_H

#include "source/files/content.h"

/* Whether nothing but comments comes before the first raw string. */
bool is_raw_string(const char *text);
/*
 * Turns all that is outside the strings into blanks, so that lines and columns stay as they are.
 * Where C++ would make something else of adjacent strings, it joins them, and only lines stay.
 */
bool unwrap_raw_strings(struct text *text, struct repairs *repairs, struct text *error);

#endif
