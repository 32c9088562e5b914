#include "render/build/remarks.h"

#include "render/build/undefined.h"

#include <inttypes.h>

struct gatherer {
    const struct report *report;
    const js *builds;
    const struct remark_filter *filter;
    struct merger *all;
    struct program_remarks *program;
};

static void list_remark(const struct gatherer *gatherer, const struct merged *merged)
{
    *APPEND(gatherer->program->positions, gatherer->program->count) = merged->arrival;
}

static js *new_remark(const char *severity, const char *subject, const char *message)
{
    js *remark = js_object();
    js_set_text(remark, "severity", severity);
    js_set_text(remark, "subject", subject);
    js_set_text(remark, "message", message);
    return remark;
}

/* Takes over the remark. Only builds with the same scope share it. */
static void add_remark(const struct gatherer *gatherer, size_t build, const char *scope, js *remark)
{
    size_t length = 0;
    char *key = xformat("%s\n%s", js_serialise(remark, &length), scope);
    struct merged *merged = merger_entry(gatherer->all, key, remark);
    merged_add_build(merged, build);
    list_remark(gatherer, merged);
    js_free(remark);
    free(key);
}

static void add_about_file(const struct gatherer *gatherer, size_t build, js *remark)
{
    add_remark(gatherer, build, build_file(js_at(gatherer->builds, build)), remark);
}

static void add_block(const struct gatherer *gatherer, size_t build, const char *title,
                      const char *lines)
{
    if (!lines || !*lines)
        return;
    char *heading = xformat("%s (device %s)", title, build_device(js_at(gatherer->builds, build)));
    js *remark = new_remark("note", NULL, heading);
    js_set_text(remark, "lines", lines);
    add_about_file(gatherer, build, remark);
    free(heading);
}

/* What the diagnostics leave unsaid about a build that failed. */
static void add_failure(const struct gatherer *gatherer, size_t position)
{
    const js *build = js_at(gatherer->builds, position);
    const bool explained = count_severity(build, "error") > 0;
    struct text text = {0};
    if (is_fault(build))
        describe_build_fault(&text, gatherer->report, build);
    else if (!explained && js_text(build, "error"))
        text_format(&text, "%s from %s%s", js_text(build, "error"),
                    js_text_or(build, "call", "the driver"),
                    *js_text_or(build, "log", "") ? "" : ", and the build log is empty");
    else if (!explained)
        text_put(&text, js_text_or(build, "detail", "the build failed"));
    if (text.length)
        add_about_file(gatherer, position, new_remark("error", "device", text.data));
    text_truncate(&text, 0);
    js_join(&text, js_get(build, "other_lines"), "\n");
    if (js_has(build, "omitted_lines"))
        text_format(&text, "\n[and %" PRIu64 " more lines]", js_uint_or(build, "omitted_lines", 0));
    if (js_count(js_get(build, "other_lines")))
        add_block(gatherer, position, "The log also says", text.data);
    if (!gatherer->filter->verbose && (is_fault(build) || !explained))
        add_block(gatherer, position, "The driver printed", js_text(build, "output"));
    text_free(&text);
}

static void add_omissions(const struct gatherer *gatherer, size_t build)
{
    struct text text = {0};
    describe_omissions(&text, js_at(gatherer->builds, build));
    if (text.length)
        add_about_file(gatherer, build, new_remark("note", "device", text.data));
    text_free(&text);
}

static void add_hints(const struct gatherer *gatherer, size_t build)
{
    const js *entry = js_at(gatherer->builds, build);
    JS_EACH (hint, js_get(entry, "hints")) {
        const char *message = js_text_or(hint, "message", "");
        if (is_said_by_diagnostic(entry, hint))
            continue;
        if (!js_is(hint, "code", "warnings-hidden"))
            add_remark(gatherer, build, "", new_remark("hint", NULL, message));
        else if (!gatherer->filter->quiet)
            add_remark(gatherer, build, "", new_remark("note", "driver", message));
    }
}

/* Gives the number of errors that were summed up. */
static size_t add_diagnostics(const struct gatherer *gatherer)
{
    const struct program_remarks *program = gatherer->program;
    struct merger own =
        diagnostics_merge(gatherer->builds, program->first_build, program->build_count);
    const size_t folded =
        gatherer->filter->fold_floods ? fold_undefined_names(&own, gatherer->builds) : 0;
    for (size_t i = 0; i < own.count; i++)
        list_remark(gatherer,
                    merger_add_diagnostic(gatherer->all, gatherer->builds, &own.items[i]));
    merger_free(&own);
    return folded;
}

/* By position: whether it is no error, or among the first errors of any program. */
static bool *choose_diagnostics(const struct remarks *remarks, size_t max_errors)
{
    bool *chosen = xcalloc(remarks->all.count, sizeof *chosen);
    for (size_t p = 0; remarks->all.items && p < remarks->program_count; p++) {
        size_t errors = 0;
        for (size_t i = 0; i < remarks->programs[p].count; i++) {
            const size_t position = remarks->programs[p].positions[i];
            chosen[position] |= !js_is(remarks->all.items[position].item, "severity", "error") ||
                                errors++ < max_errors;
        }
    }
    return chosen;
}

static void drop_unchosen(const struct gatherer *gatherer, const bool *chosen)
{
    struct program_remarks *program = gatherer->program;
    size_t kept = 0;
    for (size_t i = 0; i < program->count; i++)
        if (chosen[program->positions[i]])
            program->positions[kept++] = program->positions[i];
    const size_t dropped = program->count - kept;
    program->count = kept;
    if (!dropped)
        return;
    char *message = xformat("%zu more error%s left out; --max-errors 0 shows all", dropped,
                            dropped == 1 ? " is" : "s are");
    add_about_file(gatherer, program->first_build, new_remark("note", "program", message));
    free(message);
}

static void add_afterwords(const struct gatherer *gatherer)
{
    const size_t first = gatherer->program->first_build;
    const size_t end = first + gatherer->program->build_count;
    for (size_t i = first; i < end; i++) {
        add_omissions(gatherer, i);
        if (has_failed(js_at(gatherer->builds, i)))
            add_failure(gatherer, i);
    }
    for (size_t i = first; i < end; i++)
        add_hints(gatherer, i);
}

struct remarks remarks_gather(const struct report *report, size_t first, size_t count,
                              const struct remark_filter *filter)
{
    struct remarks remarks = {0};
    struct gatherer gatherer = {report, js_get(report->json, "builds"), filter, &remarks.all};
    for (size_t at = first; at < first + count; at += gatherer.program->build_count) {
        gatherer.program = APPEND(remarks.programs, remarks.program_count);
        gatherer.program->first_build = at;
        gatherer.program->build_count =
            size_min(builds_of_one_program(gatherer.builds, at), first + count - at);
        remarks.folded_errors += add_diagnostics(&gatherer);
    }
    bool *chosen = choose_diagnostics(&remarks, filter->max_errors);
    for (size_t i = 0; i < remarks.program_count; i++) {
        gatherer.program = &remarks.programs[i];
        drop_unchosen(&gatherer, chosen);
        add_afterwords(&gatherer);
    }
    free(chosen);
    return remarks;
}

void remarks_free(struct remarks *remarks)
{
    for (size_t i = 0; i < remarks->program_count; i++)
        free(remarks->programs[i].positions);
    free(remarks->programs);
    merger_free(&remarks->all);
}
