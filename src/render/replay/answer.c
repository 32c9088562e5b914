/* Opens a replay's results with the launch that matters. */
#include "render/replay/replay.h"

#include "base/shell.h"
#include "model/trace.h"
#include "render/build/builds.h"
#include "render/run/parts.h"

#include <inttypes.h>

enum { INDENT = 2, DETAIL_INDENT = 5 };

/* How many launches, on all devices, have each status. */
struct status_counts {
    size_t of[REPLAY_STATUS_COUNT];
};

static struct status_counts count_statuses(const struct replayed_launches *launches)
{
    struct status_counts counts = {0};
    EACH (launch, launches->items, launches->count)
        counts.of[launch->status]++;
    return counts;
}

static void put_sentence(const char *words)
{
    pad_to(OUT, INDENT, 0);
    put_wrapped(OUT, INDENT, words);
}

static void put_kernel(const struct replayed_launch *launch)
{
    AUTO_FREE char *global = range_text(&launch->global);
    AUTO_FREE char *local = range_text(&launch->local);
    pad_to(OUT, INDENT, 0);
    if (launch->file)
        put(OUT, BOLD, "%s:%zu: ", launch->file, launch->line);
    put_line(OUT, PLAIN, "%s over %s, %s%s", launch->kernel, global,
             *local ? "local " : "the driver's local size", local);
}

static void put_headline(const struct report *report, const struct replayed_launch *launch)
{
    static const char *const verbs[REPLAY_STATUS_COUNT] = {
        [REPLAY_VARIES] = "varies by itself",
        [REPLAY_DIFFERS] = "differs from the recording",
        [REPLAY_OUT_OF_BOUNDS] = "reaches outside a buffer",
        [REPLAY_INVALID_ACCESS] = "has an error",
        [REPLAY_FAILED] = "fails",
        [REPLAY_CRASHED] = "crashes",
        [REPLAY_TIMED_OUT] = "times out"};
    put(OUT, RED, "Launch %" PRIu64 ", %s, %s", launch->number, launch->kernel,
        launch->is_unbuilt ? "cannot be built" : verbs[launch->status]);
    put(OUT, PLAIN, " on %s", launch->device);
    put_phrase(OUT, DIM, 2, INDENT, name_of(report_device(report, launch->device).entry));
    end_line(OUT);
}

static bool varies_elsewhere(const struct replayed_launches *launches,
                             const struct replayed_launch *answer)
{
    EACH (launch, launches->items, launches->count)
        if (launch->number == answer->number && launch->status == REPLAY_VARIES)
            return true;
    return false;
}

/* What the replay has shown of the cause, and no more than that. */
static const char *interpretation(const struct replayed_launches *launches,
                                  const struct replayed_launch *launch)
{
    if (launch->is_unbuilt)
        return "It got the options that the application chose for the recorded device. They are in "
               "the manifest, and the errors are above.";
    if (launch->status == REPLAY_VARIES)
        return "The same inputs give it other results each time: a race, memory that it never set, "
               "or an order that is left to atomics, which may be harmless.";
    if (launch->status != REPLAY_DIFFERS)
        return NULL;
    if (varies_elsewhere(launches, launch))
        return "It gives this result each time here, but varies by itself on another device, so "
               "the kernel is the likely cause.";
    if (launch->is_recorded_device)
        return "It gives this result each time, on a device like the recorded one. Unless you have "
               "edited it, it may have a race or read memory that it never set.";
    return "It gives this result each time, from the recorded inputs. Either driver may be wrong, "
           "or the kernel may rely on something that OpenCL leaves open.";
}

static void put_command(const char *label, const struct replay_view *view,
                        const struct replayed_launch *launch, bool is_check)
{
    AUTO_FREE char *directory = shell_pasteable(view->directory);
    pad_to(OUT, INDENT, 0);
    put(OUT, PLAIN, "%s clprobe replay", label);
    if (!equal(view->directory, DEFAULT_TRACE_DIRECTORY))
        put(OUT, PLAIN, " %s%s", *view->directory == '-' ? "./" : "", directory);
    put(OUT, PLAIN, " --launch %" PRIu64, launch->number);
    if (is_check)
        put(OUT, PLAIN, " --check");
    else
        put(OUT, PLAIN, " -d %s", launch->device);
    if (view->tolerance >= 0)
        put(OUT, PLAIN, " --tolerance %g", view->tolerance);
}

static void put_first_report(const struct diagnostics *reports)
{
    const struct diagnostic *first = reports->items;
    AUTO(text_free) struct text line = {0};
    if (first->place.file)
        text_format(&line, "%s:%zu: ", first->place.file, first->place.line);
    text_put(&line, first->message);
    if (reports->count > 1)
        text_format(&line, "; and %zu more report%s", reports->count - 1,
                    plural(reports->count - 1));
    pad_to(OUT, DETAIL_INDENT, 0);
    put_wrapped(OUT, DETAIL_INDENT + 2, line.data);
}

