/* The line that a terminal shows while clprobe waits. */
#include "render/terminal/terminal.h"

enum { PATIENCE_SECONDS = 2 };

/* How far the builds have come. */
static struct progress {
    size_t done;
    size_t total;
    double seconds_left;
} builds;

void progress_count_builds(size_t done, size_t total, double seconds_left)
{
    builds = (struct progress){done, total, seconds_left};
}

void progress_show(const char *driver, const char *call, double seconds_waited)
{
    AUTO(text_free) struct text line = {0};
    if (builds.total > 1)
        text_format(&line, "built %zu of %zu", builds.done, builds.total);
    /* The first build includes the compiler's start, so it says little about the rest. */
    if (builds.done > 1)
        text_format(&line, ", %.0f s left", builds.seconds_left);
    if (seconds_waited >= PATIENCE_SECONDS) {
        text_separate(&line, "; ");
        text_format(&line, "waiting for %s in %s (%.0f s)", driver, call, seconds_waited);
    }
    show_progress(text_view(&line));
}

void progress_clear(void)
{
    show_progress("");
}
