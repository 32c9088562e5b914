#include "render/build/diagnostics.h"

#include "os/width.h"
#include "render/build/applies_to.h"
#include "render/build/remarks.h"

#include <inttypes.h>

enum { TAB_STOP = 8, ERRORS_ON_A_TERMINAL = 20 };

struct printer {
    const js *builds;
    js *devices;
    bool several_programs;
    /* The remark before this one, if its programs were named. */
    const struct merged *previous;
};

/* Expands tabs, so that the caret's place does not depend on the terminal's tab stops. */
static size_t expand_tabs(struct text *shown, const char *source, size_t length, size_t width)
{
    for (size_t at = 0; at < length;) {
        const char *tab = memchr(source + at, '\t', length - at);
        const size_t run = (tab ? (size_t)(tab - source) : length) - at;
        text_add(shown, source + at, run);
        width += display_width(source + at, run);
        at += run + 1;
        for (size_t gap = tab ? TAB_STOP - width % TAB_STOP : 0; gap; gap--, width++)
            text_char(shown, ' ');
    }
    return width;
}

static void render_excerpt(const js *place)
{
    const char *source = js_text(place, "source");
    if (!source)
        return;
    const uint64_t column = js_uint_or(place, "column", 0);
    const uint64_t first = js_uint_or(place, "source_column", 1);
    const size_t before = column >= first ? size_min((size_t)(column - first), strlen(source))
                                          : strspn(source, " \t");
    struct text shown = {0};
    text_put(&shown, first > 1 ? "..." : "");
    const size_t caret = expand_tabs(&shown, source, before, shown.length);
    expand_tabs(&shown, source + before, strlen(source) - before, caret);

    put(ERR, DIM, "%5" PRIu64 " | ", js_uint_or(place, "line", 0));
    const size_t gutter = current_column(ERR);
    put_line(ERR, PLAIN, "%s", text_view(&shown));
    put(ERR, DIM, "%*s| ", (int)gutter - 2, "");
    pad_to(ERR, gutter + caret, 0);
    put_line(ERR, GREEN, "^");
    text_free(&shown);
}

static void put_heading(const js *place, const char *program, const char *severity)
{
    put(ERR, BOLD, "%s:", js_text_or(place, "file", program));
    if (js_get(place, "line"))
        put(ERR, BOLD, "%" PRIu64 ":%" PRIu64 ":", js_uint_or(place, "line", 0),
            js_uint_or(place, "column", 1));
    put(ERR,
        equal(severity, "error")     ? RED
        : equal(severity, "warning") ? YELLOW
                                     : CYAN,
        " %s: ", severity);
}

/* What stands at the start of a line about the program as a whole. */
static const char *program_label(const js *build)
{
    const bool one_file = js_count(js_get(build, "files")) == 1 && !equal(build_file(build), "-");
    return one_file ? build_file(build) : "clprobe";
}

static void render_diagnostic(const struct printer *printer, const struct merged *merged)
{
    const js *diagnostic = merged->item;
    const char *program = js_is(diagnostic, "subject", "driver")
                              ? "clprobe"
                              : program_label(js_at(printer->builds, merged->builds[0]));
    put_heading(diagnostic, program, js_text_or(diagnostic, "severity", "error"));
    put(ERR, PLAIN, "%s", js_text_or(diagnostic, "message", ""));
    if (js_text(diagnostic, "flag"))
        put(ERR, PLAIN, " [%s]", js_text(diagnostic, "flag"));
    if (js_is(diagnostic, "subject", "device") ||
        (js_count(printer->devices) > 1 && !js_is(diagnostic, "subject", "program"))) {
        char *ids = devices_text(printer->builds, merged, printer->devices);
        put(ERR, DIM, " [%s]", ids);
        free(ids);
    }
    end_line(ERR);
    render_excerpt(diagnostic);
    JS_EACH (note, js_get(diagnostic, "notes")) {
        put_heading(note, program, "note");
        put_line(ERR, PLAIN, "%s", js_text_or(note, "message", ""));
        render_excerpt(note);
    }
}

static bool have_same_builds(const struct merged *a, const struct merged *b)
{
    return a->build_count == b->build_count &&
           memcmp(a->builds, b->builds, a->build_count * sizeof *a->builds) == 0;
}

