#include "trace/programs.h"

#include "device/quirks.h"
#include "os/file.h"
#include "source/manifest/manifest.h"

#include <inttypes.h>

#define MANIFEST_HEADING \
    "# What the application built. `clprobe build --manifest` with this file builds it again.\n"

/* A new program has no units yet. */
static struct traced_program *find_or_add(struct traced_programs *programs, enum build_step step,
                                          uint64_t identity, const struct device *device)
{
    const size_t index = map_count(&programs->by_identity);
    struct map_entry *entry = map_put(&programs->by_identity, NUMBER_KEY(step, identity));
    if (!entry->pointer) {
        struct traced_program *program = entry->pointer = xcalloc(1, sizeof *program);
        *program = (struct traced_program){step, index, .device = *device};
    }
    return entry->pointer;
}

static struct traced_program *enter_unit(struct traced_programs *programs, enum build_step step,
                                         const struct unit_source *source,
                                         const struct device *device)
{
    texts_save(&programs->texts, source->text, programs->archive);
    struct translation_unit *unit = unit_load(source, programs->archive);
    struct traced_program *program = find_or_add(programs, step, unit->identity, device);
    /* Only the compiler knows some headers, and one of those may have changed. */
    while (program->unit_count && headers_are_outdated(*program->units))
        program = find_or_add(programs, step, ++unit->identity, device);
    if (program->unit_count)
        unit_free(unit);
    else
        *APPEND(program->units, program->unit_count) = unit;
    list_add_once(&program->units[0]->platforms, name_of(device->platform));
    return program;
}

/* Gives a build the options that last from earlier ones of its process, and notes those it adds. */
static void pass_on_options(struct list *lasting, const char *options, const struct device *device,
                            struct list *inherited)
{
    static const char *const names[] = LASTING_OPTIONS;
    for (size_t i = 0; quirk_of(device, QUIRK_KEEPS_WARNING_OPTIONS) && i < COUNT_OF(names); i++) {
        if (options_have(options, names[i]))
            list_add_once(lasting, names[i]);
        else if (list_has(lasting, names[i]))
            list_add_owned(inherited, xformat("%s=%s", name_of(device->platform), names[i]));
    }
}

static struct traced_program *enter_compilation(struct traced_programs *programs,
                                                struct traced_call *call,
                                                const struct device *device, struct list *lasting)
{
    struct traced_text *text = texts_of_program(&programs->texts, call, call->event.arguments[0]);
    if (!text)
        return NULL;
    const enum build_step step = call_is(call, "clCompileProgram") ? STEP_COMPILE : STEP_BUILD;
    AUTO_FREE char *options = read_string(call, call->event.arguments[3]);
    AUTO_FREE char *directory = ask_text(call, QUESTION(ASK_DIRECTORY));
    struct unit_source source = {text, string_or(options, ""), string_or(directory, "/")};
    if (step == STEP_COMPILE)
        source.embedded_name = embedded_save(programs, call, &source.embedded);
    pass_on_options(lasting, options, device, &source.lasting_options);
    return enter_unit(programs, step, &source, device);
}

struct traced_program *programs_enter_text(struct traced_programs *programs,
                                           struct traced_text *text, const char *options,
                                           const struct device *device)
{
    return enter_unit(programs, STEP_BUILD, &(struct unit_source){text, options, "/"}, device);
}

/* An input may also be a binary that was compiled in an earlier run. */
static struct traced_program *link_input(struct traced_programs *programs, struct traced_call *call,
                                         uint64_t handle, const struct device *device)
{
    struct traced_program *input = map_pointer(&programs->by_handle, HANDLE_KEY(call, handle));
    if (input || !handle)
        return input;
    struct traced_text *text = texts_of_program(&programs->texts, call, handle);
    return text && text->form == FORM_BINARY ? programs_enter_text(programs, text, "", device)
                                             : NULL;
}

static size_t count_good_builds(const struct traced_program *program)
{
    size_t count = 0;
    EACH (build, program->builds.items, program->builds.count)
        count += build->verdict.outcome == OUTCOME_OK;
    return count;
}

/* A link with an input that has failed, or is no program at all, is only a failed call. */
static struct traced_program *enter_link(struct traced_programs *programs, struct traced_call *call,
                                         const struct device *device)
{
    AUTO_NUMBERS handles = read_numbers(call, call->event.arguments[5], call->event.arguments[4]);
    AUTO_FREE char *options = read_string(call, call->event.arguments[3]);
    AUTO_FREE struct traced_program **inputs =
        xcalloc(handles.count, sizeof(struct traced_program *));
    uint64_t identity = hash_string(HASH_START, string_or(options, ""));
    for (size_t i = 0; i < handles.count; i++) {
        inputs[i] = link_input(programs, call, handles.items[i], device);
        if (!inputs[i] || (inputs[i]->builds.count && !count_good_builds(inputs[i])))
            return NULL;
        identity = hash_bytes(identity, &inputs[i]->index, sizeof inputs[i]->index);
    }
    struct traced_program *link =
        handles.count ? find_or_add(programs, STEP_LINK, identity, device) : NULL;
    if (!link || link->input_count)
        return link;
    link->link_options = xstrdup(string_or(options, ""));
    for (size_t i = 0; i < handles.count; i++) {
        *APPEND(link->inputs, link->input_count) = inputs[i];
        EACH (unit, inputs[i]->units, inputs[i]->unit_count)
            *APPEND(link->units, link->unit_count) = *unit;
    }
    return link;
}

