#include "trace/programs.h"

#include "os/file.h"
#include "source/manifest.h"
#include "trace/option_string.h"
#include "trace/replay.h"

#include <inttypes.h>

#define MANIFEST_HEADING \
    "# What the application built. `clprobe build --manifest` with this file builds it again.\n"

void programs_open(struct traced_programs *programs, struct archive *archive)
{
    *programs =
        (struct traced_programs){.archive = archive,
                                 .manifest_path = path_join(archive->path, DEFAULT_MANIFEST),
                                 .texts = {.by_hash = js_object(), .by_handle = js_object()},
                                 .by_identity = js_object(),
                                 .by_handle = js_object(),
                                 .embedded_sets = js_object()};
}

static struct traced_program *find_or_add(struct traced_programs *programs, enum stage stage,
                                          uint64_t identity, bool *added)
{
    char *key = xformat("%d %" PRIx64, (int)stage, identity);
    struct traced_program *program = LOOK_UP(programs, programs->by_identity, key);
    *added = !program;
    if (!program) {
        program = xcalloc(1, sizeof *program);
        *program =
            (struct traced_program){.index = programs->count, .stage = stage, .builds = js_array()};
        js_set_uint(programs->by_identity, key, programs->count);
        *APPEND(programs->items, programs->count) = program;
    }
    free(key);
    return program;
}

/* At once, so that it is there even if clprobe itself is killed. */
static void update_manifest(const struct traced_programs *programs, struct traced_program *program)
{
    struct text lines = {0};
    describe_replay(&lines, program, programs->archive);
    if (!equal(text_view(&lines), text_view(&program->manifest_lines)))
        archive_append(programs->archive, DEFAULT_MANIFEST, &lines);
    text_free(&program->manifest_lines);
    program->manifest_lines = lines;
}

static void publish(struct traced_programs *programs, struct traced_program *program,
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
    update_manifest(programs, program);
}

/* The same options may since have gone to another platform. */
static void add_platform(const struct traced_programs *programs, struct traced_program *program,
                         const struct list *flags)
{
    struct list *saved = &program->units[0]->saved_options.platform_flags;
    const size_t before = saved->count;
    for (size_t i = 0; i < flags->count; i++)
        list_add_once(saved, flags->items[i]);
    if (saved->count > before)
        update_manifest(programs, program);
}

/* Takes over the unit. */
static struct traced_program *enter_unit(struct traced_programs *programs, enum stage stage,
                                         struct unit *unit, const struct device *device)
{
    bool added = false;
    struct traced_program *program = find_or_add(programs, stage, unit->identity, &added);
    if (!added) {
        add_platform(programs, program, &unit->options.platform_flags);
        unit_free(unit);
        return program;
    }
    *APPEND(program->units, program->unit_count) = unit;
    headers_save(&programs->trees, unit, programs->archive);
    publish(programs, program, device);
    return program;
}

/* Returns their directory in the archive, or NULL if there are none. */
static const char *save_embedded(struct traced_programs *programs, struct call *call, js *paths)
{
    const uint64_t *arguments = call->event.arguments;
    const struct words handles = read_words(call, arguments[5], arguments[4]);
    const struct words addresses = read_words(call, arguments[6], arguments[4]);
    const struct traced_text **texts = xcalloc(handles.count, sizeof(const struct traced_text *));
    struct list names = {0};
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < size_min(handles.count, addresses.count); i++) {
        const struct traced_text *text = texts_of_program(&programs->texts, call, handles.items[i]);
        char *name = text ? read_string(call, addresses.items[i]) : NULL;
        if (!name)
            continue;
        hash = hash_bytes(hash ^ text->hash, name, strlen(name));
        texts[names.count] = text;
        list_add_owned(&names, name);
    }
    char *key = xformat("%" PRIx64, hash);
    if (names.count && !js_has(programs->embedded_sets, key))
        js_set(programs->embedded_sets, key,
               js_format("embedded-%zu", js_count(programs->embedded_sets) + 1));
    const char *directory = js_text(programs->embedded_sets, key);
    for (size_t i = 0; i < names.count; i++) {
        char *name = archive_place(programs->archive, directory, names.items[i]);
        if (!js_has(programs->archive->inventory, name))
            archive_save(programs->archive, name, &texts[i]->bytes);
        js_set(paths, names.items[i], js_format("%s%s", programs->archive->location, name));
        free(name);
    }
    free(key);
    list_free(&names);
    free(texts);
    free(handles.items);
    free(addresses.items);
    return directory;
}

