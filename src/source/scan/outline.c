#include "source/scan/outline.h"

/* The state of the reading of one text into its outline. */
struct reader {
    struct outline *outline;
    struct lexer lexer;
    size_t branch;
    /* The pieces from here on belong to the statement in hand. */
    size_t statement;
    /* How many pieces the array has been sized for. */
    size_t room;
};

static size_t add_piece(struct reader *reader, const struct token *token, enum piece_kind kind)
{
    struct outline *outline = reader->outline;
    if (outline->piece_count == reader->room)
        (void)APPEND(outline->pieces, reader->room);
    outline->pieces[outline->piece_count] = (struct piece){*token, kind, reader->branch};
    if (kind != PIECE_CODE || is_mark_among(token, ";{}"))
        reader->statement = outline->piece_count + 1;
    return outline->piece_count++;
}

enum piece_kind branch_directive_kind(const struct token *name)
{
    if (token_among(name, "if ifdef ifndef"))
        return PIECE_IF;
    if (token_among(name, "else elif elifdef elifndef"))
        return PIECE_ELSE;
    return token_is(name, "endif") ? PIECE_ENDIF : PIECE_CODE;
}

static char *read_test(struct lexer *lexer, const struct token *directive)
{
    struct text test = {0};
    struct token token = lexer_next(lexer);
    if (token_among(directive, "if elif")) {
        for (; !token_ends_line(&token); token = lexer_next(lexer))
            spell_token(&test, &token);
    } else {
        text_put(&test, token_among(directive, "ifndef elifndef") ? "!defined(" : "defined(");
        spell_source(&test, token.start, token_ends_line(&token) ? 0 : token.length);
        text_char(&test, ')');
    }
    return text_take(&test);
}

static void open_branch(struct reader *reader, const struct token *directive, bool is_first)
{
    struct outline *outline = reader->outline;
    const size_t from = reader->branch;
    const struct branch branch = {
        .parent = is_first ? from : outline->branches[from].parent,
        .previous = is_first ? 0 : from,
        .test = token_is(directive, "else") ? NULL : read_test(&reader->lexer, directive),
        .opening = outline->piece_count,
    };
    reader->branch = outline->branch_count;
    *APPEND(outline->branches, outline->branch_count) = branch;
    if (!is_first)
        outline->branches[from].next = reader->branch;
    add_piece(reader, directive, is_first ? PIECE_IF : PIECE_ELSE);
}

static void close_branch(struct reader *reader, const struct token *directive)
{
    struct branch *branches = reader->outline->branches;
    const size_t closing = add_piece(reader, directive, PIECE_ENDIF);
    for (size_t i = reader->branch; i; i = branches[i].previous)
        branches[i].closing = closing;
    reader->branch = branches[reader->branch].parent;
}

static void read_definition(struct reader *reader, bool is_removal)
{
    struct outline *outline = reader->outline;
    struct token token = lexer_next(&reader->lexer);
    if (token.kind != TOKEN_WORD)
        return;
    struct definition *definition = APPEND(outline->definitions, outline->definition_count);
    *definition =
        (struct definition){token_spelling(&token), token.line, is_removal, reader->lexer};
    while (token = lexer_next(&reader->lexer), !token_ends_line(&token))
        definition->has_head_word |= is_kernel_keyword(&token) || token_is(&token, "void");
}

static void read_directive(struct reader *reader)
{
    const struct lexer before = reader->lexer;
    const struct token name = lexer_next(&reader->lexer);
    const enum piece_kind kind = branch_directive_kind(&name);
    if (kind == PIECE_IF || (kind == PIECE_ELSE && reader->branch)) {
        open_branch(reader, &name, kind == PIECE_IF);
    } else if (kind == PIECE_ENDIF && reader->branch) {
        close_branch(reader, &name);
    } else if (token_among(&name, "define undef")) {
        read_definition(reader, token_is(&name, "undef"));
    } else {
        reader->lexer = before;
        skip_directive(&reader->lexer);
    }
    skip_line(&reader->lexer);
}

