#include "source/scan/macros.h"

#include "base/map.h"

enum { DEEPEST_MACRO = 200, MOST_DEFINITIONS_TRIED = 64 };

/* One definition of a macro, and the text that it stands in. */
struct macro {
    const struct definition *definition;
    const struct outline *outline;
    size_t rank;
    /* The first definition of each name keeps the traits of all. */
    bool judged;
    unsigned traits;
};

/* What has been seen so far of one definition. */
struct body {
    unsigned traits;
    size_t depth;
    bool has_name;
    bool has_brace;
    char last_mark;
};

void macros_add(struct macros *macros, const struct outline *outline, size_t rank)
{
    for (size_t i = 0; i < outline->definition_count; i++)
        *APPEND(macros->items, macros->count) =
            (struct macro){&outline->definitions[i], outline, rank};
}

/* Of one name, those that a compiler may read first come first, and removals last. */
static int compare_macros(const void *a, const void *b)
{
    const struct macro *first = a;
    const struct macro *second = b;
    const int order = strcmp(first->definition->name, second->definition->name);
    if (order)
        return order;
    if (first->definition->is_removal != second->definition->is_removal)
        return first->definition->is_removal ? 1 : -1;
    if (first->rank != second->rank)
        return first->rank > second->rank ? 1 : -1;
    return (first->definition->line > second->definition->line) -
           (first->definition->line < second->definition->line);
}

void macros_sort(struct macros *macros)
{
    if (macros->count)
        qsort(macros->items, macros->count, sizeof *macros->items, compare_macros);
}

static bool is_named(const struct macros *macros, size_t index, const char *name)
{
    return index < macros->count && equal(macros->items[index].definition->name, name);
}

