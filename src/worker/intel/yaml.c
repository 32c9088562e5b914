/* The part of YAML that a zebin's .ze_info is written in: nested blocks, and a value per line. */
#include "worker/intel/internal.h"

enum { MOST_LEVELS = 16 };

/* A mapping that is still open. */
struct level {
    js *object;
    /* The column of its keys. */
    size_t column;
    /* Its last key, if that had no value on its line. */
    const char *open_key;
};

static js *parse_value(const char *value)
{
    if (*value != '\'' && *value != '"')
        return js_string(value);
    AUTO(text_free) struct text plain = {0};
    const char escape = *value == '"' ? '\\' : '\'';
    for (const char *at = value + 1; *at && at[1]; at++) {
        at += *at == escape;
        text_char(&plain, *at);
    }
    return js_string(text_view(&plain));
}

static js *open_child(const struct level *parent, bool is_item)
{
    if (!is_item)
        return js_set(parent->object, parent->open_key, js_object());
    js *items = js_get(parent->object, parent->open_key);
    if (!js_is_array(items))
        items = js_set(parent->object, parent->open_key, js_array());
    return js_push(items, js_object());
}

/* Returns the new depth. The line is cut at its colon, and must outlive the levels. */
static size_t parse_line(char *line, struct level *levels, size_t depth)
{
    const size_t column = strspn(line, " -");
    const bool is_item = memchr(line, '-', column) != NULL;
    char *colon = strchr(line, ':');
    if (!colon)
        return depth;
    *colon = '\0';
    while (depth && levels[depth].column + is_item > column)
        depth--;
    if (column > levels[depth].column) {
        if (!levels[depth].open_key || depth + 1 == MOST_LEVELS)
            return depth;
        levels[depth + 1] = (struct level){open_child(&levels[depth], is_item), column};
        depth++;
    }
    const char *value = colon + 1 + strspn(colon + 1, " ");
    levels[depth].open_key = *value ? NULL : line + column;
    if (*value)
        js_set(levels[depth].object, line + column, parse_value(value));
    return depth;
}

js *ze_info_parse(const char *yaml)
{
    struct level levels[MOST_LEVELS] = {{js_object()}};
    AUTO(list_free) struct list lines = {0};
    list_split(&lines, yaml, "\n");
    for (size_t i = 0, depth = 0; i < lines.count; i++)
        depth = parse_line(lines.items[i], levels, depth);
    return levels[0].object;
}
