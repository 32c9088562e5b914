#include "trace/origin/matches.h"

#include "os/clock.h"
#include "source/scan/lexer.h"

enum {
    SEED_BYTES = 8,
    /* Comments do not count, since many files begin with the same licence. */
    TOKENS_OF_A_LINE = 3,
    TOKENS_OF_A_FILE = 12,
    TOKENS_NEAR_A_NAME = 24,
    TOKENS_ANYWHERE = 100,
    /* What may be alike by chance beyond the true ends of a passage. */
    CHANCE_BYTES = 32,
    MOST_RIVALS = 256,
};

struct outliner {
    struct function current;
    /* The token before this one. Its end is 0 unless it could be a name. */
    size_t word_start;
    size_t word_end;
    size_t braces;
    size_t parentheses;
};

/* Takes a token that is outside any directive. */
static void outline(struct compiled_text *text, struct outliner *outliner,
                    const struct token *token, size_t start, size_t end)
{
    struct function *current = &outliner->current;
    const bool is_outermost = !outliner->braces && !outliner->parentheses;
    if (!current->end)
        current->start = start;
    current->end = end;
    if (is_outermost && token->mark == '(' && outliner->word_end) {
        current->name_start = outliner->word_start;
        current->name_end = outliner->word_end;
    }
    outliner->word_start = start;
    outliner->word_end = token->kind == TOKEN_WORD && !token_is(token, "__attribute__") ? end : 0;
    outliner->parentheses += token->mark == '(';
    outliner->parentheses -= token->mark == ')' && outliner->parentheses;
    outliner->braces += token->mark == '{';
    outliner->braces -= token->mark == '}' && outliner->braces;
    if (outliner->braces || (token->mark != '}' && token->mark != ';'))
        return;
    if (token->mark == '}' && current->name_end)
        *APPEND(text->functions, text->function_count) = *current;
    *outliner = (struct outliner){0};
}

struct compiled_text compiled_text_of(const struct text *text)
{
    struct compiled_text compiled = {.normalized = normalize_text(text)};
    struct outliner outliner = {0};
    struct lexer lexer = lexer_open(text_view(text));
    bool in_directive = false;
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
         token = lexer_next(&lexer)) {
        in_directive = token.kind != TOKEN_NEWLINE &&
                       (in_directive || (token.first_on_line && token.mark == '#'));
        if (token.kind == TOKEN_NEWLINE)
            continue;
        const size_t offset = (size_t)(token.start - text->data);
        const size_t end = normalized_position(&compiled.normalized, offset + token.length);
        *APPEND(compiled.token_ends, compiled.token_count) = end;
        if (!in_directive)
            outline(&compiled, &outliner, &token, normalized_position(&compiled.normalized, offset),
                    end);
    }
    /* The error may be that a brace is missing. */
    if (outliner.current.name_end)
        *APPEND(compiled.functions, compiled.function_count) = outliner.current;
    return compiled;
}

void compiled_text_free(struct compiled_text *text)
{
    normalized_free(&text->normalized);
    free(text->token_ends);
    free(text->functions);
}

static bool covers(const struct text_match *match, size_t start, size_t end)
{
    return match->start <= start && end <= match->start + match->length;
}

static bool is_whole_file(const struct text_match *match)
{
    return match->length == match->file->normalized.bytes.length;
}

static size_t tokens_in(const struct text_match *match, const struct compiled_text *text)
{
    return count_below(text->token_ends, text->token_count, match->start + match->length + 1) -
           count_below(text->token_ends, text->token_count, match->start + 1);
}

/* The first that ends after the position, or NULL. */
static const struct function *function_from(const struct compiled_text *text, size_t position)
{
    for (size_t i = 0; i < text->function_count; i++)
        if (text->functions[i].end > position)
            return &text->functions[i];
    return NULL;
}

/* Not as a part of a longer name. */
static bool has_word_at(struct normalized_text *file, size_t start, size_t length)
{
    const size_t first = normalized_offset(file, start);
    const char *text = file->text->data;
    const bool follows_escape = first > 1 && text[first - 2] == '\\';
    return (!first || follows_escape || !is_identifier_char(text[first - 1])) &&
           !is_identifier_char(text[normalized_offset(file, start + length - 1) + 1]);
}

/* Kernels share whole bodies. The file must have this one's name about where the text has it. */
static bool has_name(const struct text_match *match, const struct compiled_text *text,
                     const struct function *function)
{
    struct normalized_text *file = &match->file->normalized;
    const char *name = text->normalized.bytes.data + function->name_start;
    const size_t length = function->name_end - function->name_start;
    if (covers(match, function->name_start, function->name_end))
        return has_word_at(file, match->start_in_file + function->name_start - match->start,
                           length);
    if (function->name_start >= match->start)
        return false;
    const size_t reach = (match->start - function->name_start) * 5 / 4 + CHANCE_BYTES;
    for (size_t at = match->start_in_file - size_min(match->start_in_file, reach);
         at < match->start_in_file; at++)
        if (strncmp(file->bytes.data + at, name, length) == 0 && has_word_at(file, at, length))
            return true;
    return false;
}

