/* Undoes #line. Drivers differ in whether they heed it, conditions may skip it, and numbers may
 * repeat, so each line that a place could mean is weighed against what the compiler said. */
#ifndef CLPROBE_COMPILE_LOG_RENUMBERING_H
#define CLPROBE_COMPILE_LOG_RENUMBERING_H

#include "compile/log/files.h"

struct reading {
    struct spot spot;
    /* A #line gave the place its file's name. */
    bool renamed;
    /* No line fits, or several do, so showing one could mislead. */
    bool doubtful;
};

/* `plain` is what the place means if no #line is in force. */
struct reading undo_renumbering(const struct log_files *files, size_t compilation,
                                const struct place *place, const char *message, struct spot plain);

#endif
