/* Seeded randomness for property tests: the same on every run and machine. */
#pragma once

#include "base/buffer.h"

struct random {
    uint64_t state; /* the seed; not 0 */
};

static inline uint64_t random_next(struct random *random)
{
    random->state ^= random->state >> 12;
    random->state ^= random->state << 25;
    random->state ^= random->state >> 27;
    return random->state * 0x2545F4914F6CDD1D;
}

static inline size_t random_below(struct random *random, size_t limit)
{
    return (size_t)(random_next(random) >> 11) % limit;
}

/* Appends `count` of the `pieces`, drawn at random. */
static inline void random_append(struct random *random, struct buffer *out, size_t count,
                                 const char *const *pieces, size_t piece_count)
{
    while (count-- > 0)
        buffer_append_string(out, pieces[random_below(random, piece_count)]);
}
