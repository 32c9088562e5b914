#include "run/options.h"

const char *assigned_value(const char *assignment)
{
    return strchr(assignment, '=') + 1;
}

const char *data_file_of(const char *assignment)
{
    const char *value = assigned_value(assignment);
    const char *mark = strchr(value, '@');
    const char *text = strstr(value, "text:");
    /* Only a type and an image's size come before a file; a text may hold anything. */
    return mark && mark[1] && (mark == value || mark[-1] == ':') && !(text && text < mark)
               ? mark + 1
               : NULL;
}

void data_files_of(const struct list *assignments, struct list *paths)
{
    for (size_t i = 0; i < assignments->count; i++)
        if (data_file_of(assignments->items[i]))
            list_add(paths, data_file_of(assignments->items[i]));
}
