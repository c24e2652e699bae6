#include "input/mydumper.h"

#include <inttypes.h>

#define CHUNK_DIGITS 5
#define MAX_METADATA (64 * MiB)

static bool is_metadata_file(const struct plan_file *file)
{
    return view_is(file->name.base, "metadata");
}

/* Takes `suffix` off the end of `text`, if it is there. */
static bool take_suffix(struct view *text, const char *suffix)
{
    bool found = view_ends_with(*text, suffix);

    text->len -= found ? strlen(suffix) : 0;
    return found;
}

/* A database whose name would not do for a file is called mydumper_0 and so on. */
static bool defines_alias(const struct plan_file *file)
{
    return view_starts_with(file->name.base, "mydumper_") &&
           view_ends_with(file->name.base, "-schema-create");
}

bool mydumper_is_metadata(const struct plan_file *file)
{
    return is_metadata_file(file) || defines_alias(file);
}

/* The value of a line such as "Log: x", "File = x" or "# SOURCE_LOG_FILE = "x"". */
static bool value_of(struct view line, const char *key, struct view *value)
{
    if (view_starts_with(line, "# "))
        line = view_between(line.data + 2, view_end(line));
    if (!view_is((struct view){line.data, min_size(line.len, strlen(key))}, key))
        return false;
    *value = view_trim(view_between(line.data + strlen(key), view_end(line)));
    if (value->len >= 2 && value->data[0] == '"')
        *value = (struct view){value->data + 1, value->len - 2};
    return value->len > 0;
}

/* A GTID set goes on to the next line after each comma. */
static const char *read_gtid_set(struct plan *plan, struct view part, struct view *rest,
                                 struct error *err)
{
    plan->key.len = 0;
    buffer_append_view(&plan->key, part);
    while (view_ends_with(part, ","))
        buffer_append_view(&plan->key, part = sniff_take_line(rest));
    return buffer_check(&plan->key, err) ? arena_string(&plan->arena, buffer_view(&plan->key), err)
                                         : NULL;
}

/* Only the first section is about the server that was dumped; later ones are about its sources. */
static bool read_binlog(struct plan *plan, struct view text, struct error *err)
{
    struct input_binlog *binlog = &plan->binlog;
    bool own = false, ok = true;

    while (ok && text.len > 0) {
        struct view line = sniff_take_line(&text), value;

        if (view_starts_with(line, "SHOW ") || view_starts_with(line, "["))
            own = view_starts_with(line, "SHOW MASTER") || view_is(line, "[master]") ||
                  view_is(line, "[source]");
        else if (!own)
            continue;
        else if (value_of(line, "Log:", &value) || value_of(line, "File =", &value) ||
                 value_of(line, "SOURCE_LOG_FILE =", &value))
            ok = (binlog->file = arena_string(&plan->arena, value, err)) != NULL;
        else if (value_of(line, "Pos:", &value) || value_of(line, "Position =", &value) ||
                 value_of(line, "SOURCE_LOG_POS =", &value))
            binlog->offset = file_name_number(value);
        else if (value_of(line, "GTID:", &value) || value_of(line, "Executed_Gtid_Set =", &value))
            ok = (binlog->gtid_set = read_gtid_set(plan, value, &text, err)) != NULL;
    }
    return ok;
}

static bool survey_metadata(struct plan *plan, struct plan_file *file, struct peek *bytes,
                            struct error *err)
{
    struct view text = peek_ahead(bytes, CONTENT_HEAD);

    if (!view_contains(text, "Started dump at") && text.len > 0)
        return true;
    for (size_t want = CONTENT_HEAD; text.len >= want && want < MAX_METADATA;)
        text = peek_ahead(bytes, want *= 4);
    if (!view_contains(text, "Finished dump at") || file->name.extension.len > 0)
        plan_note_missing(plan, "%s does not say that mydumper finished", file->path);
    file->metadata = (struct view){arena_string(&plan->arena, text, err), text.len};
    return file->metadata.data && read_binlog(plan, text, err) &&
           map_put(&plan->mydumper_folders, file->name.folder, file, err);
}

static bool survey_alias(struct plan *plan, struct plan_file *file, struct view text,
                         struct error *err)
{
    const char *at = memchr(text.data, '`', text.len);

    if (!at)
        return true;
    plan->key.len = 0;
    for (at++; at + 1 < view_end(text) && (*at != '`' || *++at == '`'); at++)
        buffer_append_byte(&plan->key, *at);
    return buffer_check(&plan->key, err) &&
           (file->real_database = arena_string(&plan->arena, buffer_view(&plan->key), err));
}

static bool has_dot(struct view text)
{
    return memchr(text.data, '.', text.len) != NULL;
}

bool mydumper_survey(struct plan *plan, struct plan_file *file, struct peek *bytes,
                     struct error *err)
{
    bool is_create = view_ends_with(file->name.base, "-schema-create");

    if (is_metadata_file(file))
        return survey_metadata(plan, file, bytes, err);
    if (defines_alias(file) && !survey_alias(plan, file, peek_ahead(bytes, CONTENT_HEAD), err))
        return false;
    if (!is_create && !(file->outline.mydumper && has_dot(file->name.base)))
        return true;
    return map_put(&plan->mydumper_folders, file->name.folder, file, err);
}

