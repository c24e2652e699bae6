/* Gives each table its legal name and its folder. One thread uses a layout at a time. */
#pragma once

#include "base/list.h"
#include "schema/names.h"

/* Set `naming` and leave the rest zero. */
struct layout {
    enum naming naming;
    struct name_scope database_names;
    struct map databases;
    LIST(struct database_layout *) all;
    struct arena arena;
};

/* Both live as long as the layout. */
struct table_home {
    const char *name;
    const char *folder; /* "shop/orders" */
};

/* `database` may be NULL. No two calls give the same folder. */
bool layout_add(struct layout *layout, const char *database, const char *table,
                struct table_home *home, struct error *err);
void layout_reset(struct layout *layout);
