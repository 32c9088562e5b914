#include "util/shell.h"

void shell_quote(struct text *text, const char *word)
{
    bool plain = *word != '\0';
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

char *shell_quoted(const char *word)
{
    struct text text = {0};
    shell_quote(&text, word);
    return text_take(&text);
}

static size_t continuation_length(const char *at)
{
    return starts_with(at, "\\\n") ? 2 : starts_with(at, "\\\r\n") ? 3 : 0;
}

static bool is_blank(char character)
{
    return character && strchr(" \t\r\n", character);
}

/* Reads one word and returns where it ends, or NULL if a quote is left open. */
static const char *scan_word(const char *at, struct text *word)
{
    char quote = '\0';
    while (*at && (quote || !is_blank(*at))) {
        if (quote != '\'' && continuation_length(at)) {
            at += continuation_length(at);
        } else if (*at == quote) {
            quote = '\0';
            at++;
        } else if (!quote && (*at == '\'' || *at == '"')) {
            quote = *at++;
        } else {
            if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
                at++;
            text_char(word, *at++);
        }
    }
    return quote ? NULL : at;
}

bool shell_split(const char *line, struct list *words, struct text *error)
{
    while (*line) {
        if (is_blank(*line) || continuation_length(line)) {
            line += size_max(1, continuation_length(line));
        } else if (*line == '#') {
            line += strcspn(line, "\n");
        } else {
            struct text word = {0};
            const char *end = scan_word(line, &word);
            if (!end) {
                text_free(&word);
                return fail(error, "a quote is not closed in: %.*s",
                            (int)size_min(40, strcspn(line, "\r\n")), line);
            }
            list_add_owned(words, text_take(&word));
            line = end;
        }
    }
    return true;
}
