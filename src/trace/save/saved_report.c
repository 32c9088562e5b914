#include "trace/save/saved_report.h"

#include "os/file.h"
#include "trace/save/saved_options.h"

static bool any_unit(const struct traced_program *program,
                     bool (*has)(const struct translation_unit *, const char *), const char *wanted)
{
    for (size_t i = 0; i < program->unit_count; i++)
        if (has(program->units[i], wanted))
            return true;
    return false;
}

/* A line of the file that a text came from may hold more than the driver got. */
static void drop_foreign_excerpt(js *place, const struct traced_program *program)
{
    if (!js_text(place, "source") || any_unit(program, unit_has_bytes, js_text(place, "source")))
        return;
    js_remove(place, "source");
    js_remove(place, "source_column");
    js_remove(place, "source_character");
}

static void settle_entry(js *build, const struct traced_program *program,
                         const struct traced_programs *programs)
{
    const struct translation_unit *unit = *program->units;
    const js *names = programs->redaction.names;
    char *options = saved_options(unit, names, programs->archive);
    js_set_text(build, "options", options);
    free(options);
    if (program->link_options) {
        options = saved_link_options(program->link_options, names);
        js_set_text(build, "link_options", options);
        free(options);
    }
    js *search_path = js_set(build, "search_path", js_array());
    for (size_t i = 0; i < unit->directory_count; i++)
        if (unit->directories[i].option && unit->directories[i].place && !unit->directories[i].file)
            js_push(search_path,
                    js_format("%s%s", programs->archive->location, unit->directories[i].place));
    JS_EACH (diagnostic, js_get(build, "diagnostics")) {
        drop_foreign_excerpt(diagnostic, program);
        JS_EACH (note, js_get(diagnostic, "notes"))
            drop_foreign_excerpt(note, program);
    }
}

/* A file keeps its own name, so that an error in it can be found. */
static void hide_path(struct redaction *redaction, const char *path)
{
    char *replacement = is_directory(path) ? xstrdup("...") : xformat(".../%s", path_base(path));
    redaction_add_path(redaction, path, replacement);
    free(replacement);
}

static bool is_below_here(const char *path)
{
    char *here = path_resolve("");
    const bool is_below = here[1] && path_is_below(path, here);
    free(here);
    return is_below && !contains(path, "/../");
}

static void hide_roots(struct redaction *redaction, const struct translation_unit *unit,
                       const char *archive)
{
    for (const struct search_directory *root = unit->directories;
         root < unit->directories + unit->directory_count; root++) {
        char *path = path_join(root->path, root->file && !root->place ? root->file : "");
        char *copy = root->place ? path_join(archive, root->place) : NULL;
        if (!is_below_here(path)) {
            redaction_add_path(redaction, path, copy ? copy : "...");
            if (root->option && !root->file && *root->option->path != '/')
                redaction_add_path(redaction, root->option->path, copy ? copy : "...");
        }
        free(copy);
        free(path);
    }
}

void report_save(struct report *report, struct traced_programs *programs,
                 const struct list *command)
{
    struct redaction *redaction = &programs->redaction;
    char *archive = redact_text(redaction, programs->archive->path);
    redaction_add_path(redaction, programs->archive->location, archive);
    for (size_t i = 0; i < programs->count; i++) {
        const struct traced_program *program = programs->items[i];
        JS_EACH (build, program->builds)
            settle_entry(build, program, programs);
        if (program->step != STEP_LINK)
            hide_roots(redaction, *program->units, archive);
        JS_MEMBERS (name, redaction->names)
            if (any_unit(program, unit_has_name, name.key))
                list_add_once(&redaction->source_words, name.key);
    }
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->items[i];
        const char *path = *word == '/' || !strstr(word, "=/") ? word : strstr(word, "=/") + 1;
        if (*path == '/' && !is_below_here(path))
            hide_path(redaction, path);
        else if (contains(word, "../"))
            hide_path(redaction, strstr(word, "../"));
    }

    static const char *const personal[] = {"builds", "calls", "trace"};
    struct text content = {0};
    js *saved = report_encode(report);
    for (size_t i = 0; i < COUNT_OF(personal); i++)
        js_set(saved, personal[i], redact(redaction, js_get(saved, personal[i])));
    js_print(&content, saved, true);
    archive_save(programs->archive, "report.json", &content);
    text_free(&content);
    js_free(saved);
    free(archive);
}
