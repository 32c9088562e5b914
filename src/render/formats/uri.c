#include "render/formats/uri.h"

#include "os/file.h"

static char *encoded(const char *path)
{
    struct text uri = {0};
    text_put(&uri, *path == '/' ? "file://" : "");
    for (; *path; path++) {
        if (is_identifier_char(*path) || strchr("/.-~", *path))
            text_char(&uri, *path);
        else
            text_format(&uri, "%%%02X", (unsigned char)*path);
    }
    return text_take(&uri);
}

/* With its final slash. */
static char *working_directory(void)
{
    char *resolved = path_resolve("");
    char *directory = path_join(resolved, "");
    free(resolved);
    return directory;
}

/* What precedes ".." may be a link, so only the file system knows the parent. */
static char *parent_of(const char *path)
{
    char *resolved = path_resolve(path);
    char *parent = path_directory(resolved);
    free(resolved);
    return parent;
}

static char *normalised(const char *start, const char *path)
{
    struct list segments = {0};
    list_split(&segments, path, "/");
    char *result = xstrdup(start);
    for (size_t i = 0; i < segments.count; i++) {
        const char *segment = segments.items[i];
        if (equal(segment, "."))
            continue;
        char *next = equal(segment, "..") ? parent_of(result) : path_join(result, segment);
        free(result);
        result = next;
    }
    list_free(&segments);
    return result;
}

char *uri_of_path(const char *path)
{
    char *base = working_directory();
    char *absolute = normalised(*path == '/' ? "/" : base, path);
    const bool relative = *path != '/' && starts_with(absolute, base);
    char *uri = encoded(absolute + (relative ? strlen(base) : 0));
    free(absolute);
    free(base);
    return uri;
}

char *uri_of_working_directory(void)
{
    char *directory = working_directory();
    char *uri = encoded(directory);
    free(directory);
    return uri;
}
