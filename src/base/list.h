/* A list of strings that owns its items. */
#ifndef CLPROBE_BASE_LIST_H
#define CLPROBE_BASE_LIST_H

#include "base/text.h"

struct list {
    char **items;
    size_t count;
};

void list_add(struct list *list, const char *item);
void list_add_owned(struct list *list, char *item);
void list_extend(struct list *list, const struct list *more);
void list_add_once(struct list *list, const char *item);
/* Adds the non-empty pieces of string, which may be NULL. */
void list_split(struct list *list, const char *string, const char *separators);
bool list_has(const struct list *list, const char *item);
char *list_join(const struct list *list, const char *separator) NEVER_NULL;
/* Sorts the items from position first onwards. */
void list_sort(struct list *list, size_t first);
void list_free(struct list *list);

#endif