/* The index of the first definition of that name, or the count. */
static size_t find(const struct macros *macros, const char *name)
{
    size_t low = 0;
    for (size_t high = macros->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(macros->items[middle].definition->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return is_named(macros, low, name) ? low : macros->count;
}

static const char *spelled(struct macros *macros, const struct token *token)
{
    text_truncate(&macros->spelling, 0);
    spell_source(&macros->spelling, token->start, token->length);
    return text_view(&macros->spelling);
}

static size_t find_token(struct macros *macros, const struct token *token)
{
    return macros->count && token->kind == TOKEN_WORD ? find(macros, spelled(macros, token))
                                                      : macros->count;
}

static unsigned traits_at(struct macros *macros, size_t first, unsigned depth);

/* Returns the first token of the body. */
static struct token read_parameters(struct lexer *lexer, struct map *names, struct body *body)
{
    struct token token = lexer_next(lexer);
    if (token.mark != '(' || token.spaced)
        return token;
    for (; token.mark != ')' && !token_ends_line(&token); token = lexer_next(lexer)) {
        AUTO_FREE char *name = token_spelling(&token);
        map_add(names, name);
        if (token.mark == '.')
            body->traits |= MACRO_HIDES_COMMAS;
    }
    return token.mark == ')' ? lexer_next(lexer) : token;
}

static void take_mark(struct body *body, char mark)
{
    /* What is pasted together may be the name of any macro. */
    if (mark == '#' || (!body->depth && (mark == ',' || mark == ')')))
        body->traits |= MACRO_HIDES_COMMAS;
    body->depth += mark == '(';
    body->depth -= mark == ')' && body->depth;
    body->has_brace |= mark == '{';
}

static void take_word(struct body *body, const struct token *word, unsigned traits)
{
    body->traits |= traits & (MACRO_GENERATES | MACRO_HIDES_COMMAS);
    if (body->depth)
        return;
    const bool may_name = traits ? traits & MACRO_MAY_NAME : !is_attribute_keyword(word);
    if (may_name)
        body->traits |= MACRO_MAY_NAME;
    if (traits ? !(traits & MACRO_MAY_LACK_TYPE) : may_name && !is_type_qualifier(word))
        body->traits &= ~(unsigned)MACRO_MAY_LACK_TYPE;
    if (traits & MACRO_HAS_INTEGER_WORD || is_integer_word(word))
        body->traits |= MACRO_HAS_INTEGER_WORD;
    if (is_kernel_keyword(word) || traits & MACRO_QUALIFIES)
        body->traits |= MACRO_QUALIFIES | (traits & MACRO_HAS_VOID);
    else if (token_is(word, "void") || traits & MACRO_HAS_VOID)
        body->traits |= MACRO_HAS_VOID;
    else if (body->traits & MACRO_HAS_VOID && may_name)
        body->has_name = true;
}

static void take_parameter(struct body *body)
{
    if (body->depth)
        return;
    body->has_name |= (body->traits & MACRO_HAS_VOID) != 0;
    body->traits |= MACRO_MAY_NAME;
}

static unsigned traits_of_body(struct macros *macros, struct lexer lexer, unsigned depth)
{
    struct body body = {.traits = MACRO_DEFINED | MACRO_MAY_LACK_TYPE};
    AUTO(map_free) struct map parameters = {0};
    for (struct token token = read_parameters(&lexer, &parameters, &body); !token_ends_line(&token);
         token = lexer_next(&lexer)) {
        if (token.kind != TOKEN_WORD)
            take_mark(&body, token.mark);
        else if (map_has(&parameters, spelled(macros, &token)))
            take_parameter(&body);
        else
            take_word(&body, &token, traits_at(macros, find_token(macros, &token), depth + 1));
        body.last_mark = token.mark;
    }
    if (!body.has_name)
        return body.traits;
    const bool is_prototype = body.last_mark == ';' && !body.has_brace;
    if (body.traits & MACRO_QUALIFIES && !is_prototype)
        body.traits |= MACRO_GENERATES;
    return body.traits & ~(unsigned)(MACRO_QUALIFIES | MACRO_HAS_VOID);
}

static unsigned traits_at(struct macros *macros, size_t first, unsigned depth)
{
    if (first == macros->count)
        return 0;
    struct macro *macro = &macros->items[first];
    if (macro->judged)
        return macro->traits;
    if (depth == DEEPEST_MACRO)
        return MACRO_DEFINED | MACRO_HIDES_COMMAS | MACRO_MAY_NAME;
    macro->judged = true;
    for (size_t i = first; is_named(macros, i, macro->definition->name); i++)
        if (!macros->items[i].definition->is_removal)
            macro->traits |= traits_of_body(macros, macros->items[i].definition->rest, depth);
    return macro->traits;
}

unsigned macro_traits(struct macros *macros, const struct token *token)
{
    return traits_at(macros, find_token(macros, token), 0);
}

bool macro_precedes(struct macros *macros, const struct token *token, const struct outline *outline,
                    size_t rank)
{
    const size_t first = find_token(macros, token);
    const char *name = text_view(&macros->spelling);
    for (size_t i = first; i < first + MOST_DEFINITIONS_TRIED && is_named(macros, i, name); i++) {
        const struct macro *macro = &macros->items[i];
        const bool earlier = macro->outline == outline ? macro->definition->line < token->line
                                                       : !rank || macro->rank < rank;
        if (earlier && !macro->definition->is_removal)
            return true;
    }
    return false;
}

bool macros_may_generate(struct macros *macros)
{
    for (size_t i = 0; i < macros->count; i++) {
        const struct definition *definition = macros->items[i].definition;
        const unsigned traits =
            definition->has_head_word ? traits_at(macros, find(macros, definition->name), 0) : 0;
        /* Once a macro stands for void, a macro with neither `kernel` nor `void` can complete a
         * head. */
        if (traits & (MACRO_GENERATES | MACRO_HAS_VOID))
            return true;
    }
    return false;
}

bool macro_is_removed(const struct macros *macros, const char *name)
{
    for (size_t i = find(macros, name); is_named(macros, i, name); i++)
        if (macros->items[i].definition->is_removal)
            return true;
    return false;
}

void macros_free(struct macros *macros)
{
    free(macros->items);
    text_free(&macros->spelling);
}