bool match_is_telling(const struct text_match *match, const struct compiled_text *text,
                      const struct normalized_spot *spot)
{
    if (!covers(match, spot->at, spot->at + 1))
        return false;
    const size_t tokens = tokens_in(match, text);
    const bool has_line = covers(match, spot->line_start, spot->line_end);
    if (is_whole_file(match))
        return tokens >= (has_line ? TOKENS_OF_A_LINE : TOKENS_OF_A_FILE);
    const struct function *around = function_from(text, spot->at);
    const bool is_inside = around && around->start <= spot->at;
    if (is_inside && covers(match, around->start, around->end))
        return true;
    if (!has_line || tokens < TOKENS_NEAR_A_NAME)
        return false;
    if (is_inside)
        return has_name(match, text, around);
    const struct function *first = function_from(text, match->start);
    return tokens >= TOKENS_ANYWHERE ||
           (first && first->name_start >= match->start && has_name(match, text, first));
}

static struct text_match widen(const struct text *text, struct text_match match)
{
    const struct text *file = &match.file->normalized.bytes;
    while (match.start && match.start_in_file &&
           text->data[match.start - 1] == file->data[match.start_in_file - 1]) {
        match.start--;
        match.start_in_file--;
        match.length++;
    }
    const size_t most = size_min(text->length - match.start, file->length - match.start_in_file);
    while (match.length < most &&
           text->data[match.start + match.length] == file->data[match.start_in_file + match.length])
        match.length++;
    return match;
}

/* Files copy functions from each other. A plain one that went into the text left more than that. */
static bool may_be_origin(const struct text_match *match, const struct text *text)
{
    enum { SAMPLES = 32, SAMPLE_BYTES = 16 };
    const struct text *file = &match->file->normalized.bytes;
    if (!match->file->is_plain || is_whole_file(match) || match->length == text->length)
        return true;
    const size_t length = size_min(SAMPLE_BYTES, file->length);
    size_t found = 0;
    for (size_t i = 0; i < SAMPLES; i++)
        found +=
            find_bytes(text->data, text->length,
                       file->data + (file->length - length) * i / (SAMPLES - 1), length) != NULL;
    return found >= SAMPLES * 7 / 8;
}

struct hunt {
    const struct compiled_text *text;
    const struct normalized_spot *spot;
    double deadline;
    struct text_matches found;
};

static bool is_known(const struct text_matches *matches, const struct text_match *match)
{
    for (size_t i = 0; i < matches->count; i++)
        if (matches->items[i].file == match->file && matches->items[i].start == match->start &&
            matches->items[i].start_in_file == match->start_in_file)
            return true;
    return false;
}

/* Widens each occurrence of a few of the text's bytes. False if it has to give up. */
static bool grow_seed(struct hunt *hunt, struct candidate *file, size_t start, size_t end)
{
    const struct text *text = &hunt->text->normalized.bytes;
    const struct text *bytes = &file->normalized.bytes;
    for (size_t at = 0; clock_seconds() < hunt->deadline && hunt->found.count < MOST_RIVALS; at++) {
        const char *hit =
            find_bytes(bytes->data + at, bytes->length - at, text->data + start, end - start);
        if (!hit)
            return true;
        at = (size_t)(hit - bytes->data);
        const struct text_match match =
            widen(text, (struct text_match){file, start, at, end - start});
        if (match_is_telling(&match, hunt->text, hunt->spot) && !is_known(&hunt->found, &match) &&
            may_be_origin(&match, text))
            *APPEND(hunt->found.items, hunt->found.count) = match;
    }
    return false;
}

/* The spot may be at either end of its passage. A seed of a byte or two would be everywhere. */
static bool search_file(struct hunt *hunt, struct candidate *file)
{
    const size_t length = hunt->text->normalized.bytes.length;
    const size_t seed = size_min(SEED_BYTES, length);
    const size_t first = size_max(hunt->spot->at + 1, seed) - seed;
    const size_t last = size_min(hunt->spot->at, length - seed);
    return grow_seed(hunt, file, first, first + seed) && grow_seed(hunt, file, last, last + seed);
}

static bool outdoes(const struct text_match *a, const struct text_match *b, size_t text_length)
{
    const bool is_as_long = a->length + CHANCE_BYTES >= b->length;
    if (is_whole_file(a) != is_whole_file(b))
        return is_whole_file(a) && (is_as_long || (a->file->is_named && !b->file->is_named));
    if (a->file->is_named && !b->file->is_named && (is_as_long || is_whole_file(a)))
        return true;
    /* Of two whole files, the longer may be a dump that was made from the shorter. */
    if (is_whole_file(a) ||
        (b->file->is_named && !a->file->is_named && b->length + CHANCE_BYTES >= a->length))
        return false;
    return a->length >= 2 * b->length || (a->length == text_length && b->length < text_length);
}

struct text_matches matches_find(const struct compiled_text *text,
                                 const struct normalized_spot *spot,
                                 const struct candidates *candidates, double deadline)
{
    struct hunt hunt = {text, spot, deadline};
    bool is_complete = true;
    for (size_t i = 0; is_complete && i < candidates->count; i++)
        is_complete = search_file(&hunt, candidates->items[i]);
    struct text_matches best = {0};
    for (size_t i = 0; is_complete && i < hunt.found.count; i++) {
        bool is_outdone = false;
        for (size_t other = 0; other < hunt.found.count; other++)
            is_outdone |= outdoes(&hunt.found.items[other], &hunt.found.items[i],
                                  text->normalized.bytes.length);
        if (!is_outdone)
            *APPEND(best.items, best.count) = hunt.found.items[i];
    }
    free(hunt.found.items);
    return best;
}