/* Whether the statement in hand may declare a function, which a call or an assignment does not. */
static bool may_be_prototype(const struct reader *reader)
{
    const size_t count = reader->outline->piece_count - reader->statement;
    const struct piece *pieces = count < 2 ? NULL : &reader->outline->pieces[reader->statement];
    if (!pieces || pieces[count - 1].token.mark != ')' || pieces[0].token.kind != TOKEN_WORD)
        return false;
    bool declares = pieces[1].token.kind == TOKEN_WORD && !token_is(&pieces[0].token, "return");
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].token.mark == '=')
            return false;
        declares = declares || token_is(&pieces[i].token, "void");
    }
    return declares;
}

static void read_code(struct reader *reader, const struct token *token)
{
    struct outline *outline = reader->outline;
    if (token->mark == '}' || (token->mark == ';' && !may_be_prototype(reader))) {
        outline->piece_count = reader->statement;
        if (outline->piece_count && outline->pieces[outline->piece_count - 1].token.mark == ';')
            return;
    }
    add_piece(reader, token, PIECE_CODE);
}

/* "#ifndef N" with "#define N 4" gives a default, and guards nothing. */
static bool defines_flag(const struct definition *definition)
{
    struct lexer lexer = definition->rest;
    struct token token = lexer_next(&lexer);
    if (token_is(&token, "1"))
        token = lexer_next(&lexer);
    return !definition->is_removal && token_ends_line(&token);
}

static void mark_include_guard(struct outline *outline)
{
    struct branch *first = outline->branch_count > 1 ? &outline->branches[1] : NULL;
    if (!first || first->opening || first->next || first->closing + 2 != outline->piece_count)
        return;
    bool negated = false;
    AUTO_FREE char *macro = tested_macro(first->test, &negated);
    for (size_t i = 0; macro && negated && i < outline->definition_count; i++) {
        const struct definition *definition = &outline->definitions[i];
        first->is_include_guard |= equal(definition->name, macro) && defines_flag(definition) &&
                                   outline_branch_at(outline, definition->line) == 1;
    }
}

struct outline *outline_new(const char *text)
{
    struct outline *outline = xcalloc(1, sizeof *outline);
    struct reader reader = {.outline = outline, .lexer = lexer_open(text)};
    outline->text = text;
    (void)APPEND(outline->branches, outline->branch_count);
    struct token token = lexer_next(&reader.lexer);
    for (; token.kind != TOKEN_END; token = lexer_next(&reader.lexer)) {
        if (starts_directive(&token))
            read_directive(&reader);
        else if (token.kind != TOKEN_NEWLINE)
            read_code(&reader, &token);
    }
    while (reader.branch)
        close_branch(&reader, &token);
    add_piece(&reader, &token, PIECE_CODE);
    mark_include_guard(outline);
    return outline;
}

size_t outline_branch_at(const struct outline *outline, size_t line)
{
    size_t earlier = 0;
    for (size_t high = outline->piece_count; earlier < high;) {
        const size_t middle = earlier + (high - earlier) / 2;
        if (outline->pieces[middle].token.line < line)
            earlier = middle + 1;
        else
            high = middle;
    }
    if (!earlier)
        return 0;
    const struct piece *last = &outline->pieces[earlier - 1];
    return last->kind == PIECE_ENDIF ? outline->branches[last->branch].parent : last->branch;
}

void outline_drop_pieces(struct outline *outline)
{
    free(outline->pieces);
    outline->pieces = NULL;
    outline->piece_count = 0;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    for (size_t i = 0; i < outline->branch_count; i++)
        free(outline->branches[i].test);
    for (size_t i = 0; i < outline->definition_count; i++)
        free(outline->definitions[i].name);
    free(outline->branches);
    free(outline->definitions);
    free(outline->pieces);
    free(outline);
}
