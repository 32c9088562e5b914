#include "source/scan/heads.h"

/* Beyond these limits the list is given up, since each of many heads could run on through all the
 * rest. */
enum { DEEPEST_BRANCH = 32, MOST_BRANCHES = 128 };

/* One parameter so far. It is a type and a name; a word beyond those is an unknown macro. */
struct shape {
    size_t tokens;
    /* Qualifiers and macros that may be such are not counted, and "unsigned long int" once. */
    size_t words;
    bool has_integer_word;
    bool is_void;
    bool ends_in_macro;
};

enum stage { IN_LIST, AFTER_LIST, DONE };

/* How far the list has been read on one way through the branches. */
struct path {
    enum stage stage;
    size_t depth;
    size_t count;
    struct shape shape;
};

/* The state of the reading of one list. */
struct reader {
    const struct outline *outline;
    struct macros *macros;
    struct text *signature;
    struct parameter_list list;
    bool has_count;
    size_t branches_read;
};

bool is_named_like_qualifier(const struct token *word, unsigned traits)
{
    return !traits && find_bytes(word->start, word->length, "KERNEL", strlen("KERNEL"));
}

bool looks_like_qualifier(const struct piece *piece, unsigned traits)
{
    /* In "KERNEL_SPACE void *p" it is part of a parameter. */
    return token_is(&piece[1].token, "void") && is_named_like_qualifier(&piece->token, traits) &&
           piece[2].token.mark != '*' && !is_type_qualifier(&piece[2].token);
}

bool starts_kernel(const struct piece *piece, struct macros *macros)
{
    if (piece->kind != PIECE_CODE || piece->token.kind != TOKEN_WORD ||
        piece[1].kind != PIECE_CODE ||
        (piece[1].token.kind != TOKEN_WORD && piece[1].token.mark != '('))
        return false;
    const unsigned traits = macro_traits(macros, &piece->token);
    return looks_like_qualifier(piece, traits) || is_kernel_keyword(&piece->token) ||
           traits & MACRO_QUALIFIES;
}

static void end_parameter(struct reader *reader, struct path *path)
{
    const struct shape *shape = &path->shape;
    const bool alone = shape->tokens == 1;
    if (alone && shape->is_void && path->count == 1)
        path->count = 0;
    else if (alone || shape->words > 2)
        reader->list.arity_known = false;
    reader->list.is_plain &= !shape->ends_in_macro;
    path->shape = (struct shape){0};
}

static void end_list(struct reader *reader, struct path *path)
{
    end_parameter(reader, path);
    reader->list.arity_known &= !reader->has_count || reader->list.arity == path->count;
    reader->list.arity = path->count;
    reader->has_count = true;
    path->stage = AFTER_LIST;
}

static void take_word(struct reader *reader, struct shape *shape, const struct piece *piece,
                      unsigned traits)
{
    const struct token *word = &piece->token;
    const bool is_call = piece[1].token.mark == '(' && piece[2].token.mark != '*';
    shape->is_void = token_is(word, "void");
    shape->ends_in_macro = traits != 0;
    if (traits ? traits & MACRO_MAY_LACK_TYPE
               : is_attribute_keyword(word) || is_type_qualifier(word))
        return;
    reader->list.arity_known &= traits || !is_call;
    const bool is_integer = traits ? traits & MACRO_HAS_INTEGER_WORD : is_integer_word(word);
    shape->words += !(is_integer && shape->has_integer_word);
    shape->has_integer_word |= is_integer;
}

static void take_in_list(struct reader *reader, struct path *path, const struct piece *piece)
{
    const char mark = piece->token.mark;
    const unsigned traits = macro_traits(reader->macros, &piece->token);
    struct shape *shape = &path->shape;
    spell_token(reader->signature, &piece->token);
    reader->list.arity_known &= !(traits & MACRO_HIDES_COMMAS);
    if (path->depth) {
        path->depth += mark == '(' || mark == '[';
        path->depth -= mark == ')' || mark == ']';
    } else if (mark == ')') {
        end_list(reader, path);
    } else if (mark == ',') {
        end_parameter(reader, path);
    } else {
        path->count += !shape->tokens;
        /* A macro with its arguments counts as one. */
        shape->tokens += !(mark == '(' && shape->ends_in_macro);
        path->depth = mark == '(' || mark == '[';
        if (piece->token.kind == TOKEN_WORD)
            take_word(reader, shape, piece, traits);
        /* The type is complete, even if a macro gave it. */
        if (mark == '*')
            shape->words = size_max(shape->words, 1);
    }
}

