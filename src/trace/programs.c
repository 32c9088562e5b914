#include "trace/programs.h"

#include "device/quirks.h"
#include "os/file.h"
#include "source/manifest/manifest.h"
#include "trace/opened_headers.h"
#include "trace/save/embedded.h"
#include "trace/save/replay.h"

#include <inttypes.h>

#define MANIFEST_HEADING \
    "# What the application built. `clprobe build --manifest` with this file builds it again.\n"

void programs_open(struct traced_programs *programs, struct archive *archive)
{
    *programs =
        (struct traced_programs){.archive = archive,
                                 .manifest_path = path_join(archive->path, DEFAULT_MANIFEST),
                                 .texts = {.by_hash = js_object(), .by_handle = js_object()},
                                 .redaction = redaction_open(),
                                 .by_identity = js_object(),
                                 .by_binary = js_object(),
                                 .by_handle = js_object(),
                                 .embedded_sets = js_object()};
}

static struct traced_program *find_or_add(struct traced_programs *programs, enum build_step step,
                                          uint64_t identity, bool *added)
{
    char *key = xformat("%d %" PRIx64, (int)step, identity);
    struct traced_program *program = LOOK_UP(programs, programs->by_identity, key);
    *added = !program;
    if (!program) {
        program = xcalloc(1, sizeof *program);
        *program =
            (struct traced_program){.index = programs->count, .step = step, .builds = js_array()};
        js_set_uint(programs->by_identity, key, programs->count);
        *APPEND(programs->items, programs->count) = program;
    }
    free(key);
    return program;
}

/* At once, so that it is there even if clprobe itself is killed. */
void programs_publish(struct traced_programs *programs, struct traced_program *program)
{
    struct text lines = {0};
    if (program->step != STEP_LINK)
        header_tree_add(&programs->tree, *program->units, programs->archive);
    describe_replay(&lines, program, programs->redaction.names, programs->archive);
    if (!equal(text_view(&lines), text_view(&program->manifest_lines)))
        archive_append(programs->archive, DEFAULT_MANIFEST, &lines);
    text_free(&program->manifest_lines);
    program->manifest_lines = lines;
}

static void give_name(const struct traced_programs *programs, struct traced_program *program,
                      const struct device *device)
{
    struct text files = {0};
    for (size_t i = 0; i < program->unit_count; i++) {
        list_add_owned(&program->recipe.files,
                       path_join(programs->archive->path, program->units[i]->text->file));
        text_separate(&files, " ");
        text_put(&files, program->units[i]->text->file);
    }
    program->recipe.name = text_take(&files);
    program->device = *device;
}

static struct traced_program *enter_unit(struct traced_programs *programs, enum build_step step,
                                         const struct unit_source *source,
                                         const struct device *device)
{
    texts_save(&programs->texts, source->text, programs->archive);
    struct translation_unit *unit = unit_load(source, programs->archive);
    bool added = false;
    struct traced_program *program = find_or_add(programs, step, unit->identity, &added);
    /* Only the compiler knows some headers, and one of those may have changed. */
    while (!added && headers_are_outdated(*program->units))
        program = find_or_add(programs, step, ++unit->identity, &added);
    if (added) {
        *APPEND(program->units, program->unit_count) = unit;
        give_name(programs, program, device);
    } else {
        unit_free(unit);
    }
    list_add_once(&program->units[0]->platforms, name_of(device->platform));
    return program;
}

/* Gives the build what lasts from the earlier ones of its process, and notes what it adds. */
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
    char *options = read_string(call, call->event.arguments[3]);
    char *directory = ask_text(call, (struct trace_question){ASK_DIRECTORY});
    struct unit_source source = {text, options ? options : "", directory ? directory : "/",
                                 js_object()};
    if (step == STEP_COMPILE)
        source.embedded_name = embedded_save(programs->embedded_sets, &programs->texts,
                                             programs->archive, call, source.embedded);
    struct list inherited = {0};
    pass_on_options(lasting, options, device, &inherited);
    source.lasting_options = &inherited;
    struct traced_program *program = enter_unit(programs, step, &source, device);
    list_free(&inherited);
    free(directory);
    free(options);
    return program;
}

struct traced_program *programs_enter_text(struct traced_programs *programs,
                                           struct traced_text *text, const char *options,
                                           const struct device *device)
{
    return enter_unit(programs, STEP_BUILD, &(struct unit_source){text, options, "/", js_object()},
                      device);
}

struct traced_program *programs_find(const struct traced_programs *programs,
                                     const struct traced_call *call, uint64_t handle)
{
    char *key = handle_key(call, handle);
    struct traced_program *program = LOOK_UP(programs, programs->by_handle, key);
    free(key);
    return program;
}

/* An input may also be a binary that was compiled in an earlier run. */
static struct traced_program *link_input(struct traced_programs *programs, struct traced_call *call,
                                         uint64_t handle, const struct device *device)
{
    struct traced_program *input = programs_find(programs, call, handle);
    struct traced_text *text =
        input || !handle ? NULL : texts_of_program(&programs->texts, call, handle);
    return text && text->form == FORM_BINARY ? programs_enter_text(programs, text, "", device)
                                             : input;
}

