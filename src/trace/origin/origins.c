#include "trace/origin/origins.h"

#include "os/clock.h"
#include "os/file.h"
#include "trace/origin/matches.h"

enum { MOST_SUGGESTIONS = 4 };

/* A text that has no file but its copy in the archive. */
struct orphan {
    const char *path;
    struct compiled_text text;
    /* Those that have won so far. A flood of errors needs only one search. */
    struct text_matches settled;
};

struct origin_search {
    struct origins *origins;
    struct orphan *orphans;
    size_t orphan_count;
    struct list directories;
    /* These are set at the first place that needs them. */
    struct candidates candidates;
    double deadline;
    bool has_suggested;
};

/* The application waits, and a tuner may fail a thousand builds. */
static double patience(const struct origins *origins)
{
    const double first = 1.5;
    const double least = 0.1;
    const double in_all = 10;
    const double seconds = first * (1 - origins->seconds_spent / in_all);
    return seconds > least ? seconds : least;
}

static void gather(struct origin_search *search)
{
    struct origins *origins = search->origins;
    struct list named = {0};
    for (size_t i = 0; i < origins->sources->count; i++)
        list_add_owned(&named, path_resolve(origins->sources->items[i]));
    search->candidates = candidates_gather(&(struct candidate_search){
        &named, &search->directories, &origins->known, patience(origins)});
    search->deadline = clock_seconds() + patience(origins) / 2;
    list_free(&named);
}

static void add_unit(struct origin_search *search, const struct translation_unit *unit)
{
    const struct list *directories = &unit->program.search_path;
    for (size_t i = 0; i < directories->count; i++)
        if (!equal(unit->options.embedded_directory, directories->items[i]))
            list_add(&search->directories, directories->items[i]);
    list_add(&search->directories, program_directory(&unit->program));
    for (size_t i = 0; unit->text->form == FORM_SOURCE && i < unit->program.file_count; i++) {
        const struct source_file *file = unit->program.files[i];
        if (file->is_input || unit_embeds(unit, file))
            *APPEND(search->orphans, search->orphan_count) =
                (struct orphan){file->path, compiled_text_of(&file->text->bytes)};
    }
}

static void move_to(struct place *place, const struct text_match *match,
                    const struct normalized_spot *spot)
{
    free(place->file);
    place->file = xstrdup(match->file->path);
    normalized_point(&match->file->normalized, match->start_in_file + (spot->at - match->start),
                     spot->shift, place);
}

static void add_suggestions(const struct text_matches *rivals, const struct place *place,
                            const struct normalized_spot *spot, struct diagnostics *list,
                            struct diagnostic *diagnostic)
{
    for (size_t i = 0; i < size_min(rivals->count, MOST_SUGGESTIONS); i++) {
        struct place rival = {.column = place->column};
        move_to(&rival, &rivals->items[i], spot);
        diagnostics_add_note(list, diagnostic, &rival, "the text may have come from here");
        free(rival.file);
    }
}

/* Returns the passages that it could not choose between. */
static struct text_matches relocate(struct origin_search *search, struct place *place,
                                    struct normalized_spot *spot)
{
    struct orphan *orphan = NULL;
    for (size_t i = 0; !orphan && i < search->orphan_count; i++)
        orphan = equal(place->file, search->orphans[i].path) ? &search->orphans[i] : NULL;
    if (!orphan || !normalized_find(&orphan->text.normalized, place, spot))
        return (struct text_matches){0};
    for (size_t i = 0; i < orphan->settled.count; i++) {
        if (match_is_telling(&orphan->settled.items[i], &orphan->text, spot)) {
            move_to(place, &orphan->settled.items[i], spot);
            return (struct text_matches){0};
        }
    }
    if (search->deadline <= 0)
        gather(search);
    const struct text_matches best =
        matches_find(&orphan->text, spot, &search->candidates, search->deadline);
    for (size_t i = 0; i < best.count; i++)
        list_add_once(&search->origins->known, best.items[i].file->path);
    if (best.count != 1)
        return best;
    move_to(place, best.items, spot);
    *APPEND(orphan->settled.items, orphan->settled.count) = *best.items;
    free(best.items);
    return (struct text_matches){0};
}

static void relocate_diagnostic(struct origin_search *search, struct diagnostics *list,
                                struct diagnostic *diagnostic)
{
    struct normalized_spot spot;
    for (size_t i = 0; i < diagnostic->note_count; i++)
        free(relocate(search, &diagnostic->notes[i].place, &spot).items);
    const struct text_matches rivals = relocate(search, &diagnostic->place, &spot);
    if (!search->has_suggested && diagnostic->severity == SEVERITY_ERROR) {
        add_suggestions(&rivals, &diagnostic->place, &spot, list, diagnostic);
        search->has_suggested = rivals.count;
    }
    free(rivals.items);
}

static void relocate_all(struct origins *origins, struct diagnostics *list,
                         struct translation_unit *const *units, size_t count)
{
    const double start = clock_seconds();
    struct origin_search search = {origins};
    for (size_t i = 0; i < count; i++)
        add_unit(&search, units[i]);
    /* Errors first, in case the time runs out. */
    for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i].severity == severity)
                relocate_diagnostic(&search, list, &list->items[i]);
    for (size_t i = 0; i < search.orphan_count; i++) {
        compiled_text_free(&search.orphans[i].text);
        free(search.orphans[i].settled.items);
    }
    free(search.orphans);
    list_free(&search.directories);
    candidates_free(&search.candidates);
    origins->seconds_spent += clock_seconds() - start;
}

/* Without "..", and from clprobe's working directory if it is below that. */
static void shorten(struct place *place, const char *here, js *short_paths)
{
    if (!starts_with(place->file, "/"))
        return;
    if (!js_has(short_paths, place->file)) {
        char *location =
            is_regular_file(place->file) ? location_of(place->file) : xstrdup(place->file);
        js_set_text(short_paths, place->file,
                    location + (here[1] && starts_with(location, here) ? strlen(here) : 0));
        free(location);
    }
    char *path = xstrdup(js_text_or(short_paths, place->file, place->file));
    free(place->file);
    place->file = path;
}

static void shorten_all(const struct diagnostics *list)
{
    js *short_paths = js_object();
    char *resolved = path_resolve("");
    char *here = path_join(resolved, "");
    for (size_t i = 0; *here == '/' && i < list->count; i++) {
        shorten(&list->items[i].place, here, short_paths);
        for (size_t n = 0; n < list->items[i].note_count; n++)
            shorten(&list->items[i].notes[n].place, here, short_paths);
    }
    free(here);
    free(resolved);
    js_free(short_paths);
}

void origins_apply(struct origins *origins, struct result *result,
                   struct translation_unit *const *units, size_t count)
{
    if (result->outcome != OUTCOME_OK && result->diagnostics.count)
        relocate_all(origins, &result->diagnostics, units, count);
    shorten_all(&result->diagnostics);
}

void origins_free(struct origins *origins)
{
    list_free(&origins->known);
}
