/* Names that the program defines only under an #if that this build does not take. */
#include "compile/hints/rules.h"
#include "model/device.h"
#include "source/scan/scan.h"

enum { MOST_NAMES = 64, MOST_PLACES = 64, MOST_SHOWN = 3, MOST_HINTS = 3, LONGEST_CHAIN = 4 };
/* For one name. Macros that test each other could otherwise be followed in very many ways. */
enum { MOST_STEPS = 128 };

/* A line of one of the program's files. */
struct place_in_text {
    const struct source_file *file;
    size_t line;
};

struct places {
    struct place_in_text *items;
    size_t count;
};

/* The use of a name that the compiler does not know. */
struct use {
    const struct evidence *evidence;
    const struct scan *scan;
    const struct source_file *file;
    size_t order;
    /* This term holds, or the name would be known. */
    char *own_absence;
    /* The conditions around the use, which the build is known to meet. */
    struct list met;
    size_t steps;
};

static bool takes_arguments(const struct definition *definition)
{
    struct lexer rest = definition->rest;
    const struct token next = lexer_next(&rest);
    return next.mark == '(' && !next.spaced;
}

/* The #define lines before that point of the program, but for those that an #undef follows. */
static struct places definitions_of(const struct use *use, const char *name, size_t before,
                                    bool is_called)
{
    const struct program *program = use->evidence->program;
    struct places places = {0};
    size_t removed_at = 0;
    for (size_t f = 0; f < program->file_count; f++) {
        const struct outline *outline = scan_outline(use->scan, program->files[f]);
        EACH (definition, outline->definitions, outline->definition_count) {
            if (!equal(definition->name, name))
                continue;
            const size_t order = program_order(program->files[f], definition->line);
            if (order < before && definition->is_removal)
                removed_at = size_max(removed_at, order);
            else if (order < before && (is_called || !takes_arguments(definition)))
                *APPEND(places.items, places.count) =
                    (struct place_in_text){program->files[f], definition->line};
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < places.count; i++)
        if (program_order(places.items[i].file, places.items[i].line) > removed_at)
            places.items[kept++] = places.items[i];
    places.count = kept;
    return places;
}

static struct places declarations_of(const struct use *use, const char *name)
{
    const struct declared_places declared = find_declared(use->evidence->program, name);
    struct places places = {0};
    for (size_t i = 0; i < declared.count; i++)
        if (program_order(declared.items[i].file, declared.items[i].line) < use->order)
            *APPEND(places.items, places.count) =
                (struct place_in_text){declared.items[i].file, declared.items[i].line};
    free(declared.items);
    return places;
}

static bool is_defined_by_option(const struct use *use, const char *name)
{
    const struct build *build = use->evidence->build;
    AUTO(build_options_free) struct build_options options = build_options_parse(build->options);
    EACH (option, options.items, options.count)
        if (option->kind == BUILD_OPTION_DEFINE && starts_with(option->value, name) &&
            !is_identifier_char(option->value[strlen(name)]))
            return true;
    return list_has(&use->scan->defined, name);
}

/* The terms of the conditions around the place that the build is not known to meet. */
static struct list open_conditions(const struct use *use, const struct place_in_text *place)
{
    AUTO(list_free) struct list all = {0};
    AUTO(list_free) struct list terms = {0};
    struct list open = {0};
    scan_conditions_at(use->scan, place->file, place->line, &all);
    for (size_t i = 0; i < all.count; i++)
        if (!list_has(&use->met, all.items[i]))
            add_terms(all.items[i], &terms);
    for (size_t i = 0; i < terms.count; i++)
        if (!equal(terms.items[i], use->own_absence))
            list_add(&open, terms.items[i]);
    return open;
}

static void put_place(struct text *text, const struct use *use, const struct place_in_text *place)
{
    if (place->file == use->file)
        text_format(text, "at line %zu, ", place->line);
    else
        text_format(text, "at %s:%zu, ", place->file->path, place->line);
}

static bool put_cause(struct text *text, struct use *use, const struct place_in_text *place,
                      size_t depth);

/* Adds why the macro is not defined before that point; false, with nothing added, if it may be. */
static bool put_absence(struct text *text, struct use *use, const char *macro, size_t before,
                        size_t depth)
{
    const js *device = use->evidence->device->entry;
    if (depth == LONGEST_CHAIN || use->steps++ >= MOST_STEPS || is_defined_by_option(use, macro))
        return false;
    const struct places places = definitions_of(use, macro, before, true);
    AUTO(text_free) struct text reason = {0};
    bool absent = places.count && places.count <= MOST_SHOWN;
    for (size_t i = 0; absent && i < places.count; i++) {
        text_put(&reason, i ? ", and " : "is defined ");
        put_place(&reason, use, &places.items[i]);
        absent = put_cause(&reason, use, &places.items[i], depth + 1);
    }
    if (!places.count && (starts_with(macro, "cl_") || starts_with(macro, "__opencl_c_"))) {
        absent = device_language_is_known(device) && !device_has(device, macro);
        text_put(&reason, "the device lacks");
    } else if (!places.count) {
        absent = !may_be_predefined(macro);
        text_put(&reason, "no -D defines");
    }
    if (absent)
        text_format(text, "%s, which %s", macro, reason.data);
    free(places.items);
    return absent;
}

/* The same for a term that asks for one macro, or for any of several. */
static bool put_unmet(struct text *text, struct use *use, const char *term, size_t before,
                      size_t depth)
{
    AUTO(list_free) struct list macros = {0};
    AUTO(text_free) struct text reasons = {0};
    bool unmet = find_wanted_macros(term, &macros) && macros.count <= MOST_SHOWN;
    for (size_t i = 0; unmet && i < macros.count; i++) {
        text_put(&reasons, i ? ", or " : "under ");
        unmet = put_absence(&reasons, use, macros.items[i], before, depth);
    }
    text_put(text, unmet ? reasons.data : "");
    return unmet;
}

/* Adds a condition of the place that is known not to hold; false if there is none such. */
static bool put_cause(struct text *text, struct use *use, const struct place_in_text *place,
                      size_t depth)
{
    AUTO(list_free) struct list terms = open_conditions(use, place);
    const size_t order = program_order(place->file, place->line);
    EACH (term, terms.items, terms.count)
        if (put_unmet(text, use, *term, order, depth))
            return true;
    return false;
}

/*
 * A macro that is undeclared was in no branch that was taken, whatever the conditions mean. A
 * declaration may also have been read, and have failed.
 */
static bool put_places(struct text *text, struct use *use, const struct places *places,
                       bool is_macro)
{
    bool explained = places->count && places->count <= MOST_PLACES;
    for (size_t i = 0; explained && i < places->count; i++) {
        AUTO(text_free) struct text clause = {0};
        put_place(&clause, use, &places->items[i]);
        if (!put_cause(&clause, use, &places->items[i], 0)) {
            AUTO(list_free) struct list terms = open_conditions(use, &places->items[i]);
            AUTO_FREE char *all = list_join(&terms, ", and ");
            text_format(&clause, "only if %s", all);
            explained = is_macro && terms.count;
        }
        if (i < MOST_SHOWN)
            text_format(text, "%s%s", i ? "; and " : "", clause.data);
    }
    if (places->count > MOST_SHOWN)
        text_format(text, "; and in %zu more place%s", places->count - MOST_SHOWN,
                    plural(places->count - MOST_SHOWN));
    return explained;
}

/* Where and under what the name is defined; NULL if conditions are not why it is unknown. */
static char *explain(const struct evidence *evidence, const struct scan *scan,
                     const struct diagnostic *error, const struct unknown_name *unknown)
{
    struct use use = {evidence, scan, file_at_path(evidence->program, error->place.file),
                      error->order};
    if (!use.file)
        return NULL;
    use.own_absence = xformat("!defined(%s)", unknown->name);
    scan_conditions_at(scan, use.file, error->place.line, &use.met);
    const char *next = text_after(&error->place, unknown->name);
    const bool is_called = !next || *next == '(';
    struct places places = definitions_of(&use, unknown->name, use.order, is_called);
    const bool is_macro = places.count != 0;
    if (!is_macro) {
        free(places.items);
        places = declarations_of(&use, unknown->name);
    }
    AUTO(text_free) struct text text = {0};
    char *explanation = put_places(&text, &use, &places, is_macro) ? text_take(&text) : NULL;
    free(places.items);
    list_free(&use.met);
    free(use.own_absence);
    return explanation;
}

/* Names whose explanations differ only in their line numbers share one hint. */
struct group {
    char *key;
    struct text message;
    size_t names;
};

static void add_to_group(struct group *groups, const char *name, const char *explanation)
{
    AUTO(text_free) struct text key = {0};
    for (const char *at = explanation; *at; at++) {
        text_char(&key, *at);
        if (ends_with(key.data, "at line ") || *at == ':')
            at += strspn(at + 1, "0123456789");
    }
    struct group *group = groups;
    while (group < groups + MOST_HINTS && group->key && !equal(group->key, key.data))
        group++;
    if (group < groups + MOST_HINTS && group->names++) {
        text_format(&group->message, "%s'%s'", group->names == 2 ? "; likewise " : ", ", name);
    } else if (group < groups + MOST_HINTS) {
        group->key = text_take(&key);
        text_format(&group->message, "'%s' is defined %s", name, explanation);
    }
}

void hint_conditions(const struct evidence *evidence)
{
    const struct diagnostics *diagnostics = &evidence->build->diagnostics;
    if (evidence->program->form != FORM_SOURCE)
        return;
    AUTO(scan_free) struct scan scan = {0};
    AUTO(list_free) struct list seen = {0};
    struct group groups[MOST_HINTS] = {0};
    for (size_t i = 0; i < diagnostics->count && seen.count < MOST_NAMES; i++) {
        const struct diagnostic *error = &diagnostics->items[i];
        const bool counts = is_compilers_error(error) && !error->from_linker;
        const struct unknown_name unknown = unknown_name_in(counts ? error->message : NULL);
        if (unknown.name && !list_has(&seen, unknown.name)) {
            if (!seen.count)
                scan_program(&scan, evidence->program, NULL);
            list_add(&seen, unknown.name);
            AUTO_FREE char *explanation = explain(evidence, &scan, error, &unknown);
            if (explanation)
                add_to_group(groups, unknown.name, explanation);
        }
        free(unknown.name);
    }
    for (size_t i = 0; i < MOST_HINTS && groups[i].key; i++) {
        build_add_hint(evidence->build, CODE_CONDITIONAL_DEFINITION, "%s", groups[i].message.data);
        free(groups[i].key);
        text_free(&groups[i].message);
    }
}
