/* Finds the code around a place in other files, and judges whether that is more than chance. */
#include "trace/origin/search.h"

#include "source/scan/outline.h"

enum {
    SEED_BYTES = 8,
    /* Comments do not count, since many files begin with the same licence. */
    TOKENS_OF_A_LINE = 3,
    TOKENS_OF_A_FILE = 12,
    TOKENS_NEAR_A_NAME = 24,
    TOKENS_ANYWHERE = 100,
    /* What may be alike by chance beyond the true ends of a match. */
    CHANCE_BYTES = 32,
    MOST_RIVALS = 256,
    /* Scanning is so many times faster than reading, and each hit costs so many bytes. */
    SCANNING_SPEEDUP = 48,
    COST_OF_A_HIT = 4,
};

static size_t position_of(struct compiled_text *compiled, const char *at)
{
    return normalized_position(&compiled->normalized,
                               (size_t)(at - text_view(compiled->normalized.text)));
}

struct compiled_text compiled_text_of(const struct text *text)
{
    struct compiled_text compiled = {.normalized = normalize_text(text)};
    struct lexer lexer = lexer_open(text_view(text));
    for (struct token token = lexer_next(&lexer); token.kind != TOKEN_END;
         token = lexer_next(&lexer))
        if (token.kind != TOKEN_NEWLINE)
            *APPEND(compiled.token_ends, compiled.token_count) =
                position_of(&compiled, token.start + token.length);
    const struct defined_functions functions = outline_functions(text_view(text));
    EACH (function, functions.items, functions.count)
        *APPEND(compiled.functions, compiled.function_count) = (struct function_span){
            position_of(&compiled, function->first.start),
            position_of(&compiled, function->name.start),
            position_of(&compiled, function->name.start + function->name.length),
            position_of(&compiled, function->end)};
    free(functions.items);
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

/* The first function that ends after the position, or NULL. */
static const struct function_span *function_from(const struct compiled_text *text, size_t position)
{
    size_t low = 0;
    for (size_t high = text->function_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (text->functions[middle].end > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low < text->function_count ? &text->functions[low] : NULL;
}

/* Whether the bytes at these positions are a whole word, and not part of a longer one. */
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
                     const struct function_span *function)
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
    const struct function_span *around = function_from(text, spot->at);
    const bool is_inside = around && around->start <= spot->at;
    if (is_inside && covers(match, around->start, around->end))
        return true;
    if (!has_line || tokens < TOKENS_NEAR_A_NAME)
        return false;
    if (is_inside)
        return has_name(match, text, around);
    const struct function_span *first = function_from(text, match->start);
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

/* The search for the matches around one spot. */
struct match_search {
    const struct compiled_text *text;
    const struct normalized_spot *spot;
    struct search_budget *budget;
    struct text_matches found;
};

static const char *scan_for(const struct match_search *search, const struct text *text,
                            size_t start, const char *part, size_t length)
{
    const char *hit = find_bytes(text->data + start, text->length - start, part, length);
    const size_t end = hit ? (size_t)(hit - text->data) : text->length;
    search->budget->comparing -= 1 + (int64_t)(end - start) / SCANNING_SPEEDUP;
    return hit;
}

/* Files copy functions from each other. A plain file that is in the text left more there. */
static bool may_be_origin(const struct match_search *search, const struct text_match *match)
{
    enum { SAMPLES = 32, SAMPLE_BYTES = 16 };
    const struct text *text = &search->text->normalized.bytes;
    const struct text *file = &match->file->normalized.bytes;
    if (!match->file->is_plain || is_whole_file(match) || match->length == text->length)
        return true;
    const size_t length = size_min(SAMPLE_BYTES, file->length);
    size_t found = 0;
    for (size_t i = 0; i < SAMPLES; i++)
        found += scan_for(search, text, 0, file->data + (file->length - length) * i / (SAMPLES - 1),
                          length) != NULL;
    return found >= SAMPLES * 7 / 8;
}

static bool is_known(const struct text_matches *matches, const struct text_match *match)
{
    EACH (known, matches->items, matches->count)
        if (known->file == match->file && known->start == match->start &&
            known->start_in_file == match->start_in_file)
            return true;
    return false;
}

/* Widens each occurrence in the file of a few of the text's bytes. False if it has to give up. */
static bool grow_seed(struct match_search *search, struct candidate_file *file, size_t start,
                      size_t length)
{
    const struct text *text = &search->text->normalized.bytes;
    const struct text *bytes = &file->normalized.bytes;
    for (size_t at = 0; search->budget->comparing > 0 && search->found.count < MOST_RIVALS; at++) {
        const char *hit = scan_for(search, bytes, at, text->data + start, length);
        if (!hit)
            return true;
        at = (size_t)(hit - bytes->data);
        const struct text_match match = widen(text, (struct text_match){file, start, at, length});
        search->budget->comparing -= COST_OF_A_HIT + (int64_t)match.length / 8;
        if (match_is_telling(&match, search->text, search->spot) &&
            !is_known(&search->found, &match) && may_be_origin(search, &match))
            *APPEND(search->found.items, search->found.count) = match;
    }
    return false;
}

/* The spot may be at either end of its match. A seed of a byte or two would be everywhere. */
static bool search_file(struct match_search *search, struct candidate_file *file)
{
    const size_t length = search->text->normalized.bytes.length;
    const size_t seed = size_min(SEED_BYTES, length);
    return grow_seed(search, file, size_max(search->spot->at + 1, seed) - seed, seed) &&
           grow_seed(search, file, size_min(search->spot->at, length - seed), seed);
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
                                 const struct candidate_files *candidates,
                                 struct search_budget *budget)
{
    struct match_search search = {text, spot, budget};
    struct text_matches best = {0};
    bool is_complete = true;
    for (size_t i = 0; is_complete && i < candidates->count; i++)
        is_complete = search_file(&search, candidates->items[i]);
    EACH (match, search.found.items, search.found.count) {
        bool is_best = is_complete;
        EACH (other, search.found.items, search.found.count)
            is_best = is_best && !outdoes(other, match, text->normalized.bytes.length);
        if (is_best)
            *APPEND(best.items, best.count) = *match;
    }
    free(search.found.items);
    return best;
}
