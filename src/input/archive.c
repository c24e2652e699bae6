/* An archive that can be opened again is surveyed in one pass and read in later ones. One on a
 * pipe is read as it comes. */
#include "input/folder.h"
#include "input/mydumper.h"
#include "input/shell.h"
#include "input/unpack.h"

/* Going back means unpacking from the start. The plan's own order is kept while that costs no more
 * than this many passes and bytes, which keeps the time linear. */
#define SPARE_PASSES 4
#define SPARE_BYTES (256 * MiB)
#define REOPENING_BYTES (256 * KiB)

#define UNORDERED_HINT                                                                             \
    "give the archive as a file, or unpack its schema files and name them before the '-'"

struct archive {
    struct walk *walk;
    struct origin *origin;
    struct plan plan;
    struct unpacker *unpacker;
    struct archive_file current;
    bool schema_given; /* by an earlier operand */
    /* Of a pipe: each file as it was understood when it went by. */
    LIST(struct plan_file) streamed;
    struct map early_rows; /* by the stem of the schema file that they lacked */
    const struct plan_file *first_rows;
    bool rows_led; /* they came before anything that could create a table */
};

static bool start_pass(struct archive *archive, struct content *content, struct error *err)
{
    archive->unpacker = unpacker_open(&content->bytes->stream, err);
    archive->current = (struct archive_file){0};
    content->bytes = NULL;
    return archive->unpacker || fail_at(err, "%s", archive->origin->name);
}

static bool next_file(struct archive *archive, struct error *err)
{
    return unpacker_next(archive->unpacker, &archive->current, err) ||
           fail_at(err, "%s", archive->origin->name);
}

static bool open_current(struct archive *archive, const struct plan_file *file,
                         struct content *content, struct error *err)
{
    return content_open(content, archive->current.stream, file->member.exact, err) ||
           fail_at(err, "%s", file->member.name);
}

/* Rows in SQL are matched to a schema by names such as t-schema.sql, and text by its own. */
static struct view table_stem(const struct plan_file *file)
{
    struct view stem = file->name.stem;
    const char *end = stem.data;

    if (view_ends_with(stem, "-schema") || view_ends_with(stem, "-data"))
        return view_between(stem.data, memrchr(stem.data, '-', stem.len));
    while (end != view_end(stem)) {
        struct view rest = stem;

        end = view_end(stem);
        if (file_name_take_digits(&rest).len > 0 && view_ends_with(rest, "."))
            stem.len = rest.len - 1;
    }
    return stem;
}

/* Whether rows that the schema file may be meant for have gone by without it. */
static const struct plan_file *rows_before(const struct archive *archive,
                                           const struct plan_file *schema)
{
    const struct plan_file *rows = map_get(&archive->early_rows, table_stem(schema));

    return rows || schema->member.from_dumper ? rows : archive->first_rows;
}

static bool has_own_schema(struct plan *plan, const struct plan_file *file)
{
    struct view stem = table_stem(file);
    const struct plan_file *sibling = plan_find(plan, "%.*s.sql", VIEW_ARGS(stem));

    return (sibling && sibling->role == ROLE_SCHEMA) ||
           plan_find(plan, "%.*s-schema.sql", VIEW_ARGS(stem));
}

static bool stream_rows(struct archive *archive, struct plan_file *file, struct content *content,
                        struct error *err)
{
    bool early = !has_own_schema(&archive->plan, file);

    if (!file->member.exact && shell_names_chunk(file))
        return fail_input(err,
                          "%s: these rows come before their metadata; give the archive as a "
                          "file, not on a pipe",
                          file->member.name);
    if (early && !map_put(&archive->early_rows, table_stem(file), file, err))
        return false;
    if (early && !archive->first_rows && !file->member.optional &&
        (file->outline.has_rows || !file->outline.dump)) {
        archive->first_rows = file;
        archive->rows_led = !archive->walk->had_sql;
    }
    if (folder_visit(archive->walk, file, content, err))
        return true;
    if (early && !archive->schema_given && err->kind == ERROR_INPUT)
        error_append(err, "; if their schema comes later, " UNORDERED_HINT);
    return false;
}

static bool stream_file(struct archive *archive, struct plan_file *file, struct content *content,
                        struct error *err)
{
    const struct plan_file *rows = file->role == ROLE_SCHEMA ? rows_before(archive, file) : NULL;

    if (file->role == ROLE_DUMP && archive->rows_led)
        rows = archive->first_rows;
    if (file->role == ROLE_ROWS)
        return stream_rows(archive, file, content, err);
    if (rows && !archive->schema_given)
        return fail_input(err, "%s: the rows of %s come before this schema; " UNORDERED_HINT,
                          file->member.name, rows->path);
    if (rows) {
        notify(archive->plan.notices, "%s: passed over: the schema was given before the archive",
               file->member.name);
        return true;
    }
    return folder_visit(archive->walk, file, content, err);
}

