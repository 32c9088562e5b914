/* Sums up a flood of errors about undeclared names. */
#include "render/build/remarks.h"

enum { SMALLEST_FLOOD = 5, MOST_LISTED = 40 };

#define UNKNOWN_TYPE "unknown type name '"

/* A name that the compilers do not know. */
struct name {
    const char *spelling;
    size_t errors;
    const struct diagnostic *first_error;
    /* The first error that offers a correction, or NULL. */
    const struct diagnostic *correction;
    /* The builds that miss the name. */
    struct build_set builds;
    /* The program declares the name, but with a type that is itself undefined. */
    bool is_casualty;
    /* The first name of a summary holds the words for all of its names. */
    struct list summary;
    bool is_hinted_at;
};

/* The undeclared names of one program. */
struct census {
    /* From a spelling to its struct name. */
    struct map names;
    /* By mention: the name that it is about, or NULL. */
    struct name **subjects;
};

static char *undeclared_name(const struct diagnostic *diagnostic)
{
    static const char *const openings[] = {"use of undeclared identifier '", UNKNOWN_TYPE,
                                           "implicit declaration of function '",
                                           "call to undeclared function '"};
    if (diagnostic->severity != SEVERITY_ERROR || !diagnostic->place.line)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (starts_with(diagnostic->message, openings[i])) {
            const char *name = diagnostic->message + strlen(openings[i]);
            return xstrndup(name, strcspn(name, "'"));
        }
    }
    return NULL;
}

/* `declared` has the names that the earlier errors' lines declare, and gets this one's. */
static struct name *count_error(struct map_entry *entry, const struct diagnostic *error,
                                struct map *declared)
{
    struct name *name = entry->pointer;
    if (!name) {
        name = entry->pointer = xcalloc(1, sizeof *name);
        *name = (struct name){entry->key, .first_error = error,
                              .is_casualty = map_has(declared, entry->key)};
    }
    name->errors++;
    if (!name->correction && contains(error->message, "did you mean"))
        name->correction = error;
    add_declared_names(declared, &error->place, starts_with(error->message, UNKNOWN_TYPE));
    EACH (note, error->notes, error->note_count)
        if (starts_with(note->message, "expanded from"))
            add_declared_names(declared, &note->place, false);
    return name;
}

static struct census take_census(const struct mentions *mentions)
{
    struct census census = {.subjects = xcalloc(mentions->count, sizeof(struct name *))};
    AUTO(map_free) struct map declared = {0};
    for (size_t i = 0; i < mentions->count; i++) {
        const struct mention *mention = &mentions->items[i];
        AUTO_FREE char *spelling = undeclared_name(mention->diagnostic);
        if (!spelling)
            continue;
        census.subjects[i] =
            count_error(map_put(&census.names, spelling), mention->diagnostic, &declared);
        const struct build_set *builds = &mention->remark->builds;
        for (size_t left = count_latest_builds(mention->remark, &mentions->program); left; left--)
            build_set_add(&census.subjects[i]->builds, builds->items[builds->count - left]);
    }
    return census;
}

static void census_free(struct census *census)
{
    MAP_EACH (entry, &census->names) {
        struct name *name = entry->pointer;
        free(name->builds.items);
        list_free(&name->summary);
        free(name);
    }
    map_free(&census->names);
    free(census->subjects);
}