static void take_code(struct reader *reader, struct path *path, const struct piece *piece)
{
    const char mark = piece->token.mark;
    if (mark == '{') {
        reader->list.has_body = true;
        reader->list.arity_known &= path->stage == AFTER_LIST;
        path->stage = DONE;
    } else if (mark == ';' || mark == '}' || piece->token.kind == TOKEN_END ||
               starts_kernel(piece, reader->macros)) {
        path->stage = DONE;
    } else if (path->stage == IN_LIST) {
        take_in_list(reader, path, piece);
    }
}

static size_t read_pieces(struct reader *reader, struct path *path, size_t at, unsigned level);

static void merge(struct reader *reader, struct path *merged, const struct path *other)
{
    if (merged->stage == IN_LIST && other->stage == IN_LIST)
        reader->list.arity_known &=
            merged->count == other->count && !merged->shape.tokens == !other->shape.tokens;
    else if (merged->stage == IN_LIST || other->stage == IN_LIST)
        reader->list.arity_known = false;
    if (other->stage < merged->stage)
        *merged = *other;
}

static void spell_branch(struct text *signature, const struct branch *branch)
{
    if (!branch->test)
        text_put(signature, " /* #else */");
    else
        text_format(signature, " /* #%s %s */", branch->previous ? "elif" : "if", branch->test);
}

static void give_up(struct reader *reader, struct path *path)
{
    if (!ends_with(reader->signature->data, "..."))
        text_put(reader->signature, " ...");
    reader->list = (struct parameter_list){.has_body = true};
    path->stage = DONE;
}

/* Reads each branch of an #if from the same start. */
static void read_branches(struct reader *reader, struct path *path, size_t first, unsigned level)
{
    const struct branch *branches = reader->outline->branches;
    const struct path start = *path;
    const bool in_list = start.stage == IN_LIST;
    reader->list.is_plain &= !in_list;
    for (size_t i = first; i; i = branches[i].next) {
        if (level == DEEPEST_BRANCH || reader->branches_read++ >= MOST_BRANCHES) {
            give_up(reader, path);
            return;
        }
        struct path taken = start;
        if (in_list)
            spell_branch(reader->signature, &branches[i]);
        read_pieces(reader, &taken, branches[i].opening + 1, level + 1);
        if (i == first)
            *path = taken;
        else
            merge(reader, path, &taken);
        if (!branches[i].next && branches[i].test)
            merge(reader, path, &start);
    }
    if (in_list)
        text_put(reader->signature, " /* #endif */");
}

/* Returns the piece that ends the branch, unless the path ends first. */
static size_t read_pieces(struct reader *reader, struct path *path, size_t at, unsigned level)
{
    for (; path->stage != DONE; at++) {
        const struct piece *piece = &reader->outline->pieces[at];
        if (piece->kind == PIECE_CODE) {
            take_code(reader, path, piece);
        } else if (piece->kind == PIECE_IF) {
            read_branches(reader, path, piece->branch, level);
            at = reader->outline->branches[piece->branch].closing;
        } else {
            break;
        }
    }
    return at;
}

struct parameter_list read_parameter_list(const struct outline *outline, struct macros *macros,
                                          size_t opening, struct text *signature)
{
    struct reader reader = {outline, macros, signature, {.arity_known = true, .is_plain = true}};
    struct path path = {IN_LIST};
    text_char(signature, '(');
    size_t at = read_pieces(&reader, &path, opening + 1, 0);
    /* The branch that holds the name has ended, and the head goes on after its #endif. */
    while (path.stage != DONE) {
        const size_t closing = outline->branches[outline->pieces[at].branch].closing;
        if (reader.branches_read++ >= MOST_BRANCHES)
            give_up(&reader, &path);
        at = read_pieces(&reader, &path, closing + 1, 0);
    }
    return reader.list;
}
