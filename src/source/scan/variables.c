#include "source/scan/queries.h"

#include "source/scan/declarators.h"

/* The state of a search for sites. */
struct search {
    const char *text;
    struct sites sites;
    /* These concern the latest function. */
    const char *end;
    bool in_kernel;
    bool in_other_kernel;
    /* It has had a `goto` or a `switch`. */
    bool has_jump;
};

static struct site *add_site(struct search *search, enum site_kind kind, const char *at,
                             const struct token *name)
{
    size_t column = 1;
    for (const char *before = name->start;
         kind != SITE_DECLARATION && before > search->text && !strchr("\r\n", before[-1]); before--)
        column++;
    struct site *site = APPEND(search->sites.items, search->sites.count);
    *site = (struct site){kind, (size_t)(at - search->text), .line = name->line, .column = column,
                          .in_kernel = search->in_kernel};
    return site;
}

static char *type_of(const struct declaration *declaration)
{
    const struct token *last = declaration->keyword ? declaration->tag : declaration->type_word;
    if (!last)
        return NULL;
    struct text type = {0};
    if (declaration->keyword)
        text_format(&type, "%.*s ", (int)declaration->keyword->length, declaration->keyword->start);
    spell_source(&type, last->start, last->length);
    return text_take(&type);
}

/* Projects that share code with CUDA have a macro for the qualifier. */
static bool mentions_local(const struct token *at, const struct token *end)
{
    bool found = false;
    for (; at < end; at++) {
        AUTO_FREE char *word = token_spelling(at);
        found |= contains_nocase(word, "local") || contains_nocase(word, "shared");
    }
    return found;
}

static bool is_used_after_label(const struct token *at, const char *name)
{
    bool after_label = false;
    for (size_t depth = 1; depth && at->kind != TOKEN_END; at++) {
        depth += at->mark == '{';
        depth -= at->mark == '}';
        if (token_among(at, "case default"))
            after_label |= depth == 1;
        else if (at->kind == TOKEN_WORD && at[1].mark == ':')
            after_label |= is_mark_among(at - 1, ";{}");
        if (after_label && token_is(at, name))
            return true;
    }
    return false;
}

static void add_declaration(struct search *search, const struct token *start)
{
    struct declaration declaration;
    if (!declaration_read(start, &declaration))
        return;
    const size_t count = declaration.is_typedef || declaration.is_lasting ? 0 : declaration.count;
    bool has_data = false;
    bool has_pointers = false;
    for (size_t i = 0; i < count; i++) {
        const struct declarator *declarator = &declaration.declarators[i];
        has_data |= !declarator->is_pointer;
        has_pointers |= declarator->is_pointer && declarator->dimensions;
        if (declarator->is_pointer || declarator->has_initialiser)
            continue;
        struct site *site = add_site(search, SITE_UNSET, declarator->end->start, declarator->name);
        site->name = token_spelling(declarator->name);
        site->type = type_of(&declaration);
        site->is_local = mentions_local(start, declaration.declarators[0].name);
        site->is_jumped_over = search->has_jump && !search->in_other_kernel &&
                               is_used_after_label(declaration.end, site->name);
    }
    if (has_data || has_pointers)
        add_site(search, SITE_DECLARATION, start->start, start)->type =
            has_pointers ? NULL : type_of(&declaration);
    free(declaration.declarators);
}

static void enter_function(struct search *search, const struct defined_function *function,
                           const char *kernel)
{
    const struct token name = function_mention(function, kernel);
    search->end = function->end;
    search->in_kernel = name.kind != TOKEN_END;
    search->in_other_kernel = !search->in_kernel && function->is_kernel;
    search->has_jump = false;
    if (search->in_kernel)
        add_site(search, SITE_KERNEL, function->body.at, &name);
}

/* Whether a brace inside a function opens the members of a type. */
static bool opens_members(const struct token *brace)
{
    const struct token *at = brace - 1;
    while (at->kind == TOKEN_WORD && !is_record_keyword(at))
        at--;
    return at->kind == TOKEN_WORD;
}

/* Takes a token inside a function. Returns the next one that is no part of a type's definition. */
static const struct token *take_token(struct search *search, const struct token *at)
{
    if (is_mark_among(at - 1, ";{}") || (at[-1].mark == '(' && token_is(at - 2, "for")))
        add_declaration(search, at);
    if (is_record_keyword(at) && at[1].kind == TOKEN_WORD && at[2].mark == '(') {
        const struct token *next = skip_brackets(at + 2);
        next += next->kind == TOKEN_WORD;
        return next->mark == '{' ? skip_brackets(next) : next;
    }
    search->has_jump |= token_among(at, "goto switch");
    return at->mark == '{' && opens_members(at) ? skip_brackets(at) : at + 1;
}

static int compare_sites(const void *a, const void *b)
{
    const struct site *first = a;
    const struct site *second = b;
    if (first->offset != second->offset)
        return first->offset > second->offset ? 1 : -1;
    return (int)second->kind - (int)first->kind;
}

struct sites find_sites(const char *text, const char *kernel)
{
    const struct defined_functions functions = outline_functions(text);
    AUTO_FREE struct token *tokens = code_tokens(text);
    struct code_walk code = {.lexer = lexer_open(text)};
    struct search search = {.text = text, .end = text};
    size_t entered = 0;
    for (const struct token *at = tokens, *next = tokens; at->kind != TOKEN_END; at++) {
        code_walk_next(&code);
        const struct defined_function *function = function_entered(&functions, &entered, &code);
        if (function)
            enter_function(&search, function, kernel);
        else if (at >= next && code.nesting.braces && at->start < search.end)
            next = take_token(&search, at);
    }
    free(functions.items);
    if (search.sites.count)
        qsort(search.sites.items, search.sites.count, sizeof *search.sites.items, compare_sites);
    return search.sites;
}

void sites_free(struct sites *sites)
{
    for (size_t i = 0; i < sites->count; i++) {
        free(sites->items[i].name);
        free(sites->items[i].type);
    }
    free(sites->items);
}
