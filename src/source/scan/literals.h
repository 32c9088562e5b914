/* Finds the text that a program can make a compiler print. */
#ifndef CLPROBE_SOURCE_SCAN_LITERALS_H
#define CLPROBE_SOURCE_SCAN_LITERALS_H

#include "source/files/program.h"

/* Each line of each string in its files and macros, as the keys of a new object. */
js *literal_lines(const struct program *program) NEVER_NULL;

#endif
