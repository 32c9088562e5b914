#include "model/build.h"

#include "model/finding.h"
#include "model/targets.h"

enum { MOST_HINTS = 12 };

/* The owner of what several builds have in common. */
struct shared_build {
    struct build original;
    size_t holders;
};

static js *encode_seconds(const void *value)
{
    const double seconds = *(const double *)value;
    return seconds < 0 ? NULL : js_real(seconds, 4);
}

static const struct codec seconds_codec = {sizeof(double), .encode = encode_seconds};

static const char *const form_names[] = {"source", "spirv", "binary"};
static const struct codec build_form_codec = ENUM_CODEC(form_names, FORM_SOURCE);

static const struct field hint_fields[] = {
    FIELD_AS(struct hint, code, "code", &code_codec, ALWAYS),
    FIELD(struct hint, message, "message", ALWAYS),
    {0},
};

static void release_need(void *hint)
{
    free(((struct hint *)hint)->need);
}

static const struct codec hint_codec = {sizeof(struct hint), hint_fields, .release = release_need};

static const struct field build_fields[] = {
    FIELD(struct build, program, "program", ALWAYS),
    FIELD(struct build, name, "name", ALWAYS),
    FIELD(struct build, origin, "origin", ALWAYS),
    FIELD(struct build, device, "device", ALWAYS),
    FIELD(struct build, identical_devices, "identical_devices", ALWAYS),
    FIELD(struct build, files, "files", ALWAYS),
    FIELD_AS(struct build, form, "form", &build_form_codec, ALWAYS),
    FIELD(struct build, verbatim, "verbatim", ALWAYS),
    FIELD(struct build, options, "options", ALWAYS),
    FIELD(struct build, link_options, "link_options", OMIT_IF_EMPTY),
    FIELD(struct build, implied_options, "implied_options", ALWAYS),
    FIELD(struct build, search_path, "search_path", ALWAYS),
    FIELD_INLINE(struct build, verdict, &work_verdict_codec),
    FIELD(struct build, error, "error", ALWAYS),
    FIELD_AS(struct build, seconds, "seconds", &seconds_codec, ALWAYS),
    FIELD(struct build, log, "log", ALWAYS),
    FIELD(struct build, output, "output", ALWAYS),
    FIELD_AS(struct build, diagnostics, "diagnostics", &diagnostics_codec, ALWAYS),
    FIELD(struct build, other_lines.kept, "other_lines", ALWAYS),
    FIELD_AS(struct build, diagnostics, "omitted_diagnostics", &omissions_codec, OMIT_IF_EMPTY),
    FIELD(struct build, other_lines.omitted, "omitted_lines", OMIT_IF_EMPTY),
    FIELD_ARRAY(struct build, hints, hint_count, "hints", &hint_codec, ALWAYS),
    FIELD_ARRAY(struct build, kernels.items, kernels.count, "kernels", &kernel_codec, ALWAYS),
    FIELD(struct build, source, "source", OMIT_IF_EMPTY),
    FIELD(struct build, count, "count", OMIT_IF_EMPTY),
    FIELD(struct build, replay_caveats, "replay_caveats", OMIT_IF_EMPTY),
    {0},
};
/* Its release would free what a build shares with others, so build_codec wraps it. */
static const struct codec unshared_codec = STRUCT_CODEC(struct build, build_fields);

static js *encode_build(const void *build)
{
    return codec_encode(&unshared_codec, build);
}

static void release_build(void *build)
{
    build_free(build);
}

static const struct codec build_codec = {sizeof(struct build), .encode = encode_build,
                                         .release = release_build};

static const struct field builds_fields[] = {
    FIELD_ARRAY(struct builds, items, count, "builds", &build_codec, ALWAYS),
    {0},
};
const struct codec builds_codec = STRUCT_CODEC(struct builds, builds_fields);

void build_fail(struct build *build, enum outcome outcome, const char *error, const char *call,
                const char *detail)
{
    verdict_set(&build->verdict, outcome, call, detail);
    set_string(&build->error, error);
    kernels_free(&build->kernels);
}

bool build_has_room_for_hints(const struct build *build)
{
    return build->hint_count < MOST_HINTS;
}

struct hint *build_add_hint(struct build *build, enum problem_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvformat(format, arguments);
    va_end(arguments);
    EACH (hint, build->hints, build->hint_count)
        if (equal(hint->message, message))
            return NULL;
    /* The manifest's options may cure all that the other hints are about. */
    if (!build_has_room_for_hints(build) && code != CODE_MANIFEST_OPTIONS)
        return NULL;
    struct hint *hint = APPEND(build->hints, build->hint_count);
    *hint = (struct hint){code, xstrdup(message)};
    return hint;
}

void hint_set_need(struct hint *hint, const char *format, ...)
{
    if (!hint)
        return;
    va_list arguments;
    va_start(arguments, format);
    hint->need = xvformat(format, arguments);
    va_end(arguments);
}

bool build_has_hint(const struct build *build, enum problem_code code)
{
    EACH (hint, build->hints, build->hint_count)
        if (hint->code == code)
            return true;
    return false;
}

bool build_has_error_in_text(const struct build *build)
{
    EACH (error, build->diagnostics.items, build->diagnostics.count)
        if (error->severity == SEVERITY_ERROR && error->order != NO_ORDER && error->place.line)
            return true;
    return false;
}

bool build_fails_unexplained(const struct build *build)
{
    EACH (error, build->diagnostics.items, build->diagnostics.count)
        if (error->severity == SEVERITY_ERROR && error->place.line)
            return false;
    return outcome_is_failure(build->verdict.outcome);
}

