#include "source/scan/heads.h"

/* The work spent on one qualifier. Each #if between it and the name doubles the ways to the name.
 */
enum { MOST_STEPS = 1024 };
/* How many tokens before the qualifier a signature shows. */
enum { LONGEST_LEAD = 128 };
/* How many words after a possible name are searched for a likelier one. */
enum { MOST_ATTRIBUTES = 8 };

/* The state of a search for kernels in one outline. */
struct finder {
    const struct outline *outline;
    const struct piece *pieces;
    struct macros *macros;
    size_t rank;
    struct kernel_matches matches;
    /* NULL if prototypes are not gathered. */
    struct map *prototypes;
    /* For each piece, whether it has been taken for a name already. */
    bool *named;

    /* The head in hand. */
    struct text signature;
    size_t steps;
    /* Its qualifier, if that is only presumed to be one. */
    const struct piece *presumed;
    bool is_guess;
};

/* The first token from here on, taking the first branch of each #if. */
static size_t code_from(const struct finder *finder, size_t at)
{
    for (; finder->pieces[at].kind != PIECE_CODE; at++)
        if (finder->pieces[at].kind == PIECE_ELSE)
            at = finder->outline->branches[finder->pieces[at].branch].closing;
    return at;
}

/*
 * The piece after the parentheses that open here, or after as much of them as there is. Going
 * across directives passes over other branches.
 */
static size_t after_group(const struct finder *finder, size_t at, bool across_directives)
{
    for (size_t depth = 0;; at++) {
        if (across_directives)
            at = code_from(finder, at);
        const struct piece *piece = &finder->pieces[at];
        const char mark = piece->token.mark;
        if (piece->kind != PIECE_CODE || piece->token.kind == TOKEN_END ||
            is_mark_among(&piece->token, ";{}") || starts_kernel(piece, finder->macros))
            return at;
        depth += mark == '(';
        if (mark == ')' && !--depth)
            return at + 1;
    }
}

static void spell_pieces(struct finder *finder, size_t from, size_t to)
{
    for (size_t at = code_from(finder, from); at < to; at = code_from(finder, at + 1))
        spell_token(&finder->signature, &finder->pieces[at].token);
}

static void start_signature(struct finder *finder, size_t from, size_t to)
{
    text_truncate(&finder->signature, 0);
    spell_pieces(finder, size_max(from, to - size_min(to, LONGEST_LEAD)), to);
}

static struct kernel_match *add_match(struct finder *finder, enum kernel_match_kind kind,
                                      const struct token *name, size_t branch)
{
    struct kernel_match *match = APPEND(finder->matches.items, finder->matches.count);
    *match = (struct kernel_match){.kind = kind,
                                   .name = token_spelling(name),
                                   .line = name->line,
                                   .offset = (size_t)(name->start - finder->outline->text),
                                   .branch = branch,
                                   .signature = xstrdup(text_view(&finder->signature))};
    return match;
}

static void add_prototype(const struct finder *finder, size_t at)
{
    AUTO_FREE char *name = token_spelling(&finder->pieces[at].token);
    struct map_entry *prototype = map_put(finder->prototypes, name);
    if (!prototype->pointer) {
        prototype->pointer = (void *)finder->outline;
        prototype->number = at;
    }
}

static void take_declarator(struct finder *finder, size_t name, size_t opening, bool is_call)
{
    const struct piece *piece = &finder->pieces[name];
    if (finder->named[name])
        return;
    finder->named[name] = true;
    const size_t offset = finder->signature.length;
    const struct parameter_list list =
        read_parameter_list(finder->outline, finder->macros, opening, &finder->signature);
    if (!list.has_body) {
        if (finder->prototypes && !finder->presumed && !is_call)
            add_prototype(finder, name);
    } else if (finder->presumed) {
        add_match(finder, MATCH_UNDEFINED, &finder->presumed->token, piece->branch);
    } else if (is_call ||
               macro_precedes(finder->macros, &piece->token, finder->outline, finder->rank)) {
        add_match(finder, MATCH_NAMER, &piece->token, piece->branch);
    } else {
        struct kernel_match *kernel = add_match(finder, MATCH_KERNEL, &piece->token, piece->branch);
        kernel->is_guess = finder->is_guess;
        kernel->parameters = list;
        kernel->parameters_offset = offset;
    }
}

