/* Shows remarks as a compiler would, on standard error. */
#include "base/unicode.h"
#include "render/build/remarks.h"

enum { TAB_STOP = 8 };

/* What the showing of one remark needs to know of the others. */
struct printer {
    struct map devices;
    bool several_programs;
    /* The builds of the remark before this one, if their programs were named. */
    const struct build_set *previous;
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

static void put_excerpt(const struct place *place)
{
    const char *source = place->source;
    if (!source)
        return;
    const size_t first = size_max(place->source_column, 1);
    const size_t before = place->column >= first ? size_min(place->column - first, strlen(source))
                                                 : strspn(source, " \t");
    AUTO(text_free) struct text shown = {0};
    text_put(&shown, first > 1 ? "..." : "");
    const size_t caret = expand_tabs(&shown, source, before, shown.length);
    expand_tabs(&shown, source + before, strlen(source) - before, caret);

    put(ERR, DIM, "%5zu | ", place->line);
    const size_t gutter = current_column(ERR);
    put_line(ERR, PLAIN, "%s", text_view(&shown));
    put(ERR, DIM, "%*s| ", (int)gutter - 2, "");
    pad_to(ERR, gutter + caret, 0);
    put_line(ERR, GREEN, "^");
}

/* `subject` stands in for a file that is not known. */
static void put_heading(const struct place *place, const char *subject, enum severity severity,
                        bool is_hint)
{
    static const enum style styles[] = {
        [SEVERITY_ERROR] = RED, [SEVERITY_WARNING] = YELLOW, [SEVERITY_NOTE] = CYAN};
    put(ERR, BOLD, "%s:", string_or(place->file, subject));
    if (place->line)
        put(ERR, BOLD, "%zu:%zu:", place->line, size_max(place->column, 1));
    put(ERR, styles[severity], " %s: ", is_hint ? "hint" : severity_name(severity));
}

/* `devices` may be NULL. */
static void put_diagnostic(const struct diagnostic *diagnostic, const char *subject, bool is_hint,
                           const char *devices)
{
    put_heading(&diagnostic->place, subject, diagnostic->severity, is_hint);
    put(ERR, PLAIN, "%s", diagnostic->message);
    if (diagnostic->flag)
        put(ERR, PLAIN, " [%s]", diagnostic->flag);
    if (devices)
        put(ERR, DIM, " [%s]", devices);
    end_line(ERR);
    put_excerpt(&diagnostic->place);
    EACH (note, diagnostic->notes, diagnostic->note_count) {
        put_heading(&note->place, subject, SEVERITY_NOTE, false);
        put_line(ERR, PLAIN, "%s", note->message);
        put_excerpt(&note->place);
    }
}

void render_diagnostic_list(const struct diagnostic *diagnostics, size_t count)
{
    EACH (diagnostic, diagnostics, count)
        put_diagnostic(diagnostic, "clprobe", false, NULL);
}

static bool are_same_builds(const struct build_set *a, const struct build_set *b)
{
    return a && a->count == b->count &&
           memcmp(a->items, b->items, a->count * sizeof(const struct build *)) == 0;
}

static void put_programs(const struct printer *printer, const struct build_set *builds)
{
    const size_t count = count_programs(builds);
    if (count > 1 && are_same_builds(printer->previous, builds)) {
        put_line(ERR, DIM, "  in the same %zu programs", count);
        return;
    }
    AUTO(list_free) struct list names = program_names(builds, &printer->devices);
    if (count > 1)
        put(ERR, DIM, "  in %zu programs:", count);
    else
        put(ERR, DIM, "  in");
    put_names(ERR, CYAN, 4, &names);
    end_line(ERR);
}

static void put_remark(struct printer *printer, const struct remark *remark)
{
    const enum remark_kind kind = remark->kind;
    const struct build *build = remark->builds.items[0];
    const bool one_file = build->files.count == 1;
    bool names_programs = printer->several_programs && kind != REMARK_ON_DRIVER;
    if (kind == REMARK_LOG || kind == REMARK_OUTPUT) {
        put_line(ERR, BOLD, "%s (device %s)",
                 kind == REMARK_LOG ? "The log also says" : "The driver printed", build->device);
        put_block(ERR, "  ", remark->diagnostic.message);
    } else {
        const bool names_file =
            one_file && kind != REMARK_ON_DRIVER && !equal(build_file(build), "-");
        const bool names_devices = kind == REMARK_ON_DEVICE ||
                                   (map_count(&printer->devices) > 1 && kind != REMARK_ON_PROGRAM);
        AUTO_FREE char *ids =
            names_devices ? devices_text(&remark->builds, &printer->devices) : NULL;
        put_diagnostic(&remark->diagnostic, names_file ? build_file(build) : "clprobe",
                       kind == REMARK_HINT, ids);
        /* A program that is just one file is evident from the diagnostic. */
        if (one_file && is_named_by_files(build) && count_programs(&remark->builds) == 1)
            names_programs = false;
    }
    if (names_programs)
        put_programs(printer, &remark->builds);
    printer->previous = names_programs ? &remark->builds : NULL;
}

static void put_title(const struct printer *printer, const char *title, const struct build *build)
{
    put(ERR, BOLD, "%s (device %s)", title, build->device);
    if (printer->several_programs)
        put(ERR, BOLD, " for %s", build_name(build));
}

/* What -v and --raw-log add. */
static void put_transcript(const struct printer *printer, const struct build *build,
                           const struct diagnostic_view *view)
{
    const char *const parts[][2] = {{"Source given to the driver", build->source},
                                    {"Options given to the driver", build->options},
                                    {"The driver printed", build->output.data}};
    for (size_t i = 0; view->verbose && i < COUNT_OF(parts); i++) {
        if (*string_or(parts[i][1], "")) {
            put_title(printer, parts[i][0], build);
            end_line(ERR);
            put_block(ERR, "  ", parts[i][1]);
        }
    }
    if (view->raw_log && build->verdict.outcome != OUTCOME_SKIPPED) {
        put_title(printer, "Build log", build);
        put_line(ERR, BOLD, "%s", *text_view(&build->log) ? "" : " is empty");
        put_block(ERR, "", build->log.data);
    }
}

void render_build_diagnostics(const struct report *report, const struct builds *builds,
                              const struct diagnostic_view *view)
{
    AUTO(remarks_free) struct remarks remarks = {0};
    const size_t folded = remarks_gather(&remarks, report, builds, view);
    struct printer printer = {devices_of_builds(builds, 0, builds->count),
                              program_at(builds, 0).count < builds->count};
    const bool may_shorten = view->quiet && printer.several_programs && !view->max_errors &&
                             !view->verbose && !view->raw_log;
    const size_t left_out = may_shorten ? remarks_shorten(&remarks, builds) : 0;
    size_t next = 0;
    EACH_PROGRAM (program, builds) {
        EACH (build, program.items, program.count)
            put_transcript(&printer, build, view);
        /* A remark follows the transcripts of its first program. */
        const struct build *end = program.items + program.count;
        while (next < remarks.count && remarks.listed[next]->builds.items[0] < end)
            put_remark(&printer, remarks.listed[next++]);
    }
    if (left_out || folded)
        put_heading(&(struct place){0}, "clprobe", SEVERITY_NOTE, false);
    if (left_out)
        put_line(ERR, PLAIN, "-q leaves out %zu more message%s; --max-errors 0 shows all", left_out,
                 plural(left_out));
    else if (folded)
        put_line(ERR, PLAIN, "%zu errors are summed up; --max-errors 0 shows each", folded);
    map_free(&printer.devices);
}
