/* The results of replay. */
#ifndef CLPROBE_RENDER_REPLAY_REPLAY_H
#define CLPROBE_RENDER_REPLAY_REPLAY_H

#include "model/replay.h"

/* What the command line has said, for the commands that the answer suggests. */
struct replay_view {
    const char *directory;
    /* Where the launch has been exported to, or NULL. */
    const char *exported;
    bool is_check;
    /* Negative unless --tolerance is given. */
    double tolerance;
    bool quiet;
};

/* A simulator's reports, which are shown as they come since it is slow. */
void render_new_reports(const struct replayed_launch *launch);
void render_replay(const struct report *report, const struct replay_view *view);
/* Only what goes to standard error. */
void render_replay_problems(const struct report *report);
/* A table by kernel for each device, and why launches were skipped. */
void render_replay_tables(const struct report *report);

#endif
