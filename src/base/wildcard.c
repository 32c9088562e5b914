#include "base/text.h"

/* Reads a character that may be quoted, and advances. */
static unsigned char take_literal(const char **cursor)
{
    if (**cursor == '\\' && (*cursor)[1])
        ++*cursor;
    return (unsigned char)*(*cursor)++;
}

/* Reads what follows a "[". Returns the place after the "]", or NULL if there is none. */
static const char *scan_set(const char *set, unsigned char character, bool *accepted)
{
    const bool negated = *set == '!';
    bool listed = false;
    set += negated;
    /* A "]" that comes first is a member. */
    do {
        if (!*set)
            return NULL;
        const unsigned char low = take_literal(&set);
        unsigned char high = low;
        if (*set == '-' && set[1] && set[1] != ']') {
            set++;
            high = take_literal(&set);
        }
        listed |= low <= character && character <= high;
    } while (*set != ']');
    *accepted = listed != negated;
    return set + 1;
}

/* The rest of the pattern if its first element, which is no "*", accepts the character; or NULL. */
static const char *match_element(const char *pattern, unsigned char character)
{
    if (*pattern == '?')
        return pattern + 1;
    bool accepted = false;
    const char *rest = *pattern == '[' ? scan_set(pattern + 1, character, &accepted) : NULL;
    if (rest)
        return accepted ? rest : NULL;
    if (*pattern == '\\' && !pattern[1])
        return NULL;
    return take_literal(&pattern) == character ? pattern : NULL;
}

bool wildcard_matches(const char *pattern, const char *string)
{
    /* Only the latest "*" need ever take more, which bounds the time by the two lengths' product.
     */
    const char *after_star = NULL;
    const char *star_end = NULL;
    while (*string) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = string;
            if (!*pattern)
                return true;
        } else if ((pattern = match_element(pattern, (unsigned char)*string))) {
            string++;
        } else if (after_star) {
            pattern = after_star;
            string = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool has_pattern_for(const char *patterns, const char *string)
{
    bool found = false;
    for (const char *at = patterns ? patterns : ""; *at && !found; at += strspn(at, " ")) {
        char *pattern = xstrndup(at, strcspn(at, " "));
        found = wildcard_matches(pattern, string);
        at += strlen(pattern);
        free(pattern);
    }
    return found;
}
