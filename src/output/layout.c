#include "output/layout.h"

#include "base/buffer.h"

struct database_layout {
    const char *folder; /* NULL for the tables that have no database */
    struct name_scope table_names;
};

static struct database_layout *find_database(struct layout *layout, const char *name,
                                             struct error *err)
{
    /* With its NUL, no name is the same key as none. */
    struct view key = name ? (struct view){name, strlen(name) + 1} : VIEW("");
    struct database_layout *database = map_get(&layout->databases, key);

    if (database)
        return database;
    database = arena_allocate(&layout->arena, 1, sizeof *database, err);
    if (!database || !LIST_PUSH(layout->all, err, database))
        return NULL;
    database->table_names = (struct name_scope){.naming = layout->naming, .role = NAME_TABLE};
    layout->database_names.naming = layout->naming;
    layout->database_names.role = NAME_DATABASE;
    if (name &&
        !(database->folder = name_claim(&layout->database_names, name, &layout->arena, err)))
        return NULL;
    return map_put(&layout->databases, key, database, err) ? database : NULL;
}

bool layout_add(struct layout *layout, const char *database, const char *table,
                struct table_home *home, struct error *err)
{
    struct database_layout *parent = find_database(layout, database, err);
    char *folder;

    if (!parent)
        return false;
    home->folder = home->name = name_claim(&parent->table_names, table, &layout->arena, err);
    if (!home->name || !parent->folder)
        return home->name;
    folder = string_printf(err, "%s/%s", parent->folder, home->name);
    home->folder = folder ? arena_string(&layout->arena, view_of(folder), err) : NULL;
    free(folder);
    return home->folder;
}

void layout_reset(struct layout *layout)
{
    LIST_EACH (database, layout->all)
        name_scope_reset(&(*database)->table_names);
    LIST_RESET(layout->all);
    name_scope_reset(&layout->database_names);
    map_reset(&layout->databases);
    arena_reset(&layout->arena);
}
