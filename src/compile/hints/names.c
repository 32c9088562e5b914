/* Names that the compiler or the linker does not know: built-ins, and the user's own functions. */
#include "compile/hints/rules.h"
#include "model/device.h"
#include "source/scan/scan.h"

/* Looking for a name's definition reads the whole program, so only so many are examined. */
enum { MOST_BUILTINS = 64 };

/* What the unknown built-ins of one build add up to. */
struct review {
    const struct evidence *evidence;
    /* The names that have been examined. */
    struct map builtins;
    /* A built-in that no -cl-std brings makes advice about the others useless. */
    bool hopeless;
    /* The built-in that asks the most of -cl-std, and the version that has it. */
    const char *wanted;
    unsigned wanted_since;
    unsigned standard;
};

static bool program_defines(const struct program *program, const char *name)
{
    bool found = false;
    for (size_t i = 0; !found && i < program->file_count; i++) {
        const char *text = text_view(&program->files[i]->text->bytes);
        const struct defined_functions functions =
            outline_functions(contains(text, name) ? text : "");
        EACH (function, functions.items, functions.count)
            found |= token_is(&function->name, name);
        free(functions.items);
    }
    return found;
}

/* A linker does not say what a symbol is. A variable has a declaration as one, and no call. */
static bool is_variable(const struct program *program, const char *name)
{
    bool declared = false;
    for (size_t i = 0; i < program->file_count; i++) {
        struct lexer lexer = lexer_open(text_view(&program->files[i]->text->bytes));
        bool in_declaration = false;
        bool after_name = false;
        size_t depth = 0;
        for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
             token = lexer_next(&lexer)) {
            if (token.kind == TOKEN_NEWLINE)
                continue;
            if (after_name && token.mark == '(')
                return false;
            after_name = token_is(&token, name);
            depth += token.mark == '(';
            depth -= token.mark == ')' && depth;
            if (token.mark == ';' || token.mark == '{')
                in_declaration = false;
            else if (!depth && token_among(&token, "extern constant __constant global __global"))
                in_declaration = true;
            declared |= after_name && in_declaration && !depth;
        }
    }
    return declared;
}

static void hint_undefined(const struct evidence *evidence, const char *name)
{
    if (is_variable(evidence->program, name))
        build_add_hint(evidence->build, CODE_UNDEFINED_VARIABLE,
                       "the variable '%s' is declared but not defined; if it is yours, name the "
                       "file that defines it too",
                       name);
    else
        build_add_hint(evidence->build, CODE_UNDEFINED_FUNCTION,
                       "the function '%s' is called but not defined; if it is yours, name the "
                       "file that defines it too (a plain 'inline' definition needs 'static')",
                       name);
}

const char *text_after(const struct place *place, const char *name)
{
    const size_t first = size_max(place ? place->source_column : 0, 1);
    if (!place || !place->source || place->column < first ||
        place->column - first > strlen(place->source))
        return NULL;
    const char *at = place->source + (place->column - first);
    if (!starts_with(at, name) || is_identifier_char(at[strlen(name)]))
        return NULL;
    at += strlen(name) + strspn(at + strlen(name), " \t\r\n");
    return *at ? at : NULL;
}

/* A variable of the user's may be called ctz, pipe or half2. */
static bool is_used_as(enum builtin_kind kind, const struct unknown_name *unknown,
                       const struct place *place)
{
    if (unknown->problem == UNKNOWN_TYPE || unknown->problem == UNSUPPORTED_QUALIFIER)
        return kind == BUILTIN_TYPE || kind == BUILTIN_QUALIFIER;
    if (unknown->problem != UNDECLARED_NAME)
        return kind == BUILTIN_FUNCTION;
    const char *next = text_after(place, unknown->name);
    if (kind == BUILTIN_FUNCTION)
        return !next || *next == '(';
    /* No variable is called atomic_int. */
    if (kind == BUILTIN_CONSTANT || starts_with(unknown->name, "atomic_"))
        return true;
    return next && (is_identifier_char(*next) || starts_with(next, ")("));
}

