#include "source/scan/queries.h"

#include "source/scan/declarators.h"

struct walk {
    const char *text;
    const char *kernel;
    struct code code;
    struct sites sites;
    size_t depth;
    bool in_kernel;
    bool in_other_kernel;
    /* The function has had a `goto` or a `switch`. */
    bool has_jump;
    /* The depth at each open #if, to which its #else goes back. */
    size_t *depths;
    size_t open_branches;
    size_t next_directive;
};

static struct site *add_site(struct walk *walk, enum site_kind kind, const char *at,
                             const struct token *name)
{
    size_t column = 1;
    for (const char *before = name->start;
         kind != SITE_DECLARATION && before > walk->text && !strchr("\r\n", before[-1]); before--)
        column++;
    struct site *site = APPEND(walk->sites.items, walk->sites.count);
    *site = (struct site){kind, (size_t)(at - walk->text), .line = name->line, .column = column,
                          .in_kernel = walk->in_kernel};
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
        char *word = token_spelling(at);
        found |= contains_nocase(word, "local") || contains_nocase(word, "shared");
        free(word);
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
        else if (at->kind == TOKEN_WORD && at[1].mark == ':' && at[-1].mark)
            after_label |= strchr(";{}", at[-1].mark) != NULL;
        if (after_label && token_is(at, name))
            return true;
    }
    return false;
}

static void add_declaration(struct walk *walk, const struct token *start)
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
        struct site *site = add_site(walk, SITE_UNSET, declarator->end->start, declarator->name);
        site->name = token_spelling(declarator->name);
        site->type = type_of(&declaration);
        site->is_local = mentions_local(start, declaration.declarators[0].name);
        site->is_jumped_over = walk->has_jump && !walk->in_other_kernel &&
                               is_used_after_label(declaration.end, site->name);
    }
    if (has_data || has_pointers)
        add_site(walk, SITE_DECLARATION, start->start, start)->type =
            has_pointers ? NULL : type_of(&declaration);
    free(declaration.declarators);
}

static void pass_directives(struct walk *walk, size_t position)
{
    for (; walk->next_directive < walk->code.directive_count; walk->next_directive++) {
        const struct code_directive *directive = &walk->code.directives[walk->next_directive];
        if (directive->position > position)
            return;
        if (token_among(&directive->name, "if ifdef ifndef"))
            walk->depths[walk->open_branches++] = walk->depth;
        else if (walk->open_branches && token_is(&directive->name, "endif"))
            walk->open_branches--;
        else if (walk->open_branches && token_among(&directive->name, "else elif elifdef elifndef"))
            walk->depth = walk->depths[walk->open_branches - 1];
    }
}

/* The kernel's name in the head before this brace, as in `name(` or `MACRO(name`; or NULL. */
static const struct token *kernel_before(const struct walk *walk, const struct token *brace)
{
    for (const struct token *at = brace - 1;
         at > walk->code.tokens && at->mark != ';' && at->mark != '}'; at--)
        if (token_is(at, walk->kernel) && (at[1].mark == '(' || at[-1].mark == '('))
            return at;
    return NULL;
}

static bool opens_kernel(const struct walk *walk, const struct token *brace)
{
    const struct token *at = brace - 1;
    while (at > walk->code.tokens && at->mark != ';' && at->mark != '}' && !is_kernel_keyword(at))
        at--;
    return is_kernel_keyword(at);
}

/* Whether the brace opens statements, and not members or the initialiser of a constant. */
static bool opens_code(const struct walk *walk, const struct token *brace)
{
    const struct token *at = brace;
    if (!walk->depth)
        return at > walk->code.tokens && at[-1].mark == ')';
    while (at[-1].kind == TOKEN_WORD && !token_among(at - 1, "struct union enum"))
        at--;
    return at[-1].kind != TOKEN_WORD;
}

static const struct token *pass_token(struct walk *walk, const struct token *at)
{
    if (token_among(at, "struct union enum") && at[1].kind == TOKEN_WORD && at[2].mark == '(') {
        const struct token *next = skip_brackets(at + 2);
        next += next->kind == TOKEN_WORD;
        return next->mark == '{' ? skip_brackets(next) : next;
    }
    if (at->mark == '{' && !opens_code(walk, at))
        return skip_brackets(at);
    walk->has_jump = walk->depth && (walk->has_jump || token_among(at, "goto switch"));
    if (at->mark == '{' && !walk->depth++) {
        const struct token *name = kernel_before(walk, at);
        walk->in_kernel = name != NULL;
        walk->in_other_kernel = !name && opens_kernel(walk, at);
        if (name)
            add_site(walk, SITE_KERNEL, at->start + at->length, name);
    }
    walk->depth -= at->mark == '}' && walk->depth;
    return at + 1;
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
    struct walk walk = {text, kernel, code_read(text)};
    walk.depths = xcalloc(walk.code.directive_count, sizeof *walk.depths);
    for (const struct token *at = walk.code.tokens; at->kind != TOKEN_END;
         at = pass_token(&walk, at)) {
        pass_directives(&walk, (size_t)(at - walk.code.tokens));
        if (walk.depth && ((at[-1].mark && strchr(";{}", at[-1].mark)) ||
                           (at[-1].mark == '(' && token_is(at - 2, "for"))))
            add_declaration(&walk, at);
    }
    if (walk.sites.count)
        qsort(walk.sites.items, walk.sites.count, sizeof *walk.sites.items, compare_sites);
    free(walk.depths);
    code_free(&walk.code);
    return walk.sites;
}

void sites_free(struct sites *sites)
{
    for (size_t i = 0; i < sites->count; i++) {
        free(sites->items[i].name);
        free(sites->items[i].type);
    }
    free(sites->items);
}
