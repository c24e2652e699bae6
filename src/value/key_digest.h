/* What keys_digest() writes and key_set_add() reads. For each key in turn: the count of rows, in 64
 * bits; a number of 64 bits for each row; and a byte for each row, 0 if its key has a NULL in it.
 *
 * The number of a key that is one integer is that integer, so it is exact and keeps its order. That
 * of any other is a hash. */
#pragma once

#include "value/key_set.h"

static inline size_t digest_bytes(size_t rows)
{
    return sizeof(uint64_t) + rows * (sizeof(uint64_t) + 1);
}