void build_drop_hints(struct build *build, enum problem_code code)
{
    size_t kept = 0;
    EACH (hint, build->hints, build->hint_count) {
        if (hint->code == code)
            codec_release(&hint_codec, hint);
        else
            build->hints[kept++] = *hint;
    }
    build->hint_count = kept;
}

static struct build new_holder(struct shared_build *shared)
{
    const struct verdict *verdict = &shared->original.verdict;
    struct build build = shared->original;
    build.name = build.origin = NULL;
    build.replay_caveats = (struct list){0};
    build.verdict = (struct verdict){0};
    verdict_set(&build.verdict, verdict->outcome, verdict->call, verdict->detail);
    build.shared = shared;
    shared->holders++;
    return build;
}

struct build build_share(struct build *build)
{
    struct shared_build *shared = build->shared;
    if (!shared) {
        shared = xcalloc(1, sizeof *shared);
        shared->original = *build;
        *build = new_holder(shared);
    }
    return new_holder(shared);
}

/* The build gets an array of its own, in which only the added errors own their strings. */
void build_add_own_error(struct build *build, const char *file, size_t line, const char *message)
{
    const struct diagnostics *common = &build->shared->original.diagnostics;
    struct diagnostics *own = &build->diagnostics;
    if (own->count == common->count) {
        own->items = NULL;
        own->count = 0;
        EACH (diagnostic, common->items, common->count)
            *APPEND(own->items, own->count) = *diagnostic;
    }
    *APPEND(own->items, own->count) = (struct diagnostic){.place = {copy_string(file), line},
                                                          .severity = SEVERITY_ERROR,
                                                          .message = xstrdup(message),
                                                          .order = NO_ORDER};
    own->kept[SEVERITY_ERROR]++;
}

/* Leaves the build only what is its own. */
static void stop_sharing(struct build *build)
{
    struct shared_build *shared = build->shared;
    const struct diagnostics *common = &shared->original.diagnostics;
    for (size_t i = common->count; i < build->diagnostics.count; i++)
        diagnostic_free(&build->diagnostics.items[i]);
    if (build->diagnostics.count > common->count)
        free(build->diagnostics.items);
    *build = (struct build){.name = build->name,
                            .origin = build->origin,
                            .verdict = build->verdict,
                            .replay_caveats = build->replay_caveats};
    if (--shared->holders)
        return;
    codec_release(&unshared_codec, &shared->original);
    free(shared);
}

void build_free(struct build *build)
{
    if (build->shared)
        stop_sharing(build);
    codec_release(&unshared_codec, build);
}

void builds_free(struct builds *builds)
{
    codec_release(&builds_codec, builds);
}

size_t builds_of_one_program(const struct builds *builds, size_t first)
{
    size_t end = first + 1;
    while (end < builds->count && builds->items[end].program == builds->items[first].program)
        end++;
    return end - first;
}

struct tally tally_of(const struct report *report)
{
    const struct builds *builds = report->builds;
    struct tally tally = {0};
    for (size_t first = 0; first < builds->count; first += builds_of_one_program(builds, first))
        tally.programs++;
    EACH (build, builds->items, builds->count) {
        const enum outcome outcome = build->verdict.outcome;
        tally.failed += outcome_is_failure(outcome);
        tally.skipped += outcome == OUTCOME_SKIPPED;
        tally.warned += outcome == OUTCOME_OK && build->diagnostics.kept[SEVERITY_WARNING];
    }
    EACH (finding, report->findings->items, report->findings->count)
        tally.refused += finding->code == CODE_INPUT_REFUSED;
    return tally;
}

enum exit_status builds_exit_status(const struct builds *builds)
{
    enum exit_status status = STATUS_OK;
    EACH (build, builds->items, builds->count)
        status = status_worst(status, outcome_exit_status(build->verdict.outcome));
    return status;
}

struct map devices_of_builds(const struct builds *builds, size_t first, size_t count)
{
    struct map devices = {0};
    for (size_t i = first; i < first + count; i++)
        if (map_add(&devices, builds->items[i].device))
            map_put(&devices, builds->items[i].device)->number = map_count(&devices) - 1;
    return devices;
}

bool stands_for_builds(enum problem_code code)
{
    return code == CODE_INPUT_REFUSED || code == CODE_TMPDIR_FULL || code == CODE_CACHE_FULL ||
           code == CODE_NOTHING_BUILT;
}

const char *build_file(const struct build *build)
{
    return build->files.count ? build->files.items[0] : "?";
}

const char *build_name(const struct build *build)
{
    return string_or(build->name, build_file(build));
}

bool is_named_by_files(const struct build *build)
{
    AUTO_FREE char *files = list_join(&build->files, " ");
    return equal(build_name(build), files);
}

void describe_implied_options(struct text *text, const struct build *build)
{
    AUTO_FREE char *options = list_join(&build->implied_options, " ");
    if (build->verdict.outcome == OUTCOME_OK && build->implied_options.count)
        text_format(text, " with %s", options);
}

void describe_omissions(struct text *text, const struct build *build)
{
    size_t total = 0;
    for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        const size_t count = build->diagnostics.omitted[severity];
        if (count)
            text_format(text, "%s%zu more %s%s", total ? " and " : "", count,
                        severity_name(severity), plural(count));
        total += count;
    }
    if (total)
        text_format(text, " %s left out", total == 1 ? "is" : "are");
}

void describe_build_fault(struct text *text, const struct report *report, const struct build *build)
{
    const struct offline_target *target = offline_targets_find(report->targets, build->device);
    if (!target) {
        driver_describe_fault(text, report_device(report, build->device).driver, &build->verdict);
        return;
    }
    text_format(text, "%s ", string_or(target->compiler, "the compiler"));
    verdict_describe_fault(text, &build->verdict);
}