/* A view's own file is read only to drop a stand-in table that has gone by. */
static bool classify_streamed(struct plan *plan, struct plan_file *file, struct error *err)
{
    const struct plan_file *stand_in = mydumper_stand_in(plan, file);

    if (!plan_classify(plan, file, err))
        return false;
    if (stand_in && stand_in->role == ROLE_SCHEMA) {
        file->role = ROLE_DUMP;
        file->member.database = stand_in->member.database;
    }
    return true;
}

static bool meet_file(struct archive *archive, struct error *err)
{
    struct plan *plan = &archive->plan;
    struct plan_file *file = plan_add(plan, archive->current.path, archive->current.size, err);
    bool streams = !archive->origin->repeatable;
    struct content content = {0};

    if (!file)
        return false;
    file->offset = archive->current.offset;
    file->symbolic = archive->current.symbolic;

    bool surveys = plan_needs_survey(plan, file);
    bool opened = surveys && open_current(archive, file, &content, err);
    bool ok = !surveys || folder_survey(plan, file, &content, opened, err);

    if (ok && streams) {
        ok = classify_streamed(plan, file, err) && LIST_PUSH(archive->streamed, err, *file);
        if (ok && file->role <= ROLE_ROWS)
            ok = (surveys ? opened : open_current(archive, file, &content, err)) &&
                 stream_file(archive, file, &content, err);
    }
    content_close(&content);
    return ok || walk_tolerates(archive->walk, err);
}

static bool first_pass(struct archive *archive, struct error *err)
{
    while (next_file(archive, err)) {
        if (!archive->current.path)
            return true;
        if (!meet_file(archive, err))
            return false;
    }
    return walk_tolerates(archive->walk, err);
}

/* Files that came later may show that an earlier one was misread. */
static bool check_streamed(struct archive *archive, struct error *err)
{
    LIST_EACH (then, archive->streamed) {
        struct plan_file now = *then;

        if (!plan_classify(&archive->plan, &now, err))
            return false;
        if (now.role > ROLE_ROWS)
            continue;
        if (now.role != then->role || now.member.utc != then->member.utc ||
            now.member.exact != then->member.exact ||
            (now.role != ROLE_DATABASE && !same_text(now.member.database, then->member.database)))
            return fail_input(err,
                              "%s: it comes before the files that say how to read it; give "
                              "the archive as a file, not on a pipe",
                              now.member.name);
    }
    return true;
}

static int compare_places(const void *a, const void *b)
{
    const struct plan_file *x = *(struct plan_file *const *)a, *y = *(struct plan_file *const *)b;

    if (x->role != y->role)
        return x->role < y->role ? -1 : 1;
    return (x->offset > y->offset) - (x->offset < y->offset);
}

static void limit_passes(struct plan *plan, uint64_t length)
{
    struct plan_file **files = plan->files.items;
    uint64_t cost = 0;

    for (size_t i = 1; i < plan->first_unread; i++)
        if (files[i]->offset < files[i - 1]->offset)
            cost += files[i - 1]->offset + files[i - 1]->size + REOPENING_BYTES;
    if (cost <= SPARE_PASSES * length + SPARE_BYTES)
        return;
    qsort(files, plan->first_unread, sizeof(struct plan_file *), compare_places);
    notify(plan->notices, "%s: its files are read in the archive's order, not by name", plan->name);
}

static bool go_to(struct archive *archive, const struct plan_file *file, struct error *err)
{
    if (!archive->current.path || archive->current.offset >= file->offset) {
        struct content content;

        unpacker_close(archive->unpacker);
        archive->unpacker = NULL;
        archive->walk->progress.total += archive->origin->size;
        if (!walk_open(archive->walk, archive->origin, true, &content, err) ||
            !start_pass(archive, &content, err))
            return false;
    }
    do
        if (!next_file(archive, err))
            return false;
    while (archive->current.path && archive->current.offset < file->offset);
    return same_text(archive->current.path, file->path) ||
           fail_input(err, "%s: it changed while it was being read", archive->origin->name);
}

static bool read_by_plan(struct archive *archive, struct error *err)
{
    struct plan *plan = &archive->plan;

    limit_passes(plan, archive->origin->size + archive->current.offset);
    for (size_t i = 0; i < plan->first_unread; i++) {
        const struct plan_file *file = plan->files.items[i];
        struct content content = {0};
        bool ok = go_to(archive, file, err) && open_current(archive, file, &content, err) &&
                  folder_visit(archive->walk, file, &content, err);

        content_close(&content);
        if (!ok && !walk_tolerates(archive->walk, err))
            return false;
    }
    return true;
}

bool archive_walk(struct walk *walk, struct origin *origin, struct content *content,
                  struct error *err)
{
    struct archive archive = {
        .walk = walk,
        .origin = origin,
        .plan = {.name = origin->name, .notices = &walk->options->notices},
        .schema_given = walk->had_sql,
    };
    bool ok = start_pass(&archive, content, err) && first_pass(&archive, err) &&
              check_streamed(&archive, err) && folder_settle(walk, &archive.plan, err) &&
              (!origin->repeatable || read_by_plan(&archive, err));

    unpacker_close(archive.unpacker);
    LIST_RESET(archive.streamed);
    map_reset(&archive.early_rows);
    plan_reset(&archive.plan);
    return ok;
}