struct traced_program *programs_enter(struct traced_programs *programs, struct traced_call *call,
                                      const struct device *device, struct list *lasting)
{
    return call_is(call, "clLinkProgram") ? enter_link(programs, call, device)
                                          : enter_compilation(programs, call, device, lasting);
}

/* The line is added at once, so that it is there even if clprobe itself is killed. */
void programs_publish(struct traced_programs *programs, struct traced_program *program)
{
    if (program->step != STEP_LINK)
        header_tree_add(&programs->tree, *program->units, programs->archive);
    if (replay_update(programs, program))
        archive_append(programs->archive, DEFAULT_MANIFEST, &program->manifest_lines);
}

static char *device_key(const struct traced_call *call, uint64_t handle, uint64_t device)
{
    return xformat("%s %" PRIx64, HANDLE_KEY(call, handle), device);
}

void programs_note_built(struct traced_programs *programs, const struct traced_call *call,
                         uint64_t handle, uint64_t device, struct traced_program *program)
{
    AUTO_FREE char *key = device_key(call, handle, device);
    map_put(&programs->by_device, key)->pointer = program;
}

/* A kernel may also run on a part of the device that it was built for. */
struct traced_program *programs_find_built(const struct traced_programs *programs,
                                           const struct traced_call *call, uint64_t handle,
                                           uint64_t device)
{
    AUTO_FREE char *key = device_key(call, handle, device);
    struct traced_program *latest = map_pointer(&programs->by_handle, HANDLE_KEY(call, handle));
    struct traced_program *own = map_pointer(&programs->by_device, key);
    return latest && own ? own : latest;
}

const char *programs_name(struct traced_programs *programs, struct traced_program *program)
{
    if (!program->name) {
        program->name = xformat("%s#%zu", program->units[0]->text->file, program->index + 1);
        programs_publish(programs, program);
    }
    return program->name;
}

/* A call that the driver turned down made no program, and a link stands for its good inputs. */
static bool is_listed(const struct traced_program *program)
{
    return program->name ||
           program->builds.count > (program->is_linked ? count_good_builds(program) : 0);
}

static void hand_over_builds(const struct traced_programs *programs, struct traced_program *program,
                             size_t line, struct builds *builds)
{
    AUTO_FREE char *manifest = path_join(programs->archive->path, DEFAULT_MANIFEST);
    const size_t number = builds->count ? builds->items[builds->count - 1].program + 1 : 0;
    builds_make_private(programs, program);
    EACH (build, program->builds.items, program->builds.count) {
        build->program = number;
        build->origin = xformat("%s:%zu", manifest, line);
        MAP_EACH (caveat, &program->caveats)
            list_add(&build->replay_caveats, caveat->key);
        *APPEND(builds->items, builds->count) = *build;
    }
    program->builds.count = 0;
}

void programs_finish(struct traced_programs *programs, struct builds *builds)
{
    AUTO(text_free) struct text manifest = {0};
    size_t line = 1;
    text_put(&manifest, MANIFEST_HEADING);
    MAP_EACH (entry, &programs->by_identity) {
        const struct traced_program *link = entry->pointer;
        EACH (input, link->inputs, link->input_count)
            (*input)->is_linked |= link->builds.count > 0;
    }
    MAP_EACH (entry, &programs->by_identity) {
        struct traced_program *program = entry->pointer;
        if (!is_listed(program))
            continue;
        replay_update(programs, program);
        text_put(&manifest, text_view(&program->manifest_lines));
        line += line_at(&program->manifest_lines, program->manifest_lines.length) - 1;
        hand_over_builds(programs, program, line, builds);
    }
    archive_save(programs->archive, DEFAULT_MANIFEST, &manifest);
}

void programs_close(struct traced_programs *programs)
{
    MAP_EACH (entry, &programs->by_identity) {
        struct traced_program *program = entry->pointer;
        if (program->step != STEP_LINK)
            unit_free(program->units[0]);
        free(program->units);
        free(program->name);
        free(program->link_options);
        free(program->inputs);
        text_free(&program->manifest_lines);
        map_free(&program->caveats);
        builds_free(&program->builds);
        free(program);
    }
    texts_free(&programs->texts);
    header_tree_free(&programs->tree);
    redaction_close(&programs->redaction);
    map_free(&programs->by_binary);
    map_free(&programs->by_device);
    map_free(&programs->specialised);
    map_free(&programs->by_identity);
    map_free(&programs->by_handle);
    map_free(&programs->embedded_sets);
}
