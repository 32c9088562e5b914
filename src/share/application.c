/* Copies from a trace only what is known to hold no source, so that a new member stays private. */
#include "base/path.h"
#include "share/secrets.h"
#include "share/share.h"

enum { MOST_ERRORS = 20 };

struct sharing {
    /* The trace's own, which knows the application's directories. */
    const struct redaction *paths;
    struct secrets secrets;
    const struct report *machine;
    const struct report *traced;
};

static char *shared_text(const struct sharing *sharing, const char *text)
{
    AUTO_FREE char *first = text ? redact_text(sharing->paths, text) : NULL;
    return without_secrets(&sharing->secrets, first);
}

/* The application numbers only the devices that it uses, and may see some that doctor does not. */
static const char *id_on_machine(const struct sharing *sharing, const char *traced_id)
{
    const struct device traced = report_device(sharing->traced, traced_id);
    AUTO(devices_free) struct devices devices = report_devices(sharing->machine);
    EACH (device, devices.items, devices.count)
        if (equal(name_of(device->entry), name_of(traced.entry)) &&
            equal(name_of(device->platform), name_of(traced.platform)) &&
            js_equal(property(device->entry, "CL_DRIVER_VERSION"),
                     property(traced.entry, "CL_DRIVER_VERSION")))
            return id_of(device->entry);
    return "unknown";
}

static void share_errors(const struct sharing *sharing, struct diagnostics *copies,
                         const struct diagnostics *originals)
{
    copies->omitted[SEVERITY_ERROR] = originals->omitted[SEVERITY_ERROR];
    EACH (error, originals->items, originals->count) {
        if (error->severity != SEVERITY_ERROR)
            continue;
        if (copies->count == MOST_ERRORS) {
            copies->omitted[SEVERITY_ERROR]++;
            continue;
        }
        const struct place *place = &error->place;
        *APPEND(copies->items, copies->count) = (struct diagnostic){
            .place = {shared_text(sharing, place->file ? path_base(place->file) : NULL),
                      place->line, place->column},
            .message = shared_text(sharing, error->message),
            .order = error->order};
        copies->kept[SEVERITY_ERROR]++;
    }
}

static struct build shared_build(const struct sharing *sharing, const struct build *build)
{
    struct build copy = {.program = build->program,
                         .name = xformat("program %zu", build->program + 1),
                         .count = build->count,
                         .device = xstrdup(id_on_machine(sharing, build->device)),
                         .form = build->form,
                         .verbatim = build->verbatim,
                         .options = shared_text(sharing, build->options),
                         .link_options = shared_text(sharing, build->link_options),
                         .error = copy_string(build->error),
                         .seconds = build->seconds};
    AUTO_FREE char *detail = shared_text(sharing, build->verdict.detail);
    verdict_set(&copy.verdict, build->verdict.outcome, build->verdict.call, detail);
    share_errors(sharing, &copy.diagnostics, &build->diagnostics);
    EACH (hint, build->hints, outcome_is_failure(build->verdict.outcome) ? build->hint_count : 0)
        *APPEND(copy.hints, copy.hint_count) =
            (struct hint){hint->code, shared_text(sharing, hint->message)};
    EACH (kernel, build->kernels.items, build->kernels.count)
        *APPEND(copy.kernels.items, copy.kernels.count) =
            (struct kernel){shared_text(sharing, kernel->name), .arity = kernel->arity,
                            .resources[RESOURCE_LOCAL_MEMORY].asked = true};
    return copy;
}

void share_trace(struct report *shared, const struct report *machine, struct trace *trace)
{
    AUTO(secrets_free) struct secrets secrets = secrets_of_machine(machine);
    secrets_add_arguments(&secrets, trace->request.command);
    const struct sharing sharing = {&trace->builds.programs.redaction, secrets, machine,
                                    trace->report};
    EACH (build, trace->report->builds->items, trace->report->builds->count)
        *APPEND(shared->builds->items, shared->builds->count) = shared_build(&sharing, build);
    js_remove(shared->json, "builds");

    AUTO_JS js *summary = codec_encode(&trace_summary_codec, trace->report->trace);
    AUTO_JS js *without_paths = redact(sharing.paths, summary);
    AUTO_JS js *public = json_without_secrets(&secrets, without_paths);
    codec_decode(&trace_summary_codec, shared->trace, public);
    set_string(&shared->trace->directory, NULL);
    shared->trace->saved_files = 0;
    shared->trace->exit_status =
        (struct known_number){!trace->ending.signalled, (unsigned)trace->ending.number};
}
