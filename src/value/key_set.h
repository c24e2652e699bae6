/* Finds repeated keys, comparing text as its collation would. Workers digest a batch's keys in any
 * order; then one thread at a time adds the digests to the table's set. */
#pragma once

#include "value/batch.h"

/* A unique key in terms of a schema's fields, hidden ones included. */
struct key_plan {
    const char *name;
    const struct key_field {
        size_t field;
        uint32_t prefix; /* as in struct key_part */
    } * parts;
    size_t part_count;
};

/* Appends to `digests` what stands for each row's keys. A key with a NULL in it never repeats. */
bool keys_digest(const struct key_plan *keys, size_t key_count, const struct batch *batch,
                 struct buffer *digests, struct error *err);

struct key_set;

/* Borrows `keys`. */
struct key_set *key_set_new(const struct key_plan *keys, size_t key_count, struct error *err);
/* Accepts NULL. */
void key_set_free(struct key_set *set);

struct key_repeat {
    const struct key_plan *key; /* NULL if none repeats */
    size_t row;                 /* in the batch, from 0 */
};

/* Adds the digests of one batch, and stops at a repeat. Fails only for want of memory. */
bool key_set_add(struct key_set *set, struct view digests, struct key_repeat *repeat,
                 struct error *err);