static struct traced_program *enter_compilation(struct traced_programs *programs, struct call *call,
                                                const struct device *device)
{
    struct traced_text *text = texts_of_program(&programs->texts, call, call->event.arguments[0]);
    if (!text)
        return NULL;
    texts_save(&programs->texts, text, programs->archive);
    const enum stage stage = call_is(call, "clCompileProgram") ? STAGE_COMPILE : STAGE_BUILD;
    js *embedded = js_object();
    const char *embedded_directory =
        stage == STAGE_COMPILE ? save_embedded(programs, call, embedded) : NULL;
    char *options = read_string(call, call->event.arguments[3]);
    char *directory = ask_text(call, (struct trace_question){ASK_DIRECTORY});
    struct unit *unit =
        unit_load(text, options ? options : xstrdup(""), embedded, embedded_directory,
                  directory ? directory : "/", name_of(device->platform), programs->archive);
    free(directory);
    return enter_unit(programs, stage, unit, device);
}

struct traced_program *programs_enter_text(struct traced_programs *programs,
                                           struct traced_text *text, const struct device *device)
{
    texts_save(&programs->texts, text, programs->archive);
    return enter_unit(programs, STAGE_BUILD,
                      unit_load(text, xstrdup(""), js_object(), NULL, "/", "", programs->archive),
                      device);
}

/* An input may also be a binary that was compiled in an earlier run. */
static struct traced_program *link_input(struct traced_programs *programs, struct call *call,
                                         uint64_t handle, const struct device *device)
{
    char *key = handle_key(call, handle);
    struct traced_program *input = LOOK_UP(programs, programs->by_handle, key);
    struct traced_text *text = input ? NULL : texts_of_program(&programs->texts, call, handle);
    free(key);
    return text ? programs_enter_text(programs, text, device) : input;
}

static struct traced_program *enter_link(struct traced_programs *programs, struct call *call,
                                         const struct device *device)
{
    const struct words handles =
        read_words(call, call->event.arguments[5], call->event.arguments[4]);
    char *options = read_string(call, call->event.arguments[3]);
    struct traced_program linked = {.link_options = options ? options : xstrdup("")};
    uint64_t identity = hash_bytes(HASH_START, linked.link_options, strlen(linked.link_options));
    for (size_t i = 0; i < handles.count; i++) {
        struct traced_program *input = link_input(programs, call, handles.items[i], device);
        for (size_t u = 0; input && u < input->unit_count; u++) {
            *APPEND(linked.units, linked.unit_count) = input->units[u];
            identity = hash_bytes(identity, &input->units[u]->identity, sizeof identity);
            input->is_linked = true;
        }
        linked.has_library_options |=
            input &&
            (input->has_library_options ||
             has_options_beyond(input->link_options, "-create-library -enable-link-options"));
    }
    free(handles.items);
    identity = hash_bytes(identity, &linked.has_library_options, sizeof linked.has_library_options);
    bool added = false;
    struct traced_program *program =
        linked.unit_count ? find_or_add(programs, STAGE_LINK, identity, &added) : NULL;
    if (!added) {
        free(linked.units);
        free(linked.link_options);
        if (program) {
            program->is_linked = false;
            update_manifest(programs, program);
        }
        return program;
    }
    program->units = linked.units;
    program->unit_count = linked.unit_count;
    program->link_options = linked.link_options;
    program->has_library_options = linked.has_library_options;
    publish(programs, program, device);
    return program;
}

struct traced_program *programs_enter(struct traced_programs *programs, struct call *call,
                                      const struct device *device)
{
    return call_is(call, "clLinkProgram") ? enter_link(programs, call, device)
                                          : enter_compilation(programs, call, device);
}

void programs_bind(struct traced_programs *programs, const struct call *call, uint64_t handle,
                   const struct traced_program *program)
{
    char *key = handle_key(call, handle);
    js_set(programs->by_handle, key, program ? js_uint(program->index) : NULL);
    free(key);
}

js *programs_finish(struct traced_programs *programs)
{
    js *builds = js_array();
    struct text manifest = {0};
    size_t line = 1;
    size_t number = 0;
    text_put(&manifest, MANIFEST_HEADING);
    for (size_t i = 0; i < programs->count; i++) {
        const struct traced_program *program = programs->items[i];
        if (program->is_linked && status_of_all(program->builds) == STATUS_OK)
            continue;
        text_put(&manifest, text_view(&program->manifest_lines));
        line += line_at(&program->manifest_lines, program->manifest_lines.length) - 1;
        JS_EACH (build, program->builds) {
            js_set_uint(build, "program", number);
            js_set(build, "origin", js_format("%s:%zu", programs->manifest_path, line));
            if (program->replay_caveats.count)
                js_set(build, "replay_caveats", js_from_list(&program->replay_caveats));
            js_push(builds, js_share(build));
        }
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
        if (program->stage != STAGE_LINK)
            unit_free(program->units[0]);
        free(program->units);
        free(program->link_options);
        list_free(&program->replay_caveats);
        recipe_free(&program->recipe);
        text_free(&program->manifest_lines);
        js_free(program->builds);
        free(program);
    }
    free(programs->items);
    free(programs->manifest_path);
    texts_free(&programs->texts);
    js_free(programs->trees.hashes);
    js_free(programs->by_identity);
    js_free(programs->by_handle);
    js_free(programs->embedded_sets);
}