static bool is_in_capitals(const struct token *token)
{
    for (size_t i = 0; i < token->length; i++)
        if (token->start[i] >= 'a' && token->start[i] <= 'z')
            return false;
    return true;
}

/* Whether the parentheses start as only a declaration does: with two words. */
static bool declares_parameter(const struct finder *finder, size_t opening)
{
    const size_t first = code_from(finder, opening + 1);
    return finder->pieces[first].token.kind == TOKEN_WORD &&
           finder->pieces[code_from(finder, first + 1)].token.kind == TOKEN_WORD;
}

static bool is_empty_list(const struct finder *finder, size_t opening)
{
    const struct token *first = &finder->pieces[code_from(finder, opening + 1)].token;
    return first->mark == ')' || token_is(first, "void");
}

static bool is_only_attributes(const struct finder *finder, const struct token *word)
{
    const unsigned traits = macro_traits(finder->macros, word);
    return traits && !(traits & MACRO_MAY_NAME);
}

/* Whether one of the next few words has what must be the head's parameters. */
static bool parameters_follow(const struct finder *finder, size_t at)
{
    for (size_t i = 0; i < MOST_ATTRIBUTES; i++) {
        const size_t word = code_from(finder, at);
        if (finder->pieces[word].token.kind != TOKEN_WORD ||
            starts_kernel(&finder->pieces[word], finder->macros))
            return false;
        at = code_from(finder, word + 1);
        if (finder->pieces[at].token.mark != '(')
            continue;
        if (!is_only_attributes(finder, &finder->pieces[word].token) &&
            (declares_parameter(finder, at) || is_empty_list(finder, at)))
            return true;
        at = after_group(finder, at, true);
    }
    return false;
}

/* Tells "void SIZE(8) name(...)" from "void name(...) SIZE(8)". */
static bool is_attribute_macro(struct finder *finder, size_t word, size_t opening, size_t after)
{
    const struct token *name = &finder->pieces[word].token;
    const struct token *next = &finder->pieces[code_from(finder, after)].token;
    if (next->kind != TOKEN_WORD)
        return false;
    if (token_is(next, "void") || is_digit(*finder->pieces[opening + 1].token.start))
        return true;
    if (is_only_attributes(finder, name))
        return true;
    const bool declares = declares_parameter(finder, opening);
    if (!is_empty_list(finder, opening) && declares != parameters_follow(finder, after))
        return !declares;
    if (is_attribute_keyword(next) || macro_traits(finder->macros, next))
        return false;
    if (macro_traits(finder->macros, name))
        return true;
    const size_t second = code_from(finder, code_from(finder, after) + 1);
    finder->is_guess |= finder->pieces[second].token.mark == '(' && !is_empty_list(finder, opening);
    return is_in_capitals(name) && !is_in_capitals(next);
}

/* Takes a word that parentheses follow. Returns where to go on, or 0 if it was the name. */
static size_t take_call(struct finder *finder, size_t word, size_t opening, bool has_type)
{
    const size_t after = after_group(finder, opening, true);
    if (!has_type || is_attribute_keyword(&finder->pieces[word].token) ||
        is_attribute_macro(finder, word, opening, after)) {
        spell_pieces(finder, opening, after);
        return after;
    }
    const size_t second = code_from(finder, after);
    const bool is_call = finder->pieces[second].token.mark == '(';
    if (is_call)
        spell_pieces(finder, opening, after);
    take_declarator(finder, word, is_call ? second : opening, is_call);
    return 0;
}

/* As in "void (name)(int a)". */
static bool take_enclosed_name(struct finder *finder, size_t opening)
{
    const struct piece *pieces = &finder->pieces[opening];
    if (pieces[0].token.mark != '(' || pieces[1].token.kind != TOKEN_WORD ||
        pieces[1].kind != PIECE_CODE || pieces[2].token.mark != ')' || pieces[3].token.mark != '(')
        return false;
    spell_pieces(finder, opening, opening + 3);
    take_declarator(finder, opening + 1, opening + 3, false);
    return true;
}

