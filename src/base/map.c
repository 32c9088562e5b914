#include "base/map.h"

#include <linkhash.h>

enum { FIRST_CAPACITY = 8 };

static struct map_entry *entry_of(const struct lh_entry *link)
{
    return link ? lh_entry_v(link) : NULL;
}

static void free_entry(struct lh_entry *link)
{
    free(entry_of(link)->text);
    free(entry_of(link));
}

struct map_entry *map_find(const struct map *map, const char *key)
{
    return map && map->table && key ? entry_of(lh_table_lookup_entry(map->table, key)) : NULL;
}

struct map_entry *map_put(struct map *map, const char *key)
{
    struct map_entry *entry = map_find(map, key);
    if (entry)
        return entry;
    if (!map->table)
        map->table = must_exist(lh_kchar_table_new(FIRST_CAPACITY, free_entry));
    const size_t size = strlen(key) + 1;
    entry = xcalloc(1, sizeof *entry + size);
    entry->key = memcpy(entry + 1, key, size);
    if (map->table->tail)
        entry_of(map->table->tail)->next = entry;
    if (lh_table_insert(map->table, entry->key, entry) != 0)
        die("out of memory");
    return entry;
}

bool map_add(struct map *map, const char *key)
{
    const size_t before = map_count(map);
    map_put(map, key);
    return map_count(map) > before;
}

void map_extend(struct map *map, const struct map *other)
{
    MAP_EACH (from, other) {
        struct map_entry *to = map_put(map, from->key);
        to->number = from->number;
        to->pointer = from->pointer;
        set_string(&to->text, from->text);
    }
}

void map_free(struct map *map)
{
    if (map->table)
        lh_table_free(map->table);
    map->table = NULL;
}

bool map_has(const struct map *map, const char *key)
{
    return map_find(map, key) != NULL;
}

uint64_t map_number(const struct map *map, const char *key, uint64_t fallback)
{
    const struct map_entry *entry = map_find(map, key);
    return entry ? entry->number : fallback;
}

const char *map_text(const struct map *map, const char *key)
{
    const struct map_entry *entry = map_find(map, key);
    return entry ? entry->text : NULL;
}

void *map_pointer(const struct map *map, const char *key)
{
    const struct map_entry *entry = map_find(map, key);
    return entry ? entry->pointer : NULL;
}

size_t map_count(const struct map *map)
{
    return map && map->table ? (size_t)lh_table_length(map->table) : 0;
}

struct map_entry *map_first(const struct map *map)
{
    return map && map->table ? entry_of(map->table->head) : NULL;
}
