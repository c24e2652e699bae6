/* Growable arrays of any type. All zeros is an empty list. One thread uses a list at a time. */
#pragma once

#include "base/error.h"

#include <stdlib.h>

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends a value, which may be a compound literal. False when out of memory. */
#define LIST_PUSH(list, err, ...)                                                                  \
    (((list).count < (list).capacity ||                                                            \
      list_grow(&(list).items, &(list).capacity, sizeof *(list).items, err)) &&                    \
     ((list).items[(list).count] = (__VA_ARGS__), (list).count++, true))

/* Points `item` at each item in turn. The list must not grow meanwhile. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared. */
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         item && item != (list).items + (list).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Frees the array, but nothing that its items point to. */
#define LIST_RESET(list) (free((list).items), memset(&(list), 0, sizeof(list)))

/* For LIST_PUSH. `items` is the address of the array's pointer. */
bool list_grow(void *items, size_t *capacity, size_t item_size, struct error *err);

/* Whether the strings are owned is for the holder to say. */
typedef LIST(const char *) string_list;
