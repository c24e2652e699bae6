/* A hash table from bytes to pointers. All zeros is an empty map. It copies its keys and borrows
 * its values. One thread changes a map at a time. */
#pragma once

#include "base/arena.h"

struct map {
    struct map_entry *entries;
    size_t capacity;
    size_t count;
    struct arena keys;
};

uint64_t hash_bytes(struct view bytes);

/* NULL when the key has no value. */
void *map_get(const struct map *map, struct view key);
/* Replaces any earlier value; NULL takes it away. */
bool map_put(struct map *map, struct view key, void *value, struct error *err);
void map_reset(struct map *map);
