#include "base/shell.h"

#include "base/path.h"
#include "base/unicode.h"

void shell_quote(struct text *text, const char *word)
{
    /* zsh replaces =name by a program's path. */
    bool plain = *word != '\0' && *word != '=';
    for (const char *at = word; *at; at++)
        plain = plain && (is_identifier_char(*at) || strchr("-+./:,=@%", *at));
    if (plain) {
        text_put(text, word);
        return;
    }
    text_char(text, '\'');
    for (const char *at = word; *at; at++) {
        if (*at == '\'')
            text_put(text, "'\\''");
        else
            text_char(text, *at);
    }
    text_char(text, '\'');
}

bool survives_display(const char *string)
{
    AUTO(text_free) struct text shown = {0};
    text_printable(&shown, string, strlen(string));
    return equal(text_view(&shown), string) && !strchr(string, '\t');
}

/* PowerShell takes the typographic apostrophes, U+2018 to U+201B, for plain ones. */
static size_t apostrophe_length(const char *at)
{
    const bool is_typographic =
        starts_with(at, "\xE2\x80") && at[2] && strchr("\x98\x99\x9A\x9B", at[2]);
    return is_typographic ? 3 : *at == '\'';
}

char *powershell_pasteable(const char *word)
{
    struct text text = {0};
    /* PowerShell cuts an option in two at a dot or a colon. */
    const char *harmless = *word == '-' ? "-=/\\" : "-=/\\.:+";
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++)
        plain = plain && (is_identifier_char(*at) || strchr(harmless, *at));
    if (plain)
        return xstrdup(word);
    if (!survives_display(word)) {
        text_put(&text, "([Text.Encoding]::UTF8.GetString([byte[]]@(");
        for (const char *at = word; *at; at++)
            text_format(&text, "%s%u", at > word ? "," : "", (unsigned char)*at);
        text_put(&text, ")))");
        return text_take(&text);
    }
    text_char(&text, '\'');
    for (const char *at = word; *at; at++) {
        text_add(&text, at, apostrophe_length(at));
        text_char(&text, *at);
    }
    text_char(&text, '\'');
    return text_take(&text);
}

char *shell_pasteable(const char *word)
{
    if (ON_WINDOWS)
        return powershell_pasteable(word);
    struct text text = {0};
    /* A command substitution would drop a final newline. */
    if (survives_display(word) || ends_with(word, "\n")) {
        shell_quote(&text, word);
        return text_take(&text);
    }
    text_put(&text, "\"$(printf '");
    for (const char *at = word; *at; at++) {
        if (is_identifier_char(*at) || strchr("/. ", *at) || (*at == '-' && at > word))
            text_char(&text, *at);
        else
            text_format(&text, "\\%03o", (unsigned char)*at);
    }
    text_put(&text, "')\"");
    return text_take(&text);
}

static size_t continuation_length(const char *at)
{
    return starts_with(at, "\\\r\n")                            ? 3
           : starts_with(at, "\\\n") || starts_with(at, "\\\r") ? 2
                                                                : 0;
}

static bool is_blank(char character)
{
    return character && strchr(" \t\r\n", character);
}

/* Whether the word, without an option before it and with the ending, names something. */
static bool names_file(const struct path_origin *origin, const char *word, const char *ending)
{
    const char *value = starts_with(word, "--") ? strchr(word, '=') : NULL;
    const char *name = value ? value + 1 : word + (starts_with(word, "-I") ? 2 : *word == '@');
    AUTO_FREE char *below = xformat("%s%s", name, ending);
    AUTO_FREE char *path = path_join(origin->directory, below);
    return *name && origin->exists(path);
}

/* Reads one word and returns where it ends, or NULL if a quote is left open. */
static const char *scan_word(const char *at, const struct path_origin *origin, bool as_pattern,
                             struct text *word)
{
    char quote = '\0';
    enum { UNTESTED, IS_PATH, IS_OTHER } kind = origin ? UNTESTED : IS_OTHER;
    while (*at && (quote || !is_blank(*at))) {
        const bool may_separate = *at == '\\' && quote != '\'' &&
                                  !path_ends_in_separator(word->data) &&
                                  !strchr(" \t\r\n\"'\\/#$`&;()<>|!,[]}", at[1]);
        if (may_separate && kind == UNTESTED)
            kind = names_file(origin, text_view(word), "/") ? IS_PATH : IS_OTHER;
        if (may_separate && kind == IS_PATH) {
            text_char(word, '/');
            at++;
        } else if (quote != '\'' && continuation_length(at)) {
            at += continuation_length(at);
        } else if (*at == quote) {
            quote = '\0';
            at++;
        } else if (!quote && (*at == '\'' || *at == '"')) {
            quote = *at++;
        } else {
            const bool escaped =
                *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1])));
            at += escaped;
            if (as_pattern && strchr(quote || escaped ? "{,}*?[\\" : "[\\", *at))
                text_char(word, '\\');
            text_char(word, *at++);
        }
    }
    return quote ? NULL : at;
}

/* A word that a shell's reading leads to a file keeps that meaning. */
static const struct path_origin *origin_for(const char *at, const struct path_origin *origin)
{
    AUTO(text_free) struct text word = {0};
    const char *end = origin ? scan_word(at, NULL, false, &word) : NULL;
    const bool has_backslash = end && memchr(at, '\\', (size_t)(end - at));
    return has_backslash && !names_file(origin, text_view(&word), "") ? origin : NULL;
}

static bool split_line(const char **cursor, const struct path_origin *origin, bool as_pattern,
                       struct list *words, struct text *error)
{
    const char *at = *cursor;
    while (*at && *at != '\n' && *at != '\r') {
        if (is_blank(*at) || continuation_length(at)) {
            at += size_max(1, continuation_length(at));
        } else if (*at == '#') {
            at += strcspn(at, "\r\n");
        } else {
            struct text word = {0};
            const char *end = scan_word(at, origin_for(at, origin), as_pattern, &word);
            if (!end) {
                text_free(&word);
                return fail(error, "a quote is not closed in: %.*s",
                            (int)size_min(40, strcspn(at, "\r\n")), at);
            }
            list_add_owned(words, text_take(&word));
            at = end;
        }
    }
    *cursor = at + strspn(at, "\r\n");
    return true;
}

bool shell_split(const char *text, const struct path_origin *origin, struct list *words,
                 struct text *error)
{
    while (*text)
        if (!split_line(&text, origin, false, words, error))
            return false;
    return true;
}

bool shell_split_patterns(const char **cursor, const struct path_origin *origin,
                          struct list *patterns, struct text *error)
{
    return split_line(cursor, origin, true, patterns, error);
}