static void put_answer(const struct report *report, const struct replayed_launch *launch,
                       const struct replay_view *view)
{
    put_headline(report, launch);
    put_kernel(launch);
    if (launch->detail) {
        pad_to(OUT, DETAIL_INDENT, 0);
        put_wrapped(OUT, DETAIL_INDENT, launch->detail);
    }
    if (launch->diagnostics && launch->diagnostics->count)
        put_first_report(launch->diagnostics);
    render_overruns(launch->overruns, launch->overrun_count);
    EACH (mismatch, launch->mismatches, launch->mismatch_count)
        render_mismatch(mismatch, "the recorded ones");
    const char *words = interpretation(report->launches, launch);
    if (words)
        put_sentence(words);
    if (!view->is_check && !launch->is_unbuilt && launch->status != REPLAY_INVALID_ACCESS) {
        put_command("Check the kernel:", view, launch, true);
        end_line(OUT);
    }
    if (!view->exported) {
        put_command("Export it:       ", view, launch, view->is_check);
        put_line(OUT, PLAIN, " --export launch-%" PRIu64, launch->number);
    }
}

static void put_all_well(const struct replayed_launches *launches)
{
    const struct status_counts counts = count_statuses(launches);
    const size_t skipped = counts.of[REPLAY_SKIPPED];
    put(OUT, skipped ? YELLOW : GREEN,
        skipped ? "No launch that could be compared differs" : "No launch differs");
    put(OUT, PLAIN, ": %zu same", counts.of[REPLAY_SAME]);
    if (counts.of[REPLAY_ROUNDING])
        put(OUT, PLAIN, ", %zu within rounding", counts.of[REPLAY_ROUNDING]);
    if (skipped)
        put(OUT, PLAIN, ", %zu skipped", skipped);
    put_line(OUT, PLAIN, ".");
}

static void put_first_nan(const struct replayed_launches *launches)
{
    EACH (launch, launches->items, launches->count) {
        if (!launch->makes_nan)
            continue;
        put(OUT, YELLOW, "Launch %" PRIu64 ", %s, is the first to make a NaN or an infinity",
            launch->number, launch->kernel);
        put_line(OUT, PLAIN, " on %s", launch->device);
        put_kernel(launch);
        pad_to(OUT, DETAIL_INDENT, 0);
        put_line(OUT, PLAIN, "%s, from finite inputs", launch->first_nan);
        return;
    }
}

void render_new_reports(const struct replayed_launch *launch)
{
    if (!launch->diagnostics)
        return;
    put_line(ERR, BOLD, "In launch %" PRIu64 ", %s:", launch->number, launch->kernel);
    render_diagnostic_list(launch->diagnostics->items, launch->diagnostics->count);
}

void render_replay_problems(const struct report *report)
{
    const struct replayed_launches *launches = report->launches;
    AUTO(map_free) struct map said = {0};
    EACH (launch, launches->items, launches->count) {
        if (launch->output && map_add(&said, launch->output)) {
            put_line(ERR, BOLD, "Launch %" PRIu64 " printed (device %s)", launch->number,
                     launch->device);
            put_block(ERR, "  ", launch->output);
        }
        EACH (warning, launch->warnings.items, launch->warnings.count) {
            AUTO_FREE char *message =
                xformat("%s on %s: %s", launch->kernel, launch->device, *warning);
            if (map_add(&said, message))
                put_warning("%s", message);
        }
    }
    if (!launches->count)
        complain("the recording has no launches");
    else if (replay_exit_status(launches) == STATUS_NO_DEVICE)
        complain("nothing was compared, since every launch is skipped (%s)",
                 launches->items->detail);
}

void render_replay(const struct report *report, const struct replay_view *view)
{
    const struct replayed_launches *launches = report->launches;
    const struct replayed_launch *answer = replay_answer(launches);
    if (answer)
        put_answer(report, answer, view);
    else if (!view->quiet && replay_exit_status(launches) == STATUS_OK)
        put_all_well(launches);
    put_first_nan(launches);
    if (!view->quiet)
        render_replay_tables(report);
    terminal_flush();
    render_replay_problems(report);
    if (view->exported && launches->count && !view->quiet) {
        AUTO_FREE char *directory = shell_pasteable(view->exported);
        end_line(OUT);
        put_line(OUT, PLAIN, "Exported to %s, with the application's source and data.",
                 view->exported);
        put_line(
            OUT, PLAIN,
            "Run it with: cd %s%s" BY_SYSTEM(" && cc repro.c -lOpenCL -o repro && ./repro",
                                             "; gcc repro.c -lOpenCL -o repro; .\\repro") " %s",
            *view->exported == '-' ? "./" : "", directory,
            (answer ? answer : launches->items)->device);
    }
}
