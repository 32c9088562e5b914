#include "trace/translation_unit.h"

#include "os/file.h"

bool unit_includes_by_option(const struct translation_unit *unit)
{
    return contains(unit->options.exact, "-include") || contains(unit->options.exact, "-imacros");
}

static uint64_t identity_of(const struct translation_unit *unit)
{
    uint64_t hash =
        hash_string(hash_string(unit->text->hash, unit->options.exact), unit->embedded_name);
    for (size_t i = 0; i < unit->program.file_count; i++) {
        const struct source_text *text = unit->program.files[i]->text;
        hash = hash_bytes(hash_string(hash, text->location), text_view(&text->bytes),
                          text->bytes.length + 1);
    }
    for (size_t i = 0; i < unit->options.platform_flags.count; i++)
        hash = hash_string(hash, unit->options.platform_flags.items[i]);
    /* Then the files above may not be all. */
    if (unit->program.computes_includes || unit_includes_by_option(unit))
        hash = hash_string(hash, unit->options.directory);
    return hash;
}

static void add_root(struct translation_unit *unit, const struct option_path *option)
{
    char *whole = path_join(unit->options.directory, option ? option->path : "");
    struct search_directory *root = APPEND(unit->directories, unit->directory_count);
    const bool is_file = option && !is_directory(whole);
    *root = (struct search_directory){.path = is_file ? path_directory(whole) : xstrdup(whole),
                                      .option = option,
                                      .file = is_file ? xstrdup(path_base(whole)) : NULL};
    root->resolved = path_resolve(root->path);
    free(whole);
}

struct translation_unit *unit_load(const struct unit_source *source, const struct archive *archive)
{
    struct translation_unit *unit = xcalloc(1, sizeof *unit);
    *unit = (struct translation_unit){.text = source->text,
                                      .options = {.exact = xstrdup(source->options),
                                                  .directory = path_join(source->directory, ""),
                                                  .verbatim = true},
                                      .paths = option_paths_find(source->options),
                                      .embedded = source->embedded,
                                      .embedded_name = source->embedded_name,
                                      .snapshot = snapshot_new(),
                                      .looked_for = js_object()};
    if (source->embedded_name)
        unit->options.embedded_directory = path_join(archive->location, source->embedded_name);
    if (source->lasting_options)
        list_extend(&unit->options.platform_flags, source->lasting_options);
    add_root(unit, NULL);
    for (size_t i = 0; i < unit->paths.count; i++)
        if (unit->paths.items[i].role != PATH_REMAINDER)
            add_root(unit, &unit->paths.items[i]);

    struct list paths = {0};
    struct text error = {0};
    list_add_owned(&paths, path_join(archive->path, unit->text->file));
    snapshot_provide(unit->snapshot, paths.items[0], &unit->text->bytes, true);
    /* What it cannot read, the compiler will miss as well. */
    program_load(&unit->program, unit->snapshot, &paths, &unit->options, &error);
    unit->identity = identity_of(unit);
    text_free(&error);
    list_free(&paths);
    return unit;
}

static bool has_bytes(const struct text *text, const char *bytes)
{
    return find_bytes(text_view(text), text->length, bytes, strlen(bytes));
}

bool unit_may_include(const struct translation_unit *unit)
{
    return unit->text->form == FORM_SOURCE &&
           (unit->program.file_count > 1 || unit->program.computes_includes ||
            has_bytes(&unit->text->bytes, "include") || has_bytes(&unit->text->bytes, "import") ||
            unit_includes_by_option(unit));
}

bool unit_embeds(const struct translation_unit *unit, const struct source_file *file)
{
    return unit->embedded_name && path_is_below(file->path, unit->options.embedded_directory);
}

static bool any_text(const struct translation_unit *unit,
                     bool (*has)(const struct text *, const char *), const char *wanted)
{
    for (size_t i = 0; i < unit->header_count; i++)
        if (has(&unit->headers[i].bytes, wanted))
            return true;
    for (size_t i = 0; i < unit->program.file_count; i++)
        if (unit_embeds(unit, unit->program.files[i]) &&
            has(&unit->program.files[i]->text->bytes, wanted))
            return true;
    return has(&unit->text->bytes, wanted);
}

bool unit_has_bytes(const struct translation_unit *unit, const char *bytes)
{
    return any_text(unit, has_bytes, bytes);
}

bool unit_has_name(const struct translation_unit *unit, const char *name)
{
    return any_text(unit, text_has_name, name);
}

void unit_free(struct translation_unit *unit)
{
    if (!unit)
        return;
    for (size_t i = 0; i < unit->directory_count; i++) {
        free(unit->directories[i].path);
        free(unit->directories[i].resolved);
        free(unit->directories[i].file);
        free(unit->directories[i].place);
    }
    for (size_t i = 0; i < unit->header_count; i++) {
        free(unit->headers[i].tail);
        text_free(&unit->headers[i].bytes);
    }
    free(unit->directories);
    free(unit->headers);
    program_free(&unit->program);
    snapshot_free(unit->snapshot);
    compile_options_free(&unit->options);
    option_paths_free(&unit->paths);
    list_free(&unit->platforms);
    list_free(&unit->caveats);
    text_free(&unit->log);
    js_free(unit->embedded);
    js_free(unit->looked_for);
    free(unit);
}