static void review_builtin(struct review *review, const char *name, const struct builtin *builtin)
{
    struct build *build = review->evidence->build;
    const js *device = review->evidence->device->entry;
    if (hint_missing_precision(review->evidence, builtin->providers) ||
        !device_language_is_known(device))
        return;
    const unsigned requested = standard_in_use(review->evidence);
    const unsigned offering = standard_offering(device, builtin);
    const unsigned highest = device_language_version(device);
    const bool provided = device_has_provider(device, builtin);
    review->hopeless |= !offering;
    if (!offering && highest < builtin->since && (provided || builtin_is_core_in_2_0(builtin))) {
        struct hint *hint = build_add_hint(
            build, CODE_NEWER_BUILTIN, "'%s' is from OpenCL C %u.%u, and the device has only %u.%u",
            name, builtin->since / 100, builtin->since % 100, highest / 100, highest % 100);
        hint_set_need(hint, "OpenCL C %u.%u", builtin->since / 100, builtin->since % 100);
    } else if (!offering && !provided) {
        AUTO(text_free) struct text providers = {0};
        describe_missing_providers(&providers, device, builtin);
        struct hint *hint = build_add_hint(
            build, builtin->since ? CODE_NEWER_BUILTIN : CODE_MISSING_EXTENSION,
            "the built-in '%s' comes with %s, which the device lacks", name, text_view(&providers));
        hint_set_need(hint, "%s", text_view(&providers));
    } else if (offering && requested != OTHER_LANGUAGE &&
               !standard_offers(device, requested, builtin) &&
               (builtin->since > review->wanted_since || (builtin->since && offering == 200))) {
        review->wanted = name;
        review->wanted_since = builtin->since;
        review->standard = offering;
    }
}

/* Without a scope, an _explicit atomic takes the device's, which OpenCL C 3.0 need not have. */
static bool lacks_default_scope(const js *device, const char *name, const struct place *place)
{
    return ends_with(name, "_explicit") && !(place && contains(place->source, "memory_scope")) &&
           !device_has(device, "__opencl_c_atomic_scope_device") &&
           device_takes_language(device, 300);
}

/* Some compilers let a call of an undeclared function pass, and fail in the linker. */
static bool was_declared(const struct build *build, const char *name)
{
    AUTO_FREE char *complaint = xformat("implicit declaration of function '%s'", name);
    return !contains(build->log.data, complaint);
}

/* A compiler that stumbles over a type may say nothing of the call around it. */
static void review_calls(struct review *review, const char *line)
{
    struct lexer lexer = lexer_open(line);
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;) {
        AUTO_FREE char *name = token_spelling(&token);
        const struct builtin *builtin = builtin_named(name);
        token = lexer_next(&lexer);
        if (builtin && builtin->kind == BUILTIN_FUNCTION && token.mark == '(' &&
            !map_has(&review->builtins, name) && !program_defines(review->evidence->program, name))
            review_builtin(review, map_put(&review->builtins, name)->key, builtin);
    }
}

static void review_message(struct review *review, const char *message, const struct place *place)
{
    struct build *build = review->evidence->build;
    struct unknown_name unknown = unknown_name_in(message);
    if (!unknown.name)
        return;
    const struct builtin *builtin = builtin_named(unknown.name);
    if (builtin && unknown.problem == UNDEFINED_PLAIN_FUNCTION && was_declared(build, unknown.name))
        builtin = NULL;
    const bool undefined =
        unknown.problem == UNDEFINED_PLAIN_FUNCTION || unknown.problem == UNDEFINED_FUNCTION;
    if (!builtin && undefined && build->form == FORM_SOURCE) {
        hint_undefined(review->evidence, unknown.name);
    } else if (builtin && is_used_as(builtin->kind, &unknown, place) &&
               map_count(&review->builtins) < MOST_BUILTINS &&
               map_add(&review->builtins, unknown.name)) {
        review->hopeless |=
            lacks_default_scope(review->evidence->device->entry, unknown.name, place);
        if (!program_defines(review->evidence->program, unknown.name))
            review_builtin(review, map_put(&review->builtins, unknown.name)->key, builtin);
        if (builtin->kind == BUILTIN_TYPE && place && place->source)
            review_calls(review, place->source);
    }
    free(unknown.name);
}

void hint_names(const struct evidence *evidence)
{
    struct build *build = evidence->build;
    struct review review = {.evidence = evidence};
    for (size_t i = 0; i < build->diagnostics.count && build_has_room_for_hints(build); i++) {
        const struct diagnostic *error = &build->diagnostics.items[i];
        if (is_compilers_error(error))
            review_message(&review, error->message, &error->place);
    }
    /* What a compiler says outside its diagnostics may be an echo of the user's text. */
    if (!build->diagnostics.kept[SEVERITY_ERROR]) {
        for (size_t i = 0; i < build->other_lines.kept.count; i++)
            review_message(&review, build->other_lines.kept.items[i], NULL);
        review_message(&review, build->output.data, NULL);
    }
    if (review.wanted && !review.hopeless && build->form == FORM_SOURCE) {
        struct hint *hint = build_add_hint(
            build, CODE_NEWER_BUILTIN, "'%s' is from OpenCL C %u.%u; build with -cl-std=CL%u.%u",
            review.wanted, review.wanted_since / 100, review.wanted_since % 100,
            review.standard / 100, review.standard % 100);
        hint_set_need(hint, "-cl-std=CL%u.%u", review.standard / 100, review.standard % 100);
    }
    map_free(&review.builtins);
}