static bool has_only_failed(const struct traced_program *program)
{
    JS_EACH (build, program->builds)
        if (js_is(build, "status", "ok"))
            return false;
    return js_count(program->builds) > 0;
}

static void add_input(struct traced_program *link, struct traced_program *input)
{
    *APPEND(link->inputs, link->input_count) = input;
    for (size_t i = 0; i < input->unit_count; i++)
        *APPEND(link->units, link->unit_count) = input->units[i];
}

/* A link with an input that has failed, or is no program at all, is only a failed call. */
static struct traced_program *enter_link(struct traced_programs *programs, struct traced_call *call,
                                         const struct device *device)
{
    const struct numbers handles =
        read_numbers(call, call->event.arguments[5], call->event.arguments[4]);
    char *options = read_string(call, call->event.arguments[3]);
    struct traced_program **inputs = xcalloc(handles.count, sizeof(struct traced_program *));
    options = options ? options : xstrdup("");
    uint64_t identity = hash_string(HASH_START, options);
    bool is_sound = handles.count > 0;
    for (size_t i = 0; is_sound && i < handles.count; i++) {
        inputs[i] = link_input(programs, call, handles.items[i], device);
        is_sound = inputs[i] && !has_only_failed(inputs[i]);
        if (is_sound)
            identity = hash_bytes(identity, &inputs[i]->index, sizeof inputs[i]->index);
    }
    bool added = false;
    struct traced_program *link =
        is_sound ? find_or_add(programs, STEP_LINK, identity, &added) : NULL;
    for (size_t i = 0; added && i < handles.count; i++)
        add_input(link, inputs[i]);
    if (added) {
        link->link_options = xstrdup(options);
        give_name(programs, link, device);
    }
    free(inputs);
    free(options);
    free(handles.items);
    return link;
}

struct traced_program *programs_enter(struct traced_programs *programs, struct traced_call *call,
                                      const struct device *device, struct list *lasting)
{
    return call_is(call, "clLinkProgram") ? enter_link(programs, call, device)
                                          : enter_compilation(programs, call, device, lasting);
}

void programs_bind(struct traced_programs *programs, const struct traced_call *call,
                   uint64_t handle, const struct traced_program *program)
{
    char *key = handle_key(call, handle);
    js_set(programs->by_handle, key, program ? js_uint(program->index) : NULL);
    free(key);
}

/* A call that the driver turned down made no program, and a link stands for its good inputs. */
static bool is_listed(const struct traced_program *program)
{
    return js_count(program->builds) &&
           !(program->is_linked && status_of_all(program->builds) == STATUS_OK);
}

js *programs_finish(struct traced_programs *programs)
{
    js *builds = js_array();
    struct text manifest = {0};
    size_t line = 1;
    size_t number = 0;
    text_put(&manifest, MANIFEST_HEADING);
    for (size_t i = 0; i < programs->count; i++)
        for (size_t n = 0;
             js_count(programs->items[i]->builds) && n < programs->items[i]->input_count; n++)
            programs->items[i]->inputs[n]->is_linked = true;
    for (size_t i = 0; i < programs->count; i++) {
        struct traced_program *program = programs->items[i];
        struct list caveats = {0};
        if (!is_listed(program))
            continue;
        text_truncate(&program->manifest_lines, 0);
        describe_replay(&program->manifest_lines, program, programs->redaction.names,
                        programs->archive);
        text_put(&manifest, text_view(&program->manifest_lines));
        line += line_at(&program->manifest_lines, program->manifest_lines.length) - 1;
        replay_caveats(program, &caveats);
        JS_EACH (build, program->builds) {
            js_set_uint(build, "program", number);
            js_set(build, "origin", js_format("%s:%zu", programs->manifest_path, line));
            if (caveats.count)
                js_set(build, "replay_caveats", js_from_list(&caveats));
            js_push(builds, js_share(build));
        }
        list_free(&caveats);
        number++;
    }
    archive_save(programs->archive, DEFAULT_MANIFEST, &manifest);
    text_free(&manifest);
    return builds;
}

void programs_close(struct traced_programs *programs)
{
    for (size_t i = 0; i < programs->count; i++) {
        struct traced_program *program = programs->items[i];
        if (program->step != STEP_LINK)
            unit_free(program->units[0]);
        free(program->units);
        free(program->link_options);
        free(program->inputs);
        recipe_free(&program->recipe);
        text_free(&program->manifest_lines);
        js_free(program->builds);
        free(program);
    }
    free(programs->items);
    free(programs->manifest_path);
    texts_free(&programs->texts);
    header_tree_free(&programs->tree);
    redaction_close(&programs->redaction);
    js_free(programs->by_binary);
    js_free(programs->by_identity);
    js_free(programs->by_handle);
    js_free(programs->embedded_sets);
}
