#include "doctor/linux/rooted.h"

#include "os/file.h"

bool rooted_exists(const char *root, const char *path)
{
    char *rooted = xformat("%s%s", root, path);
    const bool found = path_exists(rooted);
    free(rooted);
    return found;
}

bool rooted_read(const char *root, const char *path, struct text *content)
{
    char *rooted = xformat("%s%s", root, path);
    struct text error = {0};
    const bool found = is_regular_file(rooted) && file_read(rooted, MIB, content, &error);
    text_free(&error);
    free(rooted);
    return found;
}

bool rooted_lines(const char *root, const char *path, struct list *lines)
{
    struct text content = {0};
    const bool found = rooted_read(root, path, &content);
    if (found)
        list_split(lines, content.data, "\n");
    text_free(&content);
    return found;
}

char *rooted_first_line(const char *root, const char *directory, const char *name)
{
    char *path = xformat("%s%s/%s", root, directory, name);
    char *line = file_first_line(path);
    free(path);
    return line;
}
