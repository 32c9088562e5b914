#include "base/path.h"

#include <ctype.h>

bool is_path_separator(char character)
{
    return character && strchr(PATH_SEPARATORS, character);
}

bool path_has_drive(const char *path)
{
    return ON_WINDOWS && isalpha((unsigned char)*path) && path[1] == ':';
}

size_t path_root_length(const char *path)
{
    if (path_has_drive(path))
        return 2 + (size_t)is_path_separator(path[2]);
    if (!ON_WINDOWS || strspn(path, PATH_SEPARATORS) != 2)
        return is_path_separator(*path);
    const char *share = path_next_tail(path + 2);
    const char *below = share ? path_next_tail(share) : NULL;
    return below ? (size_t)(below - path) : strlen(path);
}

bool path_is_absolute(const char *path)
{
    return path && path_root_length(path);
}

bool path_has_directory(const char *path)
{
    return path && strpbrk(path, PATH_SEPARATORS);
}

bool path_ends_in_separator(const char *path)
{
    return path && *path && is_path_separator(path[strlen(path) - 1]);
}

size_t path_trimmed_length(const char *path)
{
    size_t length = strlen(path);
    while (length && is_path_separator(path[length - 1]))
        length--;
    return length;
}

static int folded(char character)
{
    return !ON_WINDOWS ? character : character == '\\' ? '/' : tolower((unsigned char)character);
}

bool paths_are_equal(const char *a, const char *b)
{
    for (; folded(*a) == folded(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

bool path_is_below(const char *path, const char *directory)
{
    for (; *directory; directory++, path++)
        if (folded(*path) != folded(*directory))
            return false;
    return is_path_separator(*path);
}

bool path_ends_with(const char *path, const char *tail)
{
    return ends_with(path, tail) &&
           (equal(path, tail) || is_path_separator(path[strlen(path) - strlen(tail) - 1]));
}

const char *path_next_tail(const char *path)
{
    const char *separator = strpbrk(path, PATH_SEPARATORS);
    return separator ? separator + 1 : NULL;
}

bool path_is_plain(const char *path)
{
    /* Windows's short names have a tilde. */
    const char *allowed = ON_WINDOWS ? "/.-+~" : "/.-+";
    for (path += path_has_drive(path) ? 2 : 0; *path; path++)
        if (!is_identifier_char(*path) && !strchr(allowed, *path))
            return false;
    return true;
}

bool path_is_hidden(const char *path)
{
    for (; path; path = path_next_tail(path)) {
        const size_t length = strcspn(path, PATH_SEPARATORS);
        if (*path == '.' && length > 1 + (size_t)(path[1] == '.'))
            return true;
    }
    return false;
}

const char *path_base(const char *path)
{
    for (const char *tail = path + path_root_length(path); tail; tail = path_next_tail(tail))
        path = tail;
    return path;
}

char *path_directory(const char *path)
{
    return xstrndup(path, (size_t)(path_base(path) - path));
}

char *path_parent(const char *path)
{
    char *parent = path_directory(path);
    parent[size_max(path_root_length(parent), path_trimmed_length(parent))] = '\0';
    return parent;
}

char *path_join(const char *directory, const char *name)
{
    if (!*directory || path_is_absolute(name))
        return xstrdup(name);
    return xformat("%s%s%s", directory, path_ends_in_separator(directory) ? "" : "/", name);
}

static char *with_separator(const char *path, char separator)
{
    char *copy = xstrdup(path);
    for (char *at = copy; (at = strpbrk(at, PATH_SEPARATORS)); at++)
        *at = separator;
    return copy;
}

char *path_with_slashes(const char *path)
{
    return with_separator(path, '/');
}

char *path_with_own_separators(const char *path)
{
    return with_separator(path, BY_SYSTEM('/', '\\'));
}

void path_split(struct list *components, const char *path)
{
    list_split(components, path + path_root_length(path), PATH_SEPARATORS);
}

void path_list_split(struct list *paths, const char *value)
{
    list_split(paths, value, PATH_LIST_SEPARATOR);
}

char *path_list_join(const struct list *paths)
{
    return list_join(paths, PATH_LIST_SEPARATOR);
}

bool path_fits_list(const char *path)
{
    return !contains(path, PATH_LIST_SEPARATOR);
}
