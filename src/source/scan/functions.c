#include "source/scan/outline.h"

static void pass_directive(struct code_walk *walk)
{
    struct lexer ahead = walk->lexer;
    const struct token name = lexer_next(&ahead);
    const struct nesting *before =
        &walk->nesting_at[(walk->open_branches - 1) % REMEMBERED_BRANCHES];
    const enum piece_kind kind = branch_directive_kind(&name);
    if (kind == PIECE_IF) {
        walk->nesting_at[walk->open_branches++ % REMEMBERED_BRANCHES] = walk->nesting;
        walk->is_unsure |= walk->open_branches > REMEMBERED_BRANCHES;
    } else if (kind == PIECE_CODE) {
        walk->is_unsure |= token_among(&name, "include include_next import");
    } else {
        walk->is_unsure |= !walk->open_branches || before->braces != walk->nesting.braces;
        if (walk->open_branches && kind == PIECE_ELSE)
            walk->nesting = *before;
        walk->open_branches -= walk->open_branches && kind == PIECE_ENDIF;
    }
    skip_directive(&walk->lexer);
}

struct token code_walk_next(struct code_walk *walk)
{
    struct token token;
    while (token = lexer_next_on_any_line(&walk->lexer), starts_directive(&token))
        pass_directive(walk);
    struct nesting *nesting = &walk->nesting;
    nesting->braces += token.mark == '{';
    nesting->braces -= token.mark == '}' && nesting->braces;
    nesting->parentheses += is_mark_among(&token, "([");
    nesting->parentheses -= is_mark_among(&token, ")]") && nesting->parentheses;
    return token;
}

/* The state of a search for functions. */
struct finder {
    struct code_walk walk;
    struct defined_functions functions;
    /* What the declaration in hand will be if a body follows. It is zeros between two. */
    struct defined_function head;
    bool has_record_keyword;
    /* The latest outermost brace opened a function. */
    bool in_function;
    /* The two tokens before the one in hand, the nearer first. */
    struct token before[2];
};

static void end_declaration(struct finder *finder)
{
    finder->head = (struct defined_function){0};
    finder->has_record_keyword = false;
    if (!finder->walk.nesting.braces)
        finder->walk.nesting.parentheses = 0;
}

static void end_block(struct finder *finder, const char *end)
{
    if (finder->in_function)
        finder->functions.items[finder->functions.count - 1].end = end;
    finder->walk.nesting.braces = 0;
    end_declaration(finder);
}

/* Takes a token that is outside all braces and parentheses, or that opens the first of them. */
static void take_outer_token(struct finder *finder, const struct token *token)
{
    struct defined_function *head = &finder->head;
    const struct token *word = &finder->before[0];
    if (token->mark == '(' && word->kind == TOKEN_WORD && !is_attribute_keyword(word) &&
        !is_record_keyword(&finder->before[1]))
        head->name = *word;
    /* Any name so far was that of a macro, since this is a type or a variable. */
    if (is_record_keyword(token) || token->mark == '=')
        head->name = (struct token){0};
    finder->has_record_keyword |= is_record_keyword(token);
}

static void open_block(struct finder *finder)
{
    struct defined_function *head = &finder->head;
    /* A macro may stand for a kernel's name and parameters. */
    if (head->is_kernel && !head->name.start)
        head->name = finder->before[0];
    head->body = finder->walk.lexer;
    const bool follows_tag = finder->has_record_keyword && finder->before[0].kind == TOKEN_WORD;
    finder->in_function = head->name.start && !follows_tag;
    if (finder->in_function)
        *APPEND(finder->functions.items, finder->functions.count) = *head;
}

static void take_token(struct finder *finder, const struct token *token)
{
    const struct nesting *nesting = &finder->walk.nesting;
    const struct token *last = &finder->before[0];
    /* Kernels do not nest, so a brace that was left open costs only its own function. */
    if (nesting->braces && token->kind == TOKEN_WORD && is_kernel_keyword(last)) {
        end_block(finder, last->start);
        finder->head = (struct defined_function){.first = *last, .is_kernel = true};
    }
    if (!finder->head.first.start)
        finder->head.first = *token;
    finder->head.is_kernel |= is_kernel_keyword(token);
    if (token->mark == '{' && nesting->braces == 1)
        open_block(finder);
    else if (token->mark == '}' && !nesting->braces)
        end_block(finder, token->start + token->length);
    else if (is_mark_among(token, ";}"))
        end_declaration(finder);
    else if (!nesting->braces && nesting->parentheses == (token->mark == '('))
        take_outer_token(finder, token);
}

struct defined_functions outline_functions(const char *text)
{
    struct finder finder = {.walk.lexer = lexer_open(text)};
    struct token token;
    while (token = code_walk_next(&finder.walk), token.kind != TOKEN_END) {
        take_token(&finder, &token);
        finder.before[1] = finder.before[0];
        finder.before[0] = token;
    }
    /* Heads in the branches of one #if share the last one's end. A last one may have none. */
    const char *end = token.start;
    for (size_t i = finder.functions.count; i--;) {
        struct defined_function *function = &finder.functions.items[i];
        end = function->end = function->end ? function->end : end;
    }
    return finder.functions;
}

const struct defined_function *function_entered(const struct defined_functions *functions,
                                                size_t *entered, const struct code_walk *walk)
{
    const bool enters =
        *entered < functions->count && functions->items[*entered].body.at == walk->lexer.at;
    return enters ? &functions->items[(*entered)++] : NULL;
}

struct token function_mention(const struct defined_function *function, const char *name)
{
    struct code_walk walk = {.lexer = {function->first.start, function->first.line, true}};
    struct token before = {0};
    struct token mention = {0};
    while (*walk.lexer.at && walk.lexer.at < function->body.at) {
        const struct token token = code_walk_next(&walk);
        if (token_is(&before, name) && token.mark == '(')
            mention = before;
        else if (token_is(&token, name) && (before.mark == '(' || token_is(&before, "void")))
            mention = token;
        before = token;
    }
    return mention;
}
