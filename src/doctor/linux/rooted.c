#include "doctor/linux/parts.h"

bool rooted_exists(const char *root, const char *path)
{
    AUTO_FREE char *rooted = xformat("%s%s", root, path);
    return path_exists(rooted);
}

bool rooted_read(const char *root, const char *path, struct text *content)
{
    AUTO_FREE char *rooted = xformat("%s%s", root, path);
    return is_regular_file(rooted) && file_read(rooted, MIB, content, NULL);
}

bool rooted_lines(const char *root, const char *path, struct list *lines)
{
    AUTO(text_free) struct text content = {0};
    if (!rooted_read(root, path, &content))
        return false;
    list_split(lines, content.data, "\n");
    return true;
}

char *rooted_first_line(const char *root, const char *directory, const char *name)
{
    AUTO_FREE char *path = xformat("%s%s/%s", root, directory, name);
    return file_first_line(path);
}
