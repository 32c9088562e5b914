/* The one container for sets and maps. Its keys are strings, in the order of their arrival. */
#ifndef CLPROBE_BASE_MAP_H
#define CLPROBE_BASE_MAP_H

#include "base/text.h"

/* A map uses whichever of the values it needs, and a set none. */
struct map_entry {
    const char *key;
    uint64_t number;
    /* The map frees the text, but not what the pointer leads to. */
    char *text;
    void *pointer;
    /* The map's own: its order. */
    struct map_entry *next;
};

/* It starts as zeros. An entry stays in place as more are added. */
struct map {
    struct lh_table *table;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define MAP_EACH(entry, map) \
    for (struct map_entry *entry = map_first(map); entry; entry = entry->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The entry with that key. A new one has a copy of the key, and zeros for its values. */
struct map_entry *map_put(struct map *map, const char *key) NEVER_NULL;
/* For a set: false if the key was there already. */
bool map_add(struct map *map, const char *key);
/* Adds copies of the other's entries, which replace those with the same keys. */
void map_extend(struct map *map, const struct map *other);
void map_free(struct map *map);

/* These take NULL for the map and for the key, and find nothing. */
struct map_entry *map_find(const struct map *map, const char *key);
bool map_has(const struct map *map, const char *key);
uint64_t map_number(const struct map *map, const char *key, uint64_t fallback);
const char *map_text(const struct map *map, const char *key);
void *map_pointer(const struct map *map, const char *key);
size_t map_count(const struct map *map);
struct map_entry *map_first(const struct map *map);

#endif
