#include "input/plan.h"

#include "input/mydumper.h"
#include "input/shell.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

#define MOST_STRANGERS_NAMED 20
#define MAX_PATH_BYTES (4 * KiB)

static struct view plain_name(const struct plan_file *file)
{
    return view_between(file->path, view_end(file->name.extension));
}

struct plan_file *plan_find(struct plan *plan, const char *format, ...)
{
    char name[MAX_PATH_BYTES];
    va_list args;

    va_start(args, format);
    vsnprintf(name, sizeof name, format, args);
    va_end(args);
    return map_get(&plan->by_name, view_of(name));
}

void plan_note_missing(struct plan *plan, const char *format, ...)
{
    char cause[sizeof plan->missing.message];
    va_list args;

    if (plan->missing.kind != ERROR_NONE)
        return;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    error_set(&plan->missing, ERROR_CUT, "%s: the dump is incomplete: %s", plan->name, cause);
}

struct plan_file *plan_add(struct plan *plan, const char *path, uint64_t size, struct error *err)
{
    struct plan_file *file = arena_allocate(&plan->arena, 1, sizeof *file, err);

    if (!file || !(file->path = arena_string(&plan->arena, view_of(path), err)))
        return NULL;
    file->name = file_name_parse(view_of(file->path));
    file->size = size;

    bool slashed = view_ends_with(view_of(plan->name), "/");

    plan->key.len = 0;
    buffer_printf(&plan->key, "%s%s%s", plan->name, slashed ? "" : "/", path);
    if (!buffer_check(&plan->key, err) ||
        !(file->member.name = arena_string(&plan->arena, buffer_view(&plan->key), err)))
        return NULL;
    return LIST_PUSH(plan->files, err, file) && map_put(&plan->by_name, plain_name(file), file, err)
               ? file
               : NULL;
}

/* What file managers, editors and version control leave behind. */
static bool is_litter(const struct plan_file *file)
{
    struct view path = view_of(file->path);

    return file->symbolic || view_starts_with(file->name.base, ".") ||
           view_contains(path, "__MACOSX/") || view_contains(path, ".git/") ||
           view_ends_with(path, "~");
}

bool plan_is_metadata(const struct plan_file *file)
{
    return shell_is_metadata(file) || mydumper_is_metadata(file);
}

bool plan_needs_survey(struct plan *plan, const struct plan_file *file)
{
    if (is_litter(file))
        return false;
    /* Beside its schema it is rows, and a part must not have to open the data of the others. */
    if (file_name_is_text(&file->name) && plan_find(plan, "%.*s.sql", VIEW_ARGS(file->name.stem)))
        return false;
    return plan_is_metadata(file) || (!shell_owns(plan, file) && !mydumper_owns(plan, file));
}

bool plan_survey(struct plan *plan, struct plan_file *file, struct peek *bytes, struct error *err)
{
    if (shell_is_metadata(file))
        return shell_survey(plan, file, bytes, err);
    if (!file_name_is_text(&file->name) || sniff_is_dump(peek_ahead(bytes, CONTENT_HEAD)))
        file->outline = sniff_outline(bytes);
    return mydumper_survey(plan, file, bytes, err);
}

static enum file_role plain_role(const struct plan_file *file)
{
    const struct outline *outline = &file->outline;
    struct view extension = file->name.extension;
    bool shows_tables = outline->creates_table || outline->has_rows;
    bool is_spare = view_is(extension, "bak") || view_is(extension, "orig");

    if (file_name_is_text(&file->name) && !outline->dump)
        return ROLE_ROWS;
    if (!view_is(extension, "sql") && (!outline->dump || !shows_tables || is_spare))
        return ROLE_STRANGER;
    if (outline->has_rows)
        return outline->creates_table ? ROLE_DUMP : ROLE_ROWS;
    if (outline->creates_table)
        return ROLE_SCHEMA;
    return outline->creates_database ? ROLE_DATABASE : ROLE_ROWS;
}

bool plan_classify(struct plan *plan, struct plan_file *file, struct error *err)
{
    file->member = (struct member){.name = file->member.name};
    file->role = ROLE_STRANGER;
    if (is_litter(file))
        return true;
    if (shell_owns(plan, file))
        return shell_classify(plan, file, err);
    if (mydumper_owns(plan, file))
        return mydumper_classify(plan, file, err);
    file->role = plain_role(file);
    file->member.optional = view_is(file->name.extension, "txt");
    return true;
}

static int compare_files(const void *a, const void *b)
{
    const struct plan_file *x = *(struct plan_file *const *)a, *y = *(struct plan_file *const *)b;

    if (x->role != y->role)
        return x->role < y->role ? -1 : 1;

    /* By stem, so that t.sql comes before t.00001.sql. */
    int order = file_name_compare(x->name.stem, y->name.stem);

    return order ? order : strcmp(x->path, y->path);
}

static void name_strangers(const struct plan *plan)
{
    size_t count = 0;

    LIST_EACH (file, plan->files)
        if ((*file)->role == ROLE_STRANGER && count++ < MOST_STRANGERS_NAMED)
            notify(plan->notices, "%s: passed over: %s", (*file)->member.name,
                   (*file)->symbolic ? "a symbolic link" : "not a dump or a table's rows");
    if (count > MOST_STRANGERS_NAMED)
        notify(plan->notices, "%s: passed over %zu more files", plan->name,
               count - MOST_STRANGERS_NAMED);
}

static bool check_file(struct plan *plan, const struct plan_file *file, struct error *err)
{
    const struct plan_file *twin = map_get(&plan->by_name, plain_name(file));

    if (file->role <= ROLE_ROWS && twin != file)
        return fail_input(err, "%s: both %s and %s are there; leave one out", plan->name,
                          file->path, twin->path);
    shell_check(plan, file);
    mydumper_check(plan, file);
    return true;
}

bool plan_finish(struct plan *plan, struct error *err)
{
    LIST_EACH (file, plan->files) {
        if (!plan_classify(plan, *file, err))
            return false;
        plan->first_data += (*file)->role <= ROLE_SCHEMA;
        plan->first_unread += (*file)->role <= ROLE_ROWS;
    }
    if (plan->files.count > 0)
        qsort(plan->files.items, plan->files.count, sizeof(struct plan_file *), compare_files);
    LIST_EACH (file, plan->files)
        if (!check_file(plan, *file, err))
            return false;
    name_strangers(plan);
    return plan->first_unread > 0 || plan->missing.kind != ERROR_NONE ||
           fail_input(err, "%s: %s", plan->name,
                      plan->files.count ? "no file in it is a MySQL dump" : "it is empty");
}

void plan_reset(struct plan *plan)
{
    LIST_EACH (file, plan->files)
        json_decref((*file)->json);
    LIST_RESET(plan->files);
    map_reset(&plan->by_name);
    map_reset(&plan->mydumper_folders);
    map_reset(&plan->shell_tables);
    buffer_reset(&plan->key);
    arena_reset(&plan->arena);
}
