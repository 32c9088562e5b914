/* The report as it goes in the directory. */
#include "trace/programs.h"

#include "os/file.h"

/* A line of the file that a text came from may hold more than the driver got. */
static void drop_foreign_excerpt(struct place *place, const struct traced_program *program)
{
    EACH (unit, program->units, program->unit_count)
        if (!place->source || unit_has_bytes(*unit, place->source))
            return;
    set_string(&place->source, NULL);
    place->source_column = place->source_character = 0;
}

void builds_make_private(const struct traced_programs *programs, struct traced_program *program)
{
    const struct translation_unit *unit = *program->units;
    AUTO_FREE char *options = saved_options(programs, unit);
    AUTO_FREE char *link_options =
        program->link_options ? saved_link_options(programs, program->link_options) : NULL;
    EACH (build, program->builds.items, program->builds.count) {
        set_string(&build->options, options);
        set_string(&build->link_options, link_options);
        list_free(&build->search_path);
        EACH (directory, unit->directories, unit->directory_count)
            if (directory->option && directory->saved_as && !directory->file)
                list_add_owned(&build->search_path,
                               path_join(programs->archive->location, directory->saved_as));
        EACH (diagnostic, build->diagnostics.items, build->diagnostics.count) {
            drop_foreign_excerpt(&diagnostic->place, program);
            EACH (note, diagnostic->notes, diagnostic->note_count)
                drop_foreign_excerpt(&note->place, program);
        }
    }
}

static bool is_below_here(const char *path)
{
    AUTO_FREE char *here = path_resolve("");
    AUTO(list_free) struct list steps = {0};
    path_split(&steps, path);
    return here[path_root_length(here)] && path_is_below(path, here) && !list_has(&steps, "..");
}

static void hide_unit(struct redaction *redaction, const struct translation_unit *unit,
                      const char *archive)
{
    EACH (directory, unit->directories, unit->directory_count) {
        const char *saved_as = directory->saved_as;
        AUTO_FREE char *path =
            path_join(directory->path, saved_as ? "" : string_or(directory->file, ""));
        AUTO_FREE char *replacement = saved_as ? path_join(archive, saved_as) : xstrdup("...");
        if (is_below_here(path))
            continue;
        redaction_add_path(redaction, path, replacement);
        if (directory->option && !directory->file && !path_is_absolute(directory->option->path))
            redaction_add_path(redaction, directory->option->path, replacement);
    }
    MAP_EACH (name, &redaction->names)
        if (unit_has_name(unit, name->key))
            map_add(&redaction->names_in_source, name->key);
}

/* Hides the path in one of the command's words, unless it is below the working directory. */
static void hide_argument(struct redaction *redaction, const char *argument)
{
    AUTO_FREE char *word = path_with_slashes(argument);
    const char *path = word;
    while (!path_is_absolute(path) && strchr(path, '='))
        path = strchr(path, '=') + 1;
    if (!path_is_absolute(path) || is_below_here(path))
        path = strstr(word, "../");
    if (!path)
        return;
    /* A file keeps its own name, so that an error in it can be found. */
    AUTO_FREE char *replacement =
        is_directory(path) ? xstrdup("...") : xformat(".../%s", path_base(path));
    redaction_add_path(redaction, path, replacement);
}

void report_save(const struct report *report, struct traced_programs *programs,
                 const struct list *command)
{
    struct redaction *redaction = &programs->redaction;
    AUTO_FREE char *archive = redact_text(redaction, programs->archive->path);
    redaction_add_path(redaction, programs->archive->location, archive);
    MAP_EACH (entry, &programs->by_identity) {
        const struct traced_program *program = entry->pointer;
        if (program->step != STEP_LINK)
            hide_unit(redaction, *program->units, archive);
    }
    EACH (word, command->items, command->count)
        hide_argument(redaction, *word);

    static const char *const personal[] = {"builds", "calls", "trace"};
    AUTO(text_free) struct text content = {0};
    AUTO_JS js *saved = report_encode(report);
    for (size_t i = 0; i < COUNT_OF(personal); i++)
        js_set(saved, personal[i], redact(redaction, js_get(saved, personal[i])));
    js_print(&content, saved, true);
    archive_save(programs->archive, "report.json", &content);
}
