#include "render/build/excerpt.h"

static const char qualifiers[] = "const volatile restrict __restrict global __global local __local "
                                 "private __private constant __constant";

const char *source_from(const js *place)
{
    const char *source = js_text_or(place, "source", "");
    const uint64_t offset = js_uint_or(place, "column", 0) - js_uint_or(place, "source_column", 1);
    return offset < strlen(source) ? source + offset : "";
}

size_t word_length(const char *at)
{
    size_t length = 0;
    while (is_identifier_char(at[length]))
        length++;
    return length;
}

static const char *after_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* The next word after stars and qualifiers, which may be empty. The cursor ends behind it. */
static char *take_declarator(const char **cursor)
{
    for (;;) {
        const char *start = *cursor + strspn(*cursor, " \t*");
        char *word = xstrndup(start, word_length(start));
        *cursor = after_blanks(start + strlen(word));
        if (!*word || !has_word(qualifiers, word))
            return word;
        free(word);
    }
}

/* Behind the comma that ends this declarator; NULL if it is the last on the line. */
static const char *after_comma(const char *at)
{
    for (int depth = 0; *at && *at != ';' && depth >= 0; at++) {
        if (*at == ',' && !depth)
            return at + 1;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    }
    return NULL;
}

void add_declared_names(js *names, const js *place, bool is_type)
{
    const char *type = source_from(place);
    if (!word_length(type))
        return;
    const char *at = after_blanks(type + word_length(type));
    const bool may_be_product = *at == '*' && !is_type;
    char *name = take_declarator(&at);
    bool declares = *name && (!may_be_product || (at[0] == '=' && at[1] != '='));
    while (declares) {
        js_set(names, name, NULL);
        at = after_comma(at);
        if (!at)
            break;
        free(name);
        name = take_declarator(&at);
        declares = *name && *at && strchr("=,;[", *at);
    }
    free(name);
}
