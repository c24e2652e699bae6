#include "base/list.h"

bool list_grow(void *items, size_t *capacity, size_t item_size, struct error *err)
{
    size_t larger = max_size(*capacity * 2, 4);
    void *array;

    memcpy(&array, items, sizeof array);
    array = reallocarray(array, larger, item_size);
    if (!array)
        return fail_memory(err);
    memcpy(items, &array, sizeof array);
    *capacity = larger;
    return true;
}
