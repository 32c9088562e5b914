#include "trace/translation_unit.h"

#include "base/digest.h"
#include "os/file.h"

static uint64_t identity_of(const struct translation_unit *unit)
{
    uint64_t hash =
        hash_string(hash_string(unit->text->hash, unit->options.exact), unit->embedded_name);
    EACH (file, unit->program.files, unit->program.file_count) {
        const struct source_text *text = (*file)->text;
        const uint64_t digest = short_digest_of(text_view(&text->bytes), text->bytes.length);
        hash = hash_bytes(hash_string(hash, text->location), &digest, sizeof digest);
    }
    EACH (flag, unit->options.platform_flags.items, unit->options.platform_flags.count)
        hash = hash_string(hash, *flag);
    /* The compiler may then read further files, which depend on the working directory. */
    if (unit->program.computes_includes || unit->paths.adds_header)
        hash = hash_string(hash, unit->options.directory);
    return hash;
}

/* Without an option, it adds the working directory. */
static void add_directory(struct translation_unit *unit, const struct option_path *option)
{
    AUTO_FREE char *whole = path_join(unit->options.directory, option ? option->path : "");
    const bool is_file = option && !is_directory(whole);
    char *path = is_file ? path_directory(whole) : xstrdup(whole);
    *APPEND(unit->directories, unit->directory_count) = (struct search_directory){
        path, path_resolve(path), option, is_file ? xstrdup(path_base(whole)) : NULL};
}

struct translation_unit *unit_load(const struct unit_source *source, const struct archive *archive)
{
    struct translation_unit *unit = xcalloc(1, sizeof *unit);
    *unit = (struct translation_unit){.text = source->text,
                                      .options = {.exact = xstrdup(source->options),
                                                  .directory = path_join(source->directory, ""),
                                                  .platform_flags = source->lasting_options,
                                                  .verbatim = true},
                                      .paths = option_paths_find(source->options),
                                      .embedded = source->embedded,
                                      .embedded_name = source->embedded_name,
                                      .snapshot = snapshot_new()};
    if (source->embedded_name)
        unit->options.embedded_directory = path_join(archive->location, source->embedded_name);
    add_directory(unit, NULL);
    EACH (option, unit->paths.items, unit->paths.count)
        if (option->role != PATH_REMAINDER)
            add_directory(unit, option);

    AUTO_FREE char *path = path_join(archive->path, unit->text->file);
    AUTO(text_free) struct text error = {0};
    snapshot_provide(unit->snapshot, path, &unit->text->bytes, true);
    /* An error does not matter: what cannot be read here, the compiler will miss as well. */
    program_load(&unit->program, unit->snapshot, &(struct list){&path, 1}, &unit->options, &error);
    unit->identity = identity_of(unit);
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
            unit->paths.adds_header || has_bytes(&unit->text->bytes, "include") ||
            has_bytes(&unit->text->bytes, "import"));
}

bool unit_embeds(const struct translation_unit *unit, const struct source_file *file)
{
    return unit->embedded_name && path_is_below(file->path, unit->options.embedded_directory);
}

static bool any_text(const struct translation_unit *unit,
                     bool (*has)(const struct text *, const char *), const char *wanted)
{
    EACH (header, unit->headers, unit->header_count)
        if (has(&header->bytes, wanted))
            return true;
    EACH (file, unit->program.files, unit->program.file_count)
        if (unit_embeds(unit, *file) && has(&(*file)->text->bytes, wanted))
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
    EACH (directory, unit->directories, unit->directory_count) {
        free(directory->path);
        free(directory->resolved);
        free(directory->file);
        free(directory->saved_as);
    }
    EACH (header, unit->headers, unit->header_count) {
        free(header->tail);
        text_free(&header->bytes);
    }
    free(unit->directories);
    free(unit->headers);
    program_free(&unit->program);
    snapshot_free(unit->snapshot);
    compile_options_free(&unit->options);
    option_paths_free(&unit->paths);
    list_free(&unit->platforms);
    text_free(&unit->log);
    map_free(&unit->caveats);
    map_free(&unit->embedded);
    map_free(&unit->ways);
    map_free(&unit->looked_for);
    free(unit);
}
