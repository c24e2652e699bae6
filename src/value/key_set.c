#include "value/key_digest.h"
#include "value/number_set.h"

#define PREFETCH_ROWS 16

struct key_set {
    const struct key_plan *keys;
    size_t key_count;
    struct number_set seen[]; /* one for each key */
};

struct key_set *key_set_new(const struct key_plan *keys, size_t key_count, struct error *err)
{
    struct key_set *set = allocate(1, sizeof *set + key_count * sizeof(struct number_set), err);

    if (set) {
        set->keys = keys;
        set->key_count = key_count;
    }
    return set;
}

void key_set_free(struct key_set *set)
{
    for (size_t i = 0; set && i < set->key_count; i++)
        number_set_reset(&set->seen[i]);
    free(set);
}

/* Looks only at the rows before `repeat->row`, so that the earliest repeat of any key is named. */
static bool add_key(struct key_set *set, size_t key, const char *digest, struct key_repeat *repeat,
                    struct error *err)
{
    size_t rows = load_u64(digest), end = repeat->key ? repeat->row : rows;
    const char *numbers = digest + sizeof(uint64_t), *whole = numbers + rows * sizeof(uint64_t);

    for (size_t row = 0; row < end; row++, numbers += sizeof(uint64_t)) {
        bool was_there = false;

        if (row + PREFETCH_ROWS < end)
            number_set_prefetch(&set->seen[key],
                                load_u64(numbers + PREFETCH_ROWS * sizeof(uint64_t)));
        if (whole[row] && !number_set_add(&set->seen[key], load_u64(numbers), &was_there, err))
            return false;
        if (was_there) {
            *repeat = (struct key_repeat){&set->keys[key], row};
            break;
        }
    }
    return true;
}

bool key_set_add(struct key_set *set, struct view digests, struct key_repeat *repeat,
                 struct error *err)
{
    *repeat = (struct key_repeat){0};
    for (size_t key = 0, at = 0; at < digests.len; key++) {
        if (!add_key(set, key, digests.data + at, repeat, err))
            return false;
        at += digest_bytes(load_u64(digests.data + at));
    }
    return true;
}
