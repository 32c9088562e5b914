/* A build's outcome in a word, and the line that gives it for one device. */
#ifndef CLPROBE_RENDER_BUILD_VERDICTS_H
#define CLPROBE_RENDER_BUILD_VERDICTS_H

#include "render/build/columns.h"
#include "render/terminal/terminal.h"

struct outcome_look {
    const char *word;
    /* For where there is no room for the word. */
    const char *mark;
    enum style style;
};

/* Ends with a row of zeros. */
extern const struct outcome_look outcome_looks[];

const struct outcome_look *outcome_look_of(const js *build) NEVER_NULL;
/* For a report of one program. */
void render_verdicts(const js *builds, const struct columns *columns, bool failures_only);

#endif