static void seek_name(struct finder *finder, size_t at, bool has_type);

static void seek_in_branches(struct finder *finder, size_t first, bool has_type)
{
    const struct branch *branches = finder->outline->branches;
    const size_t length = finder->signature.length;
    for (size_t i = first; i && finder->steps < MOST_STEPS; i = branches[i].next) {
        seek_name(finder, branches[i].opening + 1, has_type);
        text_truncate(&finder->signature, length);
        if (!branches[i].next && branches[i].test)
            seek_name(finder, branches[i].closing + 1, has_type);
    }
}

static bool is_qualifier(struct finder *finder, const struct token *token)
{
    return is_kernel_keyword(token) || macro_traits(finder->macros, token) & MACRO_QUALIFIES;
}

/* Reads on from a qualifier. */
static void seek_name(struct finder *finder, size_t at, bool has_type)
{
    while (at && finder->steps++ < MOST_STEPS) {
        const struct piece *piece = &finder->pieces[at];
        if (piece->kind == PIECE_IF) {
            seek_in_branches(finder, piece->branch, has_type);
            return;
        }
        if (piece->kind != PIECE_CODE) {
            at = finder->outline->branches[piece->branch].closing + 1;
            continue;
        }
        /* A second qualifier has its own turn. */
        if ((has_type && take_enclosed_name(finder, at)) || piece->token.kind != TOKEN_WORD ||
            is_qualifier(finder, &piece->token))
            return;
        spell_token(&finder->signature, &piece->token);
        const size_t next = code_from(finder, at + 1);
        if (finder->pieces[next].token.mark == '(' && !token_is(&piece->token, "void")) {
            at = take_call(finder, at, next, has_type);
        } else {
            has_type = true;
            at++;
        }
    }
}

bool may_start_head(const struct token *word, struct macros *macros)
{
    const unsigned traits = macro_traits(macros, word);
    return is_kernel_keyword(word) || traits & (MACRO_QUALIFIES | MACRO_GENERATES) ||
           is_named_like_qualifier(word, traits);
}

static void find_written_heads(struct finder *finder)
{
    /* Where the words that may stand before a qualifier began. */
    size_t start = 0;
    bool has_type = false;
    for (size_t at = 0; at < finder->outline->piece_count;) {
        const struct piece *piece = &finder->pieces[at++];
        const struct token *token = &piece->token;
        const bool is_word = piece->kind == PIECE_CODE && token->kind == TOKEN_WORD;
        const unsigned traits = is_word ? macro_traits(finder->macros, token) : 0;
        const bool is_keyword = is_word && is_kernel_keyword(token);
        const bool presumed = is_word && looks_like_qualifier(piece, traits);
        const bool takes_group = is_word && !is_keyword && (traits || is_attribute_keyword(token));
        if (takes_group && finder->pieces[at].token.mark == '(')
            at = after_group(finder, at, false);
        has_type |= traits & MACRO_HAS_VOID || (is_word && token_is(token, "void"));
        if (is_keyword || presumed || traits & MACRO_QUALIFIES) {
            start_signature(finder, start, at);
            finder->steps = 0;
            finder->is_guess = false;
            finder->presumed = presumed ? piece : NULL;
            seek_name(finder, at, has_type);
        } else if (!is_word || traits & MACRO_GENERATES ||
                   !(takes_group || token_among(token, "void static inline extern"))) {
            start = at;
            has_type = false;
        }
    }
}

/* Spells the macro's arguments, and moves past them. */
static void take_arguments(struct finder *finder, struct lexer *lexer)
{
    struct lexer ahead = *lexer;
    struct token token = lexer_next(&ahead);
    if (token.mark != '(')
        return;
    for (size_t depth = 0; token.kind != TOKEN_END && token.mark != '#';
         token = lexer_next(&ahead)) {
        *lexer = ahead;
        if (token.kind != TOKEN_NEWLINE)
            spell_token(&finder->signature, &token);
        depth += token.mark == '(';
        if (token.mark == ')' && !--depth)
            return;
    }
}

