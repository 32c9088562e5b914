#include "run/simulator.h"

#include "build/entry.h"
#include "build/locate.h"
#include "device/quirks.h"
#include "pool/job.h"
#include "run/simulator_log.h"

#include <inttypes.h>

#define SUBMITTED_TEXT "input.cl"

struct locator {
    const struct program *program;
    /* Prepared anew, so its temporary files have other names than the build's. */
    struct submission submission;
    const struct list *built_temporaries;
};

static const char *current_name(const struct locator *locator, const char *file)
{
    const struct list *now = &locator->submission.routes.temporaries;
    for (size_t i = 0; i < size_min(now->count, locator->built_temporaries->count); i++)
        if (equal(file, locator->built_temporaries->items[i]))
            return now->items[i];
    return file;
}

/* A binary has no text here, and linked files all go by one name. */
static bool is_known(const struct program *program, const js *place)
{
    return place && program->form == FORM_SOURCE &&
           !(program->options->link && program->input_count > 1 &&
             (js_is(place, "file", SUBMITTED_TEXT) || js_is(place, "file", RENUMBERED_TEXT)));
}

static void put_remark(struct text *log, const struct locator *locator, const js *place,
                       const char *severity, const char *message)
{
    const bool known = is_known(locator->program, place);
    const uint64_t line = js_uint_or(place, "line", 0);
    if (known)
        text_format(log, "%s:%" PRIu64 ":%zu: ", current_name(locator, js_text(place, "file")),
                    line, size_max(1, (size_t)js_uint_or(place, "column", 1)));
    text_format(log, "%s: %s", severity, message);
    if (place && !known)
        text_format(log, ", at line %" PRIu64 " of %s", line,
                    locator->program->form == FORM_SOURCE ? "one of the linked files"
                                                          : "the binary's source");
    text_char(log, '\n');
}

/* In clang's form, from which places are found as for a build. */
static void put_report(struct text *log, const struct locator *locator, const js *report, bool cut)
{
    const js *places = js_get(report, "places");
    const bool doubtful = js_flag(report, "doubtful");
    struct text message = {0};
    text_put(&message, js_text(report, "message"));
    if (js_has(report, "item"))
        text_format(&message, ", by work-item %s", js_text(report, "item"));
    if (js_uint_or(report, "count", 1) > 1)
        text_format(&message, " (%s%" PRIu64 " times in all)", cut ? "at least " : "",
                    js_uint_or(report, "count", 1));
    text_put(&message, doubtful ? "; it may be only padding" : "");
    put_remark(log, locator, js_at(places, 0), doubtful ? "warning" : "error", message.data);
    if (js_at(places, 1))
        put_remark(log, locator, js_at(places, 1), "note", "the other work-item was here");
    text_free(&message);
}

static js *locate(const js *reports, bool cut, const struct device *device,
                  const struct request *request, const struct result *built)
{
    struct locator locator = {&request->program,
                              .built_temporaries = &built->launchable.temporaries};
    submission_prepare(&locator.submission, locator.program, device,
                       built->verbatim ? DELIVER_VERBATIM : DELIVER_PLAINLY);
    struct result *located = xcalloc(1, sizeof *located);
    JS_EACH (report, reports)
        put_report(&located->log, &locator, report, cut);
    read_logs(&(struct logs){&located->log, &(struct log_part){0}, 1}, locator.program,
              &locator.submission, &located->diagnostics, &located->other_lines);
    js *entry = build_entry(located, &(struct recipe){0}, 0);
    js *diagnostics = js_share(js_get(entry, "diagnostics"));
    js_free(entry);
    result_free(located);
    submission_free(&locator.submission);
    return diagnostics;
}

void simulator_judge(js *entry, const struct device *device, const struct request *request,
                     const struct result *built)
{
    if (!quirk_of(device, QUIRK_REPORTS_ERRORS))
        return;
    const char *output = js_text_or(entry, "output", "");
    const bool cut = ends_with(output, OUTPUT_IS_CUT);
    js *reports = simulator_reports(output);
    bool certain = false;
    JS_EACH (report, reports)
        certain |= !js_flag(report, "doubtful");
    js_set(entry, "diagnostics",
           js_count(reports) ? locate(reports, cut, device, request, built) : js_array());
    js_free(reports);
    const char *fatal = strstr(output, "OCLGRIND FATAL ERROR");
    if (!js_is(entry, "status", "ok") || !(certain || fatal || cut))
        return;
    js_set_text(entry, "status", certain && !fatal ? "invalid_access" : "failed");
    js_set_text(entry, "stage", "launch");
    js_set_text(entry, "detail",
                fatal     ? "Oclgrind cannot simulate this kernel"
                : certain ? "Oclgrind reported an error"
                          : "Oclgrind said too much to be read whole; try a smaller --global");
}
