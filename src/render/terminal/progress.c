/* The line that a terminal shows while clprobe waits. */
#include "render/terminal/terminal.h"

enum { PATIENCE_SECONDS = 2 };

/* How far the builds and the launches have come. */
static struct progress {
    size_t done;
    size_t total;
    double seconds_left;
} builds, launches;

void progress_count_builds(size_t done, size_t total, double seconds_left)
{
    builds = (struct progress){done, total, seconds_left};
}

void progress_count_launches(size_t done, size_t total, double seconds_left)
{
    launches = (struct progress){done, total, seconds_left};
    progress_clear();
}

static void describe_progress(struct text *line, const char *verb, const struct progress *progress)
{
    if (progress->total > 1)
        text_format(line, "%s %zu of %zu", verb, progress->done, progress->total);
    /* The first includes the compiler's start, so it says little about the rest. */
    if (progress->done > 1)
        text_format(line, ", %.0f s left", progress->seconds_left);
}

void progress_show(const char *driver, const char *call, double seconds_waited)
{
    AUTO(text_free) struct text line = {0};
    describe_progress(&line, "built", &builds);
    describe_progress(&line, "replayed", &launches);
    if (seconds_waited >= PATIENCE_SECONDS) {
        text_separate(&line, "; ");
        text_format(&line, "waiting for %s in %s (%.0f s)", driver, call, seconds_waited);
    }
    show_progress(text_view(&line));
}

void progress_clear(void)
{
    AUTO(text_free) struct text line = {0};
    describe_progress(&line, "replayed", &launches);
    show_progress(text_view(&line));
}
