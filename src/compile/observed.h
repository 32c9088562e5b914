/* Picks the user's headers out of the files that a compiler was seen to look for. */
#ifndef CLPROBE_COMPILE_OBSERVED_H
#define CLPROBE_COMPILE_OBSERVED_H

#include "compile/submission.h"

/*
 * Takes and gives an object from paths to stamps, where 0 means that the file was not there. It
 * leaves out the files that the program has already.
 */
js *observed_headers(const js *opened, const struct program *program,
                     const struct submission *submission) NEVER_NULL;
/* Whether one of them has changed, appeared or gone. */
bool observed_are_stale(const js *observed);

#endif
