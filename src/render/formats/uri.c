#include "base/path.h"
#include "os/file.h"
#include "render/formats/sarif_parts.h"

static char *encoded(const char *path)
{
    struct text uri = {0};
    if (path_has_drive(path)) {
        text_format(&uri, "file:///%.2s", path);
        path += 2;
    } else if (path_is_absolute(path)) {
        /* The server of a Windows share is the URI's host. */
        text_put(&uri, path_root_length(path) > 1 ? "file:" : "file://");
    }
    for (; *path; path++) {
        if (is_path_separator(*path))
            text_char(&uri, '/');
        else if (is_identifier_char(*path) || strchr(".-~", *path))
            text_char(&uri, *path);
        else
            text_format(&uri, "%%%02X", (unsigned char)*path);
    }
    return text_take(&uri);
}

/* With its final separator. */
static char *working_directory(void)
{
    AUTO_FREE char *resolved = path_resolve("");
    return path_join(resolved, "");
}

/* What precedes ".." may be a link, so only the file system knows the parent. */
static char *parent_of(const char *path)
{
    AUTO_FREE char *resolved = path_resolve(path);
    resolved[size_max(path_trimmed_length(resolved), path_root_length(resolved))] = '\0';
    return path_directory(resolved);
}

static char *absolute_path(const char *base, const char *path)
{
    AUTO(list_free) struct list components = {0};
    path_split(&components, path);
    AUTO_FREE char *root = xstrndup(path, path_root_length(path));
    char *result = *root ? path_resolve(root) : xstrdup(base);
    EACH (component, components.items, components.count) {
        if (equal(*component, "."))
            continue;
        AUTO_FREE char *before = result;
        result = equal(*component, "..") ? parent_of(before) : path_join(before, *component);
    }
    return result;
}

char *uri_of_path(const char *path)
{
    AUTO_FREE char *base = working_directory();
    AUTO_FREE char *absolute = absolute_path(base, path);
    const bool relative = !path_is_absolute(path) && starts_with(absolute, base);
    return encoded(absolute + (relative ? strlen(base) : 0));
}

char *uri_of_working_directory(void)
{
    AUTO_FREE char *directory = working_directory();
    return encoded(directory);
}
