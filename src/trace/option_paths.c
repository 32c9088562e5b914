/*
 * Finds the paths in an application's option string. Drivers disagree on quotes, and no path may be
 * missed under any of their rules, so every word that follows a blank is tried as an option.
 */
#include "trace/translation_unit.h"

#include "opencl/build_options.h"
#include "os/file.h"

#define BLANKS " \t\r\n"
#define QUOTES "\"'"

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

/* A slash may also divide, but then the file system has no top directory named like the divisor. */
static bool starts_absolute_path(const char *word, const char *at)
{
    const bool continues_expression =
        at > word && (is_identifier_char(at[-1]) || is_one_of(at[-1], ".)]-"));
    if (!path_is_absolute(at) || (continues_expression && !(*word == '-' && at == word + 2)))
        return false;
    const size_t root = path_root_length(at);
    if (path_has_drive(at))
        return is_path_separator(at[2]);
    AUTO_FREE char *top =
        xstrndup(at, root + strcspn(at + root, PATH_SEPARATORS "\\>),;" QUOTES BLANKS));
    return top[root] && top[root] != '.' && is_directory(top);
}

/* Returns the path's end. `quote` is the one that is open, or NUL. */
static const char *add_path(struct option_paths *paths, enum path_role role, const char *string,
                            const char *start, char quote)
{
    AUTO(text_free) struct text path = {0};
    const char *ends = role == PATH_MENTIONED ? "\">),;" : "\"";
    const char *at = start;
    for (; *at && *at != quote && (quote || !(is_one_of(*at, BLANKS) || is_one_of(*at, ends)));
         at++) {
        if (*at == '\\' && is_one_of(at[1], QUOTES))
            break;
        at += !ON_WINDOWS && *at == '\\' && at[1] == ' ';
        text_char(&path, *at);
    }
    if (at > start)
        *APPEND(paths->items, paths->count) = (struct option_path){
            role, (size_t)(start - string), (size_t)(at - start), text_take(&path)};
    return at;
}

/* Passes the quotes that stand here, and notes the one that stays open until later. */
static const char *pass_quotes(const char *at, char *quote)
{
    for (; is_one_of(at[*at == '\\'], QUOTES); at += 1 + (*at == '\\'))
        *quote = (char)(*quote == at[*at == '\\'] ? '\0' : at[*at == '\\']);
    if (!is_one_of(*quote, at))
        *quote = '\0';
    return at;
}

/* Reads the word that starts here, or an option and its path. Returns where that ends. */
static const char *read_word(struct option_paths *paths, const char *string, const char *word)
{
    const struct option_path *last = paths->count ? &paths->items[paths->count - 1] : NULL;
    const char *last_end = last ? string + last->start + last->length : NULL;
    char quote = '\0';
    const char *at = pass_quotes(word, &quote);
    AUTO(build_option_free)
    const struct build_option option =
        build_option_read(&(const char *){at}, &(struct option_syntax){BLANKS, "", ""});
    if (option.path_use != NO_PATH) {
        paths->adds_header |= option.path_use == PATH_TO_HEADER;
        at = pass_quotes(at + option.value_start, &quote);
        if (*at != '-')
            at = add_path(paths, PATH_SEARCHED, string, at, quote);
    } else if (*at != '-' && last_end && last_end + strspn(last_end, BLANKS) == word) {
        at = add_path(paths, PATH_REMAINDER, string, at, quote);
    }
    while (*at && !is_one_of(*at, BLANKS)) {
        const bool is_quoted = at > word && is_one_of(at[-1], QUOTES) && strchr(at, at[-1]);
        if (starts_absolute_path(word, at))
            at = add_path(paths, PATH_MENTIONED, string, at, (char)(is_quoted ? at[-1] : '\0'));
        else
            at++;
    }
    return at;
}

struct option_paths option_paths_find(const char *string)
{
    struct option_paths paths = {0};
    for (const char *at = string; *(at += strspn(at, BLANKS));)
        at = read_word(&paths, string, at);
    return paths;
}

void option_paths_free(const struct option_paths *paths)
{
    EACH (item, paths->items, paths->count)
        free(item->path);
    free(paths->items);
}