static bool has_capital(const char *spelling)
{
    return strpbrk(spelling, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL;
}

/* No one sign will do: "cn" is a macro in OpenCV, and clang offers "src" for "srcT". */
static bool looks_like_typo(const struct name *name)
{
    const int signs =
        (name->errors == 1) + (name->correction != NULL) + !has_capital(name->spelling);
    return !name->is_casualty && signs >= 2;
}

static bool is_about_builtins(enum problem_code code)
{
    return code == CODE_NEWER_BUILTIN || code == CODE_MISSING_EXTENSION || code == CODE_FP64 ||
           code == CODE_FP16;
}

/* A hint says better what is wrong with a built-in, but not every built-in gets its own. */
static bool is_hinted_at(const struct name *name)
{
    const char *spelling = name->spelling;
    const bool like_builtin = starts_with(spelling, "CLK_") || starts_with(spelling, "double") ||
                              starts_with(spelling, "half") ||
                              (!has_capital(spelling) && strchr(spelling, '_'));
    AUTO_FREE char *quoted = xformat("'%s'", spelling);
    EACH (build, name->builds.items, name->builds.count)
        EACH (hint, (*build)->hints, (*build)->hint_count)
            if (contains(hint->message, quoted) || (like_builtin && is_about_builtins(hint->code)))
                return true;
    return false;
}

/* A name that occurs once may yet be a typo, so the summary gives its place. */
static char *words_for(const struct name *name, const struct name *first)
{
    const struct place *place = &name->first_error->place;
    const char *file = string_or(place->file, "");
    if (name->errors > 1 || name == first)
        return xstrdup(name->spelling);
    if (equal(file, string_or(first->first_error->place.file, "")))
        return xformat("%s (line %zu)", name->spelling, place->line);
    return xformat("%s (%s line %zu)", name->spelling, file, place->line);
}

/* Names share a summary if the same builds miss them, and for the same kind of reason. */
static void add_to_summary(struct map *summaries, struct name *name)
{
    AUTO(text_free) struct text key = {0};
    name->is_hinted_at = is_hinted_at(name);
    text_format(&key, "%d", name->is_hinted_at);
    EACH (build, name->builds.items, name->builds.count)
        text_format(&key, " %p", (const void *)*build);
    struct map_entry *entry = map_put(summaries, key.data);
    struct name *first = entry->pointer = entry->pointer ? entry->pointer : name;
    list_add_owned(&first->summary, words_for(name, first));
}

/* The summary stands at the place of its first error. */
static struct mention add_summary(struct remarks *remarks, const struct name *first)
{
    const struct list *names = &first->summary;
    AUTO(text_free) struct text message = {0};
    for (size_t i = 0; i < size_min(names->count, MOST_LISTED); i++)
        text_format(&message, "%s%s", i ? ", " : "undefined: ", names->items[i]);
    if (names->count > MOST_LISTED)
        text_format(&message, " and %zu more", names->count - MOST_LISTED);
    text_put(&message, first->is_hinted_at ? "" : "; is a -D missing?");
    struct diagnostic model = {first->first_error->place, SEVERITY_ERROR};
    model.place.source = NULL;
    struct mention mention = {.diagnostic = first->first_error};
    EACH (build, first->builds.items, first->builds.count)
        mention.remark = remarks_add(remarks, REMARK_DIAGNOSTIC, *build, model, message.data);
    return mention;
}

/* Whether the error can go. Of a typo with many uses, the error with the correction is enough. */
static bool is_covered(const struct name *name, const struct diagnostic *error)
{
    return name && (!looks_like_typo(name) ||
                    (name->errors >= SMALLEST_FLOOD && error != name->correction));
}

static char *place_key(const struct place *place, size_t shift)
{
    return xformat("%s:%zu:%zu", string_or(place->file, ""), place->line, place->column + shift);
}

/* A parser that has stumbled over a name also complains at it, behind it or behind its stars. */
static void add_stumbles(struct map *places, const struct place *place)
{
    const char *word = source_from(place);
    const size_t end = word_length(word);
    const size_t shifts[] = {0, end, end + strspn(word + end, " *")};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        AUTO_FREE char *key = place_key(place, shifts[i]);
        map_add(places, key);
    }
}

static bool is_stumble(const struct map *places, const struct diagnostic *error)
{
    AUTO_FREE char *key = place_key(&error->place, 0);
    return map_has(places, key) && (equal(error->message, "expected expression") ||
                                    equal(error->message, "expected ';' after expression"));
}

/* Gives the number of errors removed. */
static size_t replace_errors(struct remarks *remarks, struct mentions *mentions,
                             struct name *const *subjects)
{
    AUTO(map_free) struct map stumbles = {0};
    for (size_t i = 0; i < mentions->count; i++)
        if (is_covered(subjects[i], mentions->items[i].diagnostic))
            add_stumbles(&stumbles, &mentions->items[i].diagnostic->place);
    size_t kept = 0;
    size_t removed = 0;
    for (size_t i = 0; i < mentions->count; i++) {
        const struct mention mention = mentions->items[i];
        const struct name *name = subjects[i];
        if (!is_covered(name, mention.diagnostic) && !is_stumble(&stumbles, mention.diagnostic)) {
            mentions->items[kept++] = mention;
            continue;
        }
        removed++;
        mention.remark->builds.count -= count_latest_builds(mention.remark, &mentions->program);
        if (name && name->summary.count && name->first_error == mention.diagnostic)
            mentions->items[kept++] = add_summary(remarks, name);
    }
    mentions->count = kept;
    return removed;
}

size_t fold_undefined_names(struct remarks *remarks, struct mentions *mentions)
{
    AUTO(census_free) struct census census = take_census(mentions);
    AUTO(map_free) struct map summaries = {0};
    size_t errors = 0;
    MAP_EACH (entry, &census.names) {
        struct name *name = entry->pointer;
        if (looks_like_typo(name))
            continue;
        errors += name->errors;
        if (!name->is_casualty)
            add_to_summary(&summaries, name);
    }
    const bool is_flood = errors >= SMALLEST_FLOOD && map_count(&summaries);
    return is_flood ? replace_errors(remarks, mentions, census.subjects) : 0;
}