/* Reads the text itself, since the outline drops a macro's use that ends in a semicolon. */
static void find_generators(struct finder *finder)
{
    struct code_walk walk = {.lexer = lexer_open(finder->outline->text)};
    for (struct token token; token = code_walk_next(&walk), token.kind != TOKEN_END;) {
        if (!(macro_traits(finder->macros, &token) & MACRO_GENERATES))
            continue;
        text_truncate(&finder->signature, 0);
        spell_token(&finder->signature, &token);
        take_arguments(finder, &walk.lexer);
        add_match(finder, MATCH_GENERATOR, &token, outline_branch_at(finder->outline, token.line));
    }
}

static int compare_matches(const void *a, const void *b)
{
    const struct kernel_match *first = a;
    const struct kernel_match *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static struct finder finder_open(const struct outline *outline, struct macros *macros, size_t rank)
{
    return (struct finder){outline, outline->pieces, macros, rank,
                           .named = xcalloc(outline->piece_count, sizeof(bool))};
}

static struct kernel_matches finder_close(struct finder *finder)
{
    if (finder->matches.count)
        qsort(finder->matches.items, finder->matches.count, sizeof(struct kernel_match),
              compare_matches);
    text_free(&finder->signature);
    free(finder->named);
    return finder->matches;
}

struct kernel_matches find_heads(const struct outline *outline, struct macros *macros, size_t rank,
                                 bool may_generate, struct map *prototypes)
{
    struct finder finder = finder_open(outline, macros, rank);
    finder.prototypes = prototypes;
    find_written_heads(&finder);
    if (may_generate)
        find_generators(&finder);
    return finder_close(&finder);
}

/* Whether a compiler may have read one piece when it comes to another. */
static bool may_precede(const struct outline *outline, size_t earlier, size_t at)
{
    const struct branch *branches = outline->branches;
    for (size_t i = outline->pieces[earlier].branch; i; i = branches[i].parent)
        if (branches[i].next && branches[branches[i].next].opening < at && at < branches[i].closing)
            return false;
    return earlier < at;
}

/* The head starts at `start`, and its name may be at `at`. */
static void take_declared(struct finder *finder, const struct map *prototypes, size_t start,
                          size_t at)
{
    AUTO_FREE char *name = token_spelling(&finder->pieces[at].token);
    const struct map_entry *prototype = map_find(prototypes, name);
    const bool is_here = prototype && prototype->pointer == finder->outline;
    if (!prototype || (is_here && !may_precede(finder->outline, (size_t)prototype->number, at)))
        return;
    const size_t before = finder->matches.count;
    start_signature(finder, start, at + 1);
    take_declarator(finder, at, at + 1, false);
    /* A function that is always there may be a kernel only under the prototype's conditions. */
    if (finder->matches.count > before && is_here && !finder->pieces[at].branch)
        finder->matches.items[before].branch = finder->pieces[prototype->number].branch;
}

struct kernel_matches find_declared_heads(const struct outline *outline, struct macros *macros,
                                          size_t rank, const struct map *prototypes)
{
    struct finder finder = finder_open(outline, macros, rank);
    size_t start = 0;
    bool has_type = false;
    for (size_t at = 0; at + 1 < outline->piece_count; at++) {
        const struct piece *piece = &outline->pieces[at];
        if (piece->kind != PIECE_CODE || is_mark_among(&piece->token, ";{}")) {
            start = at + 1;
            has_type = false;
        } else if (piece->token.kind == TOKEN_WORD) {
            if (has_type && piece[1].token.mark == '(')
                take_declared(&finder, prototypes, start, at);
            has_type = has_type || token_is(&piece->token, "void") ||
                       macro_traits(macros, &piece->token) & MACRO_HAS_VOID;
        }
    }
    return finder_close(&finder);
}

void kernel_match_free(struct kernel_match *match)
{
    free(match->name);
    free(match->signature);
}