/* False if the remark itself says which program it is about. */
static bool render_programs(const struct printer *printer, const struct merged *merged)
{
    const js *build = js_at(printer->builds, merged->builds[0]);
    const size_t count = merged_program_count(printer->builds, merged);
    const bool evident = count == 1 && is_named_by_files(build) &&
                         js_count(js_get(build, "files")) == 1 && !js_has(merged->item, "lines");
    if (!printer->several_programs || evident || js_is(merged->item, "subject", "driver"))
        return false;
    if (count > 1 && printer->previous && have_same_builds(printer->previous, merged)) {
        put_line(ERR, DIM, "  in the same %zu programs", count);
        return true;
    }
    struct list names = {0};
    program_names(printer->builds, merged, printer->devices, &names);
    if (count > 1)
        put(ERR, DIM, "  in %zu programs:", count);
    else
        put(ERR, DIM, "  in");
    put_names(ERR, CYAN, 4, &names);
    end_line(ERR);
    list_free(&names);
    return true;
}

static void render_remark(struct printer *printer, const struct merged *merged)
{
    if (js_has(merged->item, "lines")) {
        put_line(ERR, BOLD, "%s", js_text_or(merged->item, "message", ""));
        put_block(ERR, "  ", js_text(merged->item, "lines"));
    } else {
        render_diagnostic(printer, merged);
    }
    printer->previous = render_programs(printer, merged) ? merged : NULL;
}

static void put_title(const struct printer *printer, const char *title, const js *build)
{
    put(ERR, BOLD, "%s (device %s)", title, build_device(build));
    if (printer->several_programs)
        put(ERR, BOLD, " for %s", build_name(build));
}

/* What -v and --raw-log add. */
static void render_transcript(const struct printer *printer, const js *build,
                              const struct diagnostic_view *view)
{
    static const char *const parts[][2] = {{"source", "Source given to the driver"},
                                           {"options", "Options given to the driver"},
                                           {"output", "The driver printed"}};
    for (size_t i = 0; view->verbose && i < COUNT_OF(parts); i++) {
        if (*js_text_or(build, parts[i][0], "")) {
            put_title(printer, parts[i][1], build);
            end_line(ERR);
            put_block(ERR, "  ", js_text(build, parts[i][0]));
        }
    }
    if (view->raw_log && !js_is(build, "status", "skipped")) {
        put_title(printer, "Build log", build);
        put_line(ERR, BOLD, "%s", *js_text_or(build, "log", "") ? "" : " is empty");
        put_block(ERR, "", js_text(build, "log"));
    }
}

void render_diagnostics(const struct report *report, size_t first, size_t count,
                        const struct diagnostic_view *view)
{
    const js *builds = js_get(report->json, "builds");
    const size_t usual_limit = is_terminal(ERR) ? ERRORS_ON_A_TERMINAL : ALL_ERRORS;
    const struct remark_filter filter = {.quiet = view->quiet,
                                         .verbose = view->verbose,
                                         .fold_floods = view->max_errors != ALL_ERRORS,
                                         .max_errors =
                                             view->max_errors ? view->max_errors : usual_limit};
    struct remarks remarks = remarks_gather(report, first, count, &filter);
    struct printer printer = {.builds = builds,
                              .devices = devices_of_builds(builds, first, count),
                              .several_programs = remarks.program_count > 1};
    bool *shown = xcalloc(remarks.all.count, sizeof *shown);
    for (size_t p = 0; p < remarks.program_count; p++) {
        const struct program_remarks *program = &remarks.programs[p];
        for (size_t i = 0; i < program->build_count; i++)
            render_transcript(&printer, js_at(builds, program->first_build + i), view);
        for (size_t i = 0; i < program->count; i++) {
            const size_t position = program->positions[i];
            if (!shown[position])
                render_remark(&printer, &remarks.all.items[position]);
            shown[position] = true;
        }
    }
    if (remarks.folded_errors) {
        put_heading(NULL, "clprobe", "note");
        put_line(ERR, PLAIN, "%zu errors are summed up; --max-errors 0 shows each",
                 remarks.folded_errors);
    }
    free(shown);
    js_free(printer.devices);
    remarks_free(&remarks);
}
