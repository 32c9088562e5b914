#include "base/path.h"
#include "render/formats/formats.h"

/* make drops each leading "./" before it looks at a name. */
static const char *without_leading_dots(const char *name)
{
    while (*name == '.' && is_path_separator(name[1]))
        name += 1 + strspn(name + 1, PATH_SEPARATORS);
    return name;
}

/* What the name has that no spelling makes safe on both sides of a rule's colon, or NULL. */
static const char *unsafe_part(const char *path)
{
    const char *name = without_leading_dots(path);
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            return "a control character";
    if (strpbrk(name, BY_SYSTEM(";=|\\", ";=|")))
        return "any of ; = | \\";
    /* .SECONDEXPANSION would undo the escape. */
    if (contains(name, "$(") || contains(name, "${"))
        return "$( or ${";
    if (strchr(name, '%') && strpbrk(name, "*?["))
        return "both % and a wildcard";
    if (*name == '~' || starts_with(name, "-l"))
        return "a leading ~ or -l";
    if (!*name || strchr(" &):", name[strlen(name) - 1]))
        return "a space, &, ) or : at the end, or nothing at all";
    if (*name == '.' && name[1] && !name[1 + strspn(name + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")])
        return "the form of a special target";
    return NULL;
}

static bool check_name(const char *name, struct text *error)
{
    const char *part = unsafe_part(name);
    return !part ||
           fail(error, "--depfile cannot list '%s': make misreads a name with %s", name, part);
}

bool depfile_accepts(const char *target, const struct map *paths, struct text *error)
{
    MAP_EACH (path, paths)
        if (!check_name(path->key, error))
            return false;
    return check_name(target, error);
}

static void add_make_word(struct text *text, const char *word, bool is_target)
{
    if (has_word("define undefine export unexport override private", word))
        text_put(text, "./");
    /* The tools of Windows know a drive's colon, and take a slash for a backslash. */
    if (path_has_drive(word)) {
        text_add(text, word, 2);
        word += 2;
    }
    for (; *word; word++) {
        if (strchr(" #:$*?[", *word) || (is_target && *word == '%'))
            text_char(text, *word == '$' ? '$' : '\\');
        text_char(text, (char)(is_path_separator(*word) ? '/' : *word));
    }
}

void depfile_add(struct text *text, const char *target, const struct map *paths)
{
    add_make_word(text, target, true);
    text_char(text, ':');
    MAP_EACH (path, paths) {
        text_put(text, " \\\n ");
        add_make_word(text, path->key, false);
    }
    text_char(text, '\n');
    /* Empty rules keep make going when a header is deleted, as with cc -MP. */
    MAP_EACH (path, paths) {
        /* ninja would take the escaped form for an output that nobody declared. */
        if (strchr(path->key, '%'))
            continue;
        text_char(text, '\n');
        add_make_word(text, path->key, true);
        text_put(text, ":\n");
    }
}
