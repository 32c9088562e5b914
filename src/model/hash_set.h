/* Remembers which 64-bit hashes it has seen, in a few bytes each. */
#ifndef CLPROBE_MODEL_HASH_SET_H
#define CLPROBE_MODEL_HASH_SET_H

#include "base/text.h"

struct hash_set {
    /* 0 marks a free slot. */
    uint64_t *slots;
    size_t capacity;
    size_t count;
};

/* False if the hash was there already. */
bool hash_set_add(struct hash_set *set, uint64_t hash);
void hash_set_free(struct hash_set *set);

#endif
