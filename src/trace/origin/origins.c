#include "trace/origin/origins.h"

#include "os/file.h"
#include "trace/origin/search.h"

enum { MOST_SUGGESTIONS = 4 };

/* A text that has no file but its copy in the archive. */
struct copied_text {
    const char *path;
    struct compiled_text text;
    /* The matches that have won so far, so that a flood of errors needs only one search. */
    struct text_matches settled;
};

/* The search for the places of one build. */
struct origin_search {
    struct origins *origins;
    struct search_budget budget;
    struct copied_text *copies;
    size_t copy_count;
    struct list directories;
    /* The candidates are read at the first place that needs them. */
    bool has_gathered;
    struct candidate_files candidates;
    bool has_suggested;
};

/* The application waits, and a tuner may fail a thousand builds. So later searches get less. */
static int64_t budget_per_stage(const struct origins *origins)
{
    enum { FIRST = 64 * MIB, LEAST = 8 * MIB, SPENT_PER_BYTE_LESS = 20 };
    const int64_t budget = FIRST - origins->spent / SPENT_PER_BYTE_LESS;
    return budget > LEAST ? budget : LEAST;
}

static void gather(struct origin_search *search)
{
    const struct origins *origins = search->origins;
    AUTO(list_free) struct list named = {0};
    EACH (source, origins->sources->items, origins->sources->count)
        list_add_owned(&named, path_resolve(*source));
    search->candidates =
        candidates_gather(&origins->known, &named, &search->directories, &search->budget);
    search->has_gathered = true;
}

static void add_unit(struct origin_search *search, const struct translation_unit *unit)
{
    const struct program *program = &unit->program;
    EACH (directory, program->search_path.items, program->search_path.count)
        if (!equal(unit->options.embedded_directory, *directory))
            list_add(&search->directories, *directory);
    list_add(&search->directories, program_directory(program));
    EACH (file, program->files, program->file_count)
        if (unit->text->form == FORM_SOURCE && ((*file)->is_input || unit_embeds(unit, *file)))
            *APPEND(search->copies, search->copy_count) =
                (struct copied_text){(*file)->path, compiled_text_of(&(*file)->text->bytes)};
}

static void move_to(struct place *place, const struct text_match *match,
                    const struct normalized_spot *spot)
{
    set_string(&place->file, match->file->path);
    normalized_point(&match->file->normalized, match->start_in_file + (spot->at - match->start),
                     spot->shift, place);
}

/* Moves the place if its origin is certain. Otherwise it returns the matches that are left. */
static struct text_matches relocate(struct origin_search *search, struct place *place,
                                    struct normalized_spot *spot)
{
    struct copied_text *copy = NULL;
    for (size_t i = 0; !copy && i < search->copy_count; i++)
        copy = equal(place->file, search->copies[i].path) ? &search->copies[i] : NULL;
    if (!copy || !normalized_find(&copy->text.normalized, place, spot))
        return (struct text_matches){0};
    EACH (match, copy->settled.items, copy->settled.count) {
        if (match_is_telling(match, &copy->text, spot)) {
            move_to(place, match, spot);
            return (struct text_matches){0};
        }
    }
    if (!search->has_gathered)
        gather(search);
    const struct text_matches best =
        matches_find(&copy->text, spot, &search->candidates, &search->budget);
    EACH (match, best.items, best.count)
        map_add(&search->origins->known, match->file->path);
    if (best.count != 1)
        return best;
    move_to(place, best.items, spot);
    *APPEND(copy->settled.items, copy->settled.count) = *best.items;
    free(best.items);
    return (struct text_matches){0};
}

static void relocate_diagnostic(struct origin_search *search, struct diagnostics *list,
                                struct diagnostic *diagnostic)
{
    struct normalized_spot spot;
    EACH (note, diagnostic->notes, diagnostic->note_count)
        free(relocate(search, &note->place, &spot).items);
    const struct text_matches rivals = relocate(search, &diagnostic->place, &spot);
    const bool suggests = !search->has_suggested && diagnostic->severity == SEVERITY_ERROR;
    for (size_t i = 0; suggests && i < size_min(rivals.count, MOST_SUGGESTIONS); i++) {
        struct place rival = {.column = diagnostic->place.column};
        move_to(&rival, &rivals.items[i], &spot);
        diagnostics_add_note(list, diagnostic, &rival, "the text may have come from here");
        free(rival.file);
        search->has_suggested = true;
    }
    free(rivals.items);
}

static void relocate_all(struct origins *origins, struct diagnostics *list,
                         struct translation_unit *const *units, size_t count)
{
    const int64_t budget = budget_per_stage(origins);
    struct origin_search search = {origins, {budget, budget, budget}};
    EACH (unit, units, count)
        add_unit(&search, *unit);
    /* Errors come first, in case the budget runs out. */
    for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
        EACH (diagnostic, list->items, list->count)
            if (diagnostic->severity == severity)
                relocate_diagnostic(&search, list, diagnostic);
    EACH (copy, search.copies, search.copy_count) {
        compiled_text_free(&copy->text);
        free(copy->settled.items);
    }
    free(search.copies);
    list_free(&search.directories);
    candidates_free(&search.candidates);
    origins->spent +=
        3 * budget - search.budget.listing - search.budget.reading - search.budget.comparing;
}

/* Spells the file without "..", and from the working directory `here` if it is below that. */
static void shorten(struct place *place, const char *here, struct map *short_paths)
{
    if (!path_is_absolute(place->file))
        return;
    struct map_entry *path = map_put(short_paths, place->file);
    if (!path->text) {
        AUTO_FREE char *location =
            is_regular_file(place->file) ? location_of(place->file) : xstrdup(place->file);
        const bool is_below = here[path_root_length(here)] && path_is_below(location, here);
        path->text = xstrdup(location + (is_below ? strlen(here) + 1 : 0));
    }
    set_string(&place->file, path->text);
}

void origins_apply(struct origins *origins, struct build *build,
                   struct translation_unit *const *units, size_t count)
{
    if (build->verdict.outcome != OUTCOME_OK && build->diagnostics.count)
        relocate_all(origins, &build->diagnostics, units, count);
    AUTO(map_free) struct map short_paths = {0};
    AUTO_FREE char *here = path_resolve("");
    if (!path_is_absolute(here))
        return;
    EACH (diagnostic, build->diagnostics.items, build->diagnostics.count) {
        shorten(&diagnostic->place, here, &short_paths);
        EACH (note, diagnostic->notes, diagnostic->note_count)
            shorten(&note->place, here, &short_paths);
    }
}
