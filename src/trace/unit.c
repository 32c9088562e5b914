#include "trace/unit.h"

#include "os/file.h"
#include "trace/option_string.h"

static uint64_t identity_of(const struct unit *unit)
{
    uint64_t hash =
        hash_bytes(unit->text->hash, unit->option_string, strlen(unit->option_string) + 1);
    for (size_t i = 0; i < unit->program.file_count; i++) {
        const struct text *bytes = &unit->program.files[i]->text->bytes;
        hash = hash_bytes(hash, text_view(bytes), bytes->length + 1);
    }
    return hash;
}

struct unit *unit_load(struct traced_text *text, char *option_string, js *embedded,
                       const char *embedded_directory, const char *directory, const char *platform,
                       const struct archive *archive)
{
    struct unit *unit = xcalloc(1, sizeof *unit);
    *unit = (struct unit){.text = text, .embedded = embedded, .snapshot = snapshot_new()};
    unit->option_string = option_string;
    if (embedded_directory) {
        list_add_owned(&unit->options.include_directories,
                       path_join(archive->location, embedded_directory));
        unit->embedded_directory = unit->options.include_directories.items[0];
    }
    option_string_parse(option_string, directory, platform, &unit->options, &unit->quoted_macros);

    struct compile_options *reading = &unit->options_for_reading;
    compile_options_extend(reading, &unit->options);
    list_extend(&reading->macros, &unit->quoted_macros);
    reading->verbatim = true;
    reading->directory = path_join(directory, "");

    struct list paths = {0};
    struct text error = {0};
    list_add_owned(&paths, path_join(archive->path, text->file));
    snapshot_provide(unit->snapshot, paths.items[0], &text->bytes, true);
    /* What it lacks, the compiler will miss as well. */
    if (!program_load(&unit->program, unit->snapshot, &paths, reading, &error))
        list_add_owned(&unit->remarks, text_take(&error));
    unit->identity = identity_of(unit);
    list_free(&paths);
    return unit;
}

void unit_free(struct unit *unit)
{
    if (!unit)
        return;
    program_free(&unit->program);
    snapshot_free(unit->snapshot);
    compile_options_free(&unit->options);
    compile_options_free(&unit->options_for_reading);
    compile_options_free(&unit->saved_options);
    list_free(&unit->quoted_macros);
    list_free(&unit->remarks);
    text_free(&unit->log);
    js_free(unit->embedded);
    free(unit->tree);
    free(unit->option_string);
    free(unit);
}
