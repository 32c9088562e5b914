#include "trace/option_paths.h"

#include "os/file.h"

#define BLANKS " \t\r\n"
#define QUOTES "\"'"

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

/* The length of the option that starts here and takes a path, or 0. */
static size_t searching_option(const char *at)
{
    static const char *const names[] = {"-I",         "-isystem", "-iquote",
                                        "-idirafter", "-include", "-imacros"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (starts_with(at, names[i]))
            return strlen(names[i]);
    return 0;
}

/* A slash may also divide, but then no directory of the root is named after it. */
static bool starts_absolute_path(const char *word, const char *at)
{
    const bool continues_expression =
        at > word && (is_identifier_char(at[-1]) || is_one_of(at[-1], ".)]-"));
    if (*at != '/' || (continues_expression && !(*word == '-' && at == word + 2)))
        return false;
    char *top = xstrndup(at, 1 + strcspn(at + 1, "/\\>),;" QUOTES BLANKS));
    const bool is_path = top[1] && top[1] != '.' && is_directory(top);
    free(top);
    return is_path;
}

/* Returns its end. `quote` is the one that is open, or NUL. */
static const char *add_path(struct option_paths *paths, enum path_role role, const char *string,
                            const char *start, char quote)
{
    struct text path = {0};
    const char *ends = role == PATH_MENTIONED ? "\">),;" : "\"";
    const char *at = start;
    for (; *at && *at != quote && (quote || !(is_one_of(*at, BLANKS) || is_one_of(*at, ends)));
         at++) {
        if (*at == '\\' && is_one_of(at[1], QUOTES))
            break;
        at += *at == '\\' && at[1] == ' ';
        text_char(&path, *at);
    }
    if (at > start)
        *APPEND(paths->items, paths->count) = (struct option_path){
            role, (size_t)(start - string), (size_t)(at - start), text_take(&path)};
    text_free(&path);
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

/* Reads the word that starts here, or an option and its value. Returns the end of that. */
static const char *read_word(struct option_paths *paths, const char *string, const char *word)
{
    const struct option_path *last = paths->count ? &paths->items[paths->count - 1] : NULL;
    const char *last_end = last ? string + last->start + last->length : NULL;
    char quote = '\0';
    const char *at = pass_quotes(word, &quote);
    if (searching_option(at)) {
        at += searching_option(at);
        at = pass_quotes(at + strspn(at, BLANKS), &quote);
        if (*at != '-')
            at = add_path(paths, PATH_SEARCHED, string, at, quote);
    } else if (*at != '-' && last_end && last_end + strspn(last_end, BLANKS) == word) {
        at = add_path(paths, PATH_REMAINDER, string, at, quote);
    }
    while (*at && !is_one_of(*at, BLANKS)) {
        if (starts_absolute_path(word, at))
            at = add_path(paths, PATH_MENTIONED, string, at,
                          (char)(at > word && is_one_of(at[-1], QUOTES) && strchr(at, at[-1])
                                     ? at[-1]
                                     : '\0'));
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

void option_paths_free(struct option_paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i].path);
    free(paths->items);
}

void add_masked(struct text *text, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_char(
            text,
            (char)(is_identifier_char(bytes[i]) || (unsigned char)bytes[i] > '~' ? 'x' : bytes[i]));
}
