#include "source/scan/heads.h"

enum { DEEPEST_MACRO = 200, MOST_DEFINITIONS_TRIED = 64 };

/* One definition of a macro, and the text that it stands in. */
struct macro {
    const struct definition *definition;
    const struct outline *outline;
    size_t rank;
    /* The index of the next definition of that name, or 0. */
    size_t next;
    /* The first definition of each name keeps these for all. */
    size_t last;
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
    EACH (definition, outline->definitions, outline->definition_count) {
        if (definition->is_removal) {
            map_add(&macros->removed, definition->name);
            continue;
        }
        const size_t index = macros->count;
        *APPEND(macros->items, macros->count) =
            (struct macro){definition, outline, rank, .last = index};
        struct map_entry *first = map_put(&macros->by_name, definition->name);
        if (first->number) {
            struct macro *head = &macros->items[first->number - 1];
            head->last = macros->items[head->last].next = index;
        } else {
            first->number = macros->count;
        }
    }
}

static struct macro *next_definition(const struct macros *macros, const struct macro *macro)
{
    return macro->next ? &macros->items[macro->next] : NULL;
}

/* The first definition of that name, or NULL. */
static struct macro *find(const struct macros *macros, const char *name)
{
    const uint64_t number = map_number(&macros->by_name, name, 0);
    return number ? &macros->items[number - 1] : NULL;
}

static const char *spelled(struct macros *macros, const struct token *token)
{
    text_truncate(&macros->spelling, 0);
    spell_source(&macros->spelling, token->start, token->length);
    return text_view(&macros->spelling);
}

static struct macro *find_token(struct macros *macros, const struct token *token)
{
    return token->kind == TOKEN_WORD ? find(macros, spelled(macros, token)) : NULL;
}

static unsigned traits_at(struct macros *macros, struct macro *first, unsigned depth);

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

static unsigned traits_at(struct macros *macros, struct macro *first, unsigned depth)
{
    if (!first || first->judged)
        return first ? first->traits : 0;
    if (depth == DEEPEST_MACRO)
        return MACRO_DEFINED | MACRO_HIDES_COMMAS | MACRO_MAY_NAME;
    first->judged = true;
    for (const struct macro *macro = first; macro; macro = next_definition(macros, macro))
        first->traits |= traits_of_body(macros, macro->definition->rest, depth);
    return first->traits;
}

unsigned macro_traits(struct macros *macros, const struct token *token)
{
    return traits_at(macros, find_token(macros, token), 0);
}

bool macro_precedes(struct macros *macros, const struct token *token, const struct outline *outline,
                    size_t rank)
{
    const struct macro *macro = find_token(macros, token);
    for (size_t i = 0; macro && i < MOST_DEFINITIONS_TRIED;
         i++, macro = next_definition(macros, macro))
        if (macro->outline == outline ? macro->definition->line < token->line
                                      : !rank || macro->rank < rank)
            return true;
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

void macros_free(struct macros *macros)
{
    free(macros->items);
    map_free(&macros->by_name);
    map_free(&macros->removed);
    text_free(&macros->spelling);
}
