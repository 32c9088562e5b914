#include "base/list.h"

void list_add_owned(struct list *list, char *item)
{
    *APPEND(list->items, list->count) = item;
}

void list_add(struct list *list, const char *item)
{
    list_add_owned(list, xstrdup(item));
}

void list_extend(struct list *list, const struct list *more)
{
    for (size_t i = 0; i < more->count; i++)
        list_add(list, more->items[i]);
}

void list_add_once(struct list *list, const char *item)
{
    if (!list_has(list, item))
        list_add(list, item);
}

void list_split(struct list *list, const char *string, const char *separators)
{
    while (string && *string) {
        const size_t length = strcspn(string, separators);
        if (length)
            list_add_owned(list, xstrndup(string, length));
        string += length + (string[length] != '\0');
    }
}

bool list_has(const struct list *list, const char *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (equal(list->items[i], item))
            return true;
    return false;
}

char *list_join(const struct list *list, const char *separator)
{
    struct text joined = {0};
    for (size_t i = 0; i < list->count; i++)
        text_format(&joined, "%s%s", i ? separator : "", list->items[i]);
    return text_take(&joined);
}

static int compare_items(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void list_sort(struct list *list, size_t first)
{
    if (list->count > first)
        qsort(list->items + first, list->count - first, sizeof *list->items, compare_items);
}

void list_free(struct list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct list){0};
}
