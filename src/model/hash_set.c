#include "model/hash_set.h"

static uint64_t *slot_for(const struct hash_set *set, uint64_t hash)
{
    size_t at = (size_t)(hash ^ hash >> 32) & (set->capacity - 1);
    while (set->slots[at] && set->slots[at] != hash)
        at = (at + 1) & (set->capacity - 1);
    return &set->slots[at];
}

static void grow(struct hash_set *set)
{
    const struct hash_set old = *set;
    set->capacity = size_max(16, 2 * old.capacity);
    set->slots = xcalloc(set->capacity, sizeof *set->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_for(set, old.slots[i]) = old.slots[i];
    free(old.slots);
}

bool hash_set_add(struct hash_set *set, uint64_t hash)
{
    if (2 * set->count >= set->capacity)
        grow(set);
    hash += !hash;
    uint64_t *slot = slot_for(set, hash);
    if (*slot)
        return false;
    *slot = hash;
    set->count++;
    return true;
}

void hash_set_free(struct hash_set *set)
{
    free(set->slots);
    *set = (struct hash_set){0};
}
