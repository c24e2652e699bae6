#include "schema/table.h"

#include <strings.h>

struct column *table_column(const struct table *table, const char *name)
{
    LIST_EACH (column, table->columns)
        if (strcasecmp(column->name, name) == 0)
            return column;
    return NULL;
}

const struct key *table_primary_key(const struct table *table)
{
    LIST_EACH (key, table->keys)
        if (key->primary)
            return key;
    return NULL;
}

void table_reset(struct table *table)
{
    LIST_RESET(table->columns);
    LIST_RESET(table->keys);
}
