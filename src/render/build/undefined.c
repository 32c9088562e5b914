#include "render/build/undefined.h"

#include "render/build/excerpt.h"

#include <inttypes.h>

enum { SMALLEST_FLOOD = 5, MOST_LISTED = 40 };

#define UNKNOWN_TYPE "unknown type name '"

struct name {
    char *spelling;
    /* The position of its first error among the diagnostics. */
    size_t first_error;
    size_t errors;
    /* The first of them that offers a correction, or SIZE_MAX. */
    size_t correction;
    /* The program declares it, but with a type that is itself undefined. */
    bool is_casualty;
};

struct census {
    /* These two run in parallel: the second has the builds that miss each name. */
    struct name *names;
    size_t count;
    struct merger givers;
    /* By diagnostic: the position of its name, or SIZE_MAX. */
    size_t *name_positions;
};

static char *undeclared_name(const js *diagnostic)
{
    static const char *const openings[] = {"use of undeclared identifier '", UNKNOWN_TYPE,
                                           "implicit declaration of function '",
                                           "call to undeclared function '"};
    const char *message = js_text(diagnostic, "message");
    if (!js_is(diagnostic, "severity", "error") || !js_get(diagnostic, "line"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (starts_with(message, openings[i])) {
            const char *name = message + strlen(openings[i]);
            return xstrndup(name, strcspn(name, "'"));
        }
    }
    return NULL;
}

static void count_error(struct census *census, const struct merged *error, size_t position,
                        const char *spelling, js *declared)
{
    const char *message = js_text(error->item, "message");
    struct merged *givers = merger_entry(&census->givers, spelling, error->item);
    merged_add_builds(givers, error);
    if (givers->arrival == census->count)
        *APPEND(census->names, census->count) =
            (struct name){.spelling = xstrdup(spelling),
                          .first_error = position,
                          .correction = SIZE_MAX,
                          .is_casualty = js_has(declared, spelling)};
    census->name_positions[position] = givers->arrival;
    struct name *name = &census->names[givers->arrival];
    name->errors++;
    if (contains(message, "did you mean"))
        name->correction = size_min(name->correction, position);
    add_declared_names(declared, error->item, starts_with(message, UNKNOWN_TYPE));
    JS_EACH (note, js_get(error->item, "notes"))
        if (starts_with(js_text(note, "message"), "expanded from"))
            add_declared_names(declared, note, false);
}

static struct census take_census(const struct merger *diagnostics)
{
    struct census census = {.name_positions = xcalloc(diagnostics->count, sizeof(size_t))};
    js *declared = js_object();
    for (size_t i = 0; i < diagnostics->count; i++) {
        char *spelling = undeclared_name(diagnostics->items[i].item);
        census.name_positions[i] = SIZE_MAX;
        if (spelling)
            count_error(&census, &diagnostics->items[i], i, spelling, declared);
        free(spelling);
    }
    js_free(declared);
    return census;
}

static void census_free(struct census *census)
{
    for (size_t i = 0; i < census->count; i++)
        free(census->names[i].spelling);
    free(census->names);
    free(census->name_positions);
    merger_free(&census->givers);
}

static bool has_capital(const char *spelling)
{
    return strpbrk(spelling, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL;
}

/* No one sign will do: "cn" is a macro in OpenCV, and clang offers "src" for "srcT". */
static bool looks_like_typo(const struct name *name)
{
    const int signs =
        (name->errors == 1) + (name->correction != SIZE_MAX) + !has_capital(name->spelling);
    return !name->is_casualty && signs >= 2;
}

/* A hint says better what is wrong with a built-in, but not every built-in gets its own. */
static bool is_hinted_at(const js *builds, const struct merged *givers, const char *spelling)
{
    const bool like_builtin = starts_with(spelling, "CLK_") || starts_with(spelling, "double") ||
                              starts_with(spelling, "half") ||
                              (!has_capital(spelling) && strchr(spelling, '_'));
    char *quoted = xformat("'%s'", spelling);
    bool hinted = false;
    for (size_t i = 0; i < givers->build_count; i++)
        JS_EACH (hint, js_get(js_at(builds, givers->builds[i]), "hints"))
            hinted |= contains(js_text(hint, "message"), quoted) ||
                      (like_builtin && has_word("newer-builtin missing-extension fp64 fp16",
                                                js_text_or(hint, "code", "?")));
    free(quoted);
    return hinted;
}

static js *new_summary(const js *first_error, size_t position, bool hinted)
{
    static const char *const place[] = {"file", "line", "column", "severity"};
    js *summary = js_object();
    for (size_t i = 0; i < COUNT_OF(place); i++)
        js_set(summary, place[i], js_share(js_get(first_error, place[i])));
    js_set_uint(summary, "position", position);
    js_set(summary, "hinted", js_bool(hinted));
    js_set(summary, "names", js_array());
    return summary;
}

/* A name that occurs once may yet be a typo, so it keeps its place. */
static js *mention(const struct name *name, const js *error, const js *summary)
{
    if (name->errors > 1 || name->first_error == js_uint_or(summary, "position", 0))
        return js_string(name->spelling);
    const bool same_file = js_equal(js_get(error, "file"), js_get(summary, "file"));
    return js_format("%s (%s%sline %" PRIu64 ")", name->spelling,
                     same_file ? "" : js_text_or(error, "file", ""), same_file ? "" : " ",
                     js_uint_or(error, "line", 0));
}

/* Names share a summary if the same builds miss them, and for the same kind of reason. */
static void add_to_summary(struct merger *summaries, const js *builds, const struct name *name,
                           const struct merged *givers)
{
    const bool hinted = is_hinted_at(builds, givers, name->spelling);
    struct text key = {0};
    text_format(&key, "%d", hinted);
    for (size_t i = 0; i < givers->build_count; i++)
        text_format(&key, " %zu", givers->builds[i]);
    js *fresh = new_summary(givers->item, name->first_error, hinted);
    struct merged *summary = merger_entry(summaries, key.data, fresh);
    merged_add_builds(summary, givers);
    js_push(js_get(summary->item, "names"), mention(name, givers->item, summary->item));
    js_free(fresh);
    text_free(&key);
}

static void set_message(js *summary)
{
    const js *names = js_get(summary, "names");
    struct text text = {0};
    for (size_t i = 0; i < size_min(js_count(names), MOST_LISTED); i++)
        text_format(&text, "%s%s", i ? ", " : "undefined: ", js_as_text(js_at(names, i)));
    if (js_count(names) > MOST_LISTED)
        text_format(&text, " and %zu more", js_count(names) - MOST_LISTED);
    text_put(&text, js_flag(summary, "hinted") ? "" : "; is a -D missing?");
    js_set_text(summary, "message", text.data);
    text_free(&text);
}

/* Of a typo with many uses, one error is enough. */
static bool is_covered(const struct census *census, size_t position)
{
    if (census->name_positions[position] >= census->count)
        return false;
    const struct name *name = &census->names[census->name_positions[position]];
    return !looks_like_typo(name) ||
           (name->errors >= SMALLEST_FLOOD && position != name->correction);
}

static char *place_key(const js *error, size_t shift)
{
    return xformat("%s:%" PRIu64 ":%" PRIu64, js_text_or(error, "file", ""),
                   js_uint_or(error, "line", 0), js_uint_or(error, "column", 0) + shift);
}

/* A parser that has stumbled over a name also complains at it, behind it or behind its stars. */
static void add_stumbles(js *places, const js *error)
{
    const char *word = source_from(error);
    const size_t end = word_length(word);
    const size_t shifts[] = {0, end, end + strspn(word + end, " *")};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        char *key = place_key(error, shifts[i]);
        js_set(places, key, NULL);
        free(key);
    }
}

static bool is_stumble(const js *places, const js *error)
{
    const char *message = js_text(error, "message");
    char *key = place_key(error, 0);
    const bool found = js_has(places, key) && (equal(message, "expected expression") ||
                                               equal(message, "expected ';' after expression"));
    free(key);
    return found;
}

/* Each summary stands where its first error stood. Gives the number of errors removed. */
static size_t replace_errors(struct merger *diagnostics, const struct census *census,
                             struct merger *summaries)
{
    js *stumbles = js_object();
    for (size_t i = 0; i < diagnostics->count; i++)
        if (is_covered(census, i))
            add_stumbles(stumbles, diagnostics->items[i].item);
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < diagnostics->count; i++) {
        if (!is_covered(census, i) && !is_stumble(stumbles, diagnostics->items[i].item)) {
            diagnostics->items[kept++] = diagnostics->items[i];
            continue;
        }
        js_free(diagnostics->items[i].item);
        free(diagnostics->items[i].builds);
        if (next < summaries->count &&
            js_uint_or(summaries->items[next].item, "position", 0) == i) {
            set_message(summaries->items[next].item);
            diagnostics->items[kept++] = summaries->items[next];
            summaries->items[next++] = (struct merged){0};
        }
    }
    js_free(stumbles);
    const size_t removed = diagnostics->count - kept + summaries->count;
    diagnostics->count = kept;
    return removed;
}

size_t fold_undefined_names(struct merger *diagnostics, const js *builds)
{
    struct census census = take_census(diagnostics);
    struct merger summaries = {0};
    size_t errors = 0;
    for (size_t i = 0; i < census.count; i++) {
        const struct name *name = &census.names[i];
        if (looks_like_typo(name))
            continue;
        errors += name->errors;
        if (!name->is_casualty)
            add_to_summary(&summaries, builds, name, &census.givers.items[i]);
    }
    const bool is_flood = errors >= SMALLEST_FLOOD && summaries.count;
    const size_t replaced = is_flood ? replace_errors(diagnostics, &census, &summaries) : 0;
    merger_free(&summaries);
    census_free(&census);
    return replaced;
}