static bool is_auxiliary(const struct plan_file *file)
{
    static const char *const endings[] = {
        "-schema-view", "-schema-triggers", "-schema-post", "-schema-sequence", "-tablespace",
    };
    struct view name = view_between(file->name.base.data, view_end(file->name.extension));

    for (size_t i = 0; i < ARRAY_LEN(endings); i++)
        if (view_ends_with(file->name.base, endings[i]))
            return true;
    return is_metadata_file(file) || view_ends_with(name, "-metadata") ||
           view_ends_with(name, "-checksum");
}

bool mydumper_owns(struct plan *plan, const struct plan_file *file)
{
    struct view base = file->name.base, extension = file->name.extension;

    return map_get(&plan->mydumper_folders, file->name.folder) &&
           (is_auxiliary(file) || ((view_is(extension, "sql") || view_is(extension, "dat")) &&
                                   (has_dot(base) || view_ends_with(base, "-schema-create"))));
}

bool mydumper_classify(struct plan *plan, struct plan_file *file, struct error *err)
{
    struct view database = file->name.base, stem = file->name.stem;

    file->role = ROLE_AUXILIARY;
    if (is_auxiliary(file))
        return true;
    if (view_is(file->name.extension, "dat"))
        return fail_input(err,
                          "%s: the files of mydumper --load-data and --csv are not read; dump "
                          "INSERT statements, which is its default",
                          file->member.name);
    if (take_suffix(&database, "-schema-create")) {
        file->role = ROLE_DATABASE;
    } else {
        database = view_between(database.data, memchr(database.data, '.', database.len));
        /* A view has a made-up table to stand in for it. */
        if (!take_suffix(&stem, "-schema"))
            file->role = ROLE_ROWS;
        else if (!plan_find(plan, "%.*s-schema-view.sql", VIEW_ARGS(stem)))
            file->role = ROLE_SCHEMA;
    }

    const struct plan_file *create = plan_find(plan, "%.*s%.*s-schema-create.sql",
                                               VIEW_ARGS(file->name.folder), VIEW_ARGS(database));

    file->member.from_dumper = true;
    file->member.database = create && create->real_database
                                ? create->real_database
                                : arena_string(&plan->arena, database, err);
    return file->member.database != NULL;
}

const struct plan_file *mydumper_stand_in(struct plan *plan, const struct plan_file *file)
{
    struct view stem = file->name.stem;

    return take_suffix(&stem, "-schema-view") ? plan_find(plan, "%.*s-schema.sql", VIEW_ARGS(stem))
                                              : NULL;
}

/* Takes the number off "db.t.00007". */
static bool take_chunk(const struct plan_file *file, struct view *stem, uint64_t *chunk)
{
    struct view rest = *stem, digits = file_name_take_digits(&rest);

    if (digits.len < CHUNK_DIGITS || !take_suffix(&rest, ".") ||
        !has_dot(view_between(file->name.base.data, view_end(rest))))
        return false;
    *stem = rest;
    *chunk = file_name_number(digits);
    return true;
}

/* Takes the two names from a line such as [`db`.`t`]. */
static bool is_table_section(struct view line, struct view *database, struct view *table)
{
    const char *between = memmem(line.data, line.len, "`.`", 3);

    if (!between || !view_starts_with(line, "[`") || !view_ends_with(line, "`]") ||
        between < line.data + 2 || between + 3 > view_end(line) - 2)
        return false;
    *database = view_between(line.data + 2, between);
    *table = view_between(between + 3, view_end(line) - 2);
    return true;
}

/* Newer releases list each table with its count of rows. */
static void check_listed(struct plan *plan, const struct plan_file *file)
{
    static const char *const firsts[] = {"", ".00000", ".00000.00000"};
    struct view database = {0}, table = {0}, rows;
    bool listed = false;

    for (struct view text = file->metadata; text.len > 0;) {
        struct view line = sniff_take_line(&text), folder = file->name.folder;

        if (view_starts_with(line, "["))
            listed = is_table_section(line, &database, &table) &&
                     plan_find(plan, "%.*s%.*s.%.*s-schema.sql", VIEW_ARGS(folder),
                               VIEW_ARGS(database), VIEW_ARGS(table));

        bool lacking = listed && value_of(line, "rows =", &rows) && file_name_number(rows) > 0;

        for (size_t i = 0; lacking && i < ARRAY_LEN(firsts); i++)
            lacking = !plan_find(plan, "%.*s%.*s.%.*s%s.sql", VIEW_ARGS(folder),
                                 VIEW_ARGS(database), VIEW_ARGS(table), firsts[i]);
        if (lacking)
            plan_note_missing(plan, "the first file of rows of %.*s.%.*s is missing",
                              VIEW_ARGS(database), VIEW_ARGS(table));
    }
}

/* A chunk that was split by size has a second number, and its first part may lack that. */
void mydumper_check(struct plan *plan, const struct plan_file *file)
{
    struct view stem = file->name.stem;
    uint64_t chunk;

    check_listed(plan, file);
    if (file->role != ROLE_ROWS || !mydumper_owns(plan, file))
        return;
    while (!plan_find(plan, "%.*s-schema.sql", VIEW_ARGS(stem)) && take_chunk(file, &stem, &chunk))
        if (chunk > 0 && !plan_find(plan, "%.*s.%05" PRIu64 ".sql", VIEW_ARGS(stem), chunk - 1) &&
            !plan_find(plan, "%.*s.%05" PRIu64 ".00000.sql", VIEW_ARGS(stem), chunk - 1) &&
            !(chunk == 1 && plan_find(plan, "%.*s.sql", VIEW_ARGS(stem))))
            plan_note_missing(plan, "the chunk %.*s.%05" PRIu64 ".sql is missing", VIEW_ARGS(stem),
                              chunk - 1);
}
