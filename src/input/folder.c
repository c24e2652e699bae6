#include "input/folder.h"

#include "input/share.h"

struct stored_file {
    struct origin origin;
    struct store *store;
    const char *path;
};

static struct stream *open_stored(struct origin *origin, struct error *err)
{
    struct stored_file *file = (struct stored_file *)origin;

    return file->store->ops->open(file->store, file->path, err);
}

bool folder_survey(struct plan *plan, struct plan_file *file, struct content *content, bool opened,
                   struct error *err)
{
    if (opened && !plan_survey(plan, file, content->bytes, err))
        return false;
    if (opened && peek_check(content->bytes, err))
        return true;
    return err->kind == ERROR_INPUT || err->kind == ERROR_CUT;
}

static bool keep_text(struct walk *walk, const char *text, const char **kept, struct error *err)
{
    return !text || (*kept = arena_string(&walk->arena, view_of(text), err));
}

bool folder_settle(struct walk *walk, struct plan *plan, struct error *err)
{
    if (!plan_finish(plan, err) || !keep_text(walk, plan->binlog.file, &walk->binlog.file, err) ||
        !keep_text(walk, plan->binlog.gtid_set, &walk->binlog.gtid_set, err))
        return false;
    if (plan->binlog.file)
        walk->binlog.offset = plan->binlog.offset;
    if (plan->missing.kind == ERROR_NONE)
        return true;
    *err = plan->missing;
    return walk_tolerates(walk, err);
}

bool folder_visit(struct walk *walk, const struct plan_file *file, struct content *content,
                  struct error *err)
{
    content->bytes->promised = file->promised;
    return walk_visit(walk, content, &file->member, err);
}

static bool survey_files(struct plan *plan, struct store *store, struct error *err)
{
    /* Metadata goes first, as it spares opening the files that it describes. */
    for (int metadata = 1; metadata >= 0; metadata--) {
        LIST_EACH (file, plan->files)
            if (plan_is_metadata(*file) == metadata && plan_needs_survey(plan, *file) &&
                !store_expect(store, (*file)->path, (*file)->size, err))
                return false;
        LIST_EACH (entry, plan->files) {
            struct plan_file *file = *entry;
            struct content content;

            if (plan_is_metadata(file) != metadata || !plan_needs_survey(plan, file))
                continue;

            bool opened =
                content_open(&content, store->ops->open(store, file->path, err), false, err);
            bool ok = folder_survey(plan, file, &content, opened, err);

            content_close(&content);
            if (!ok)
                return false;
        }
    }
    return true;
}

static bool list_files(struct plan *plan, struct store *store, struct error *err)
{
    store_listing listing = {0};
    bool ok = store->ops->list(store, &listing, err);

    LIST_EACH (entry, listing) {
        ok = ok && plan_add(plan, entry->path, entry->size, err);
        free(entry->path);
    }
    LIST_RESET(listing);
    return ok;
}

static bool read_files(struct walk *walk, struct origin *origin, const struct plan *plan,
                       struct store *store, struct error *err)
{
    for (size_t i = 0; i < plan->first_unread; i++) {
        const struct plan_file *file = plan->files.items[i];

        origin->size += file->size;
        if (!store_expect(store, file->path, file->size, err))
            return false;
    }
    walk->progress.total += origin->size;
    for (size_t i = 0; i < plan->first_unread; i++) {
        const struct plan_file *file = plan->files.items[i];
        struct stored_file stored = {
            {.name = file->member.name, .dealt = file->member.dealt, .open = open_stored},
            store,
            file->path};
        struct content content;
        bool ok = walk_open(walk, &stored.origin, file->member.exact, &content, err) &&
                  folder_visit(walk, file, &content, err);

        content_close(&content);
        origin->bytes += stored.origin.bytes;
        if (!ok && !walk_tolerates(walk, err))
            return false;
    }
    return true;
}

bool folder_walk(struct walk *walk, struct origin *origin, struct store *store, struct error *err)
{
    struct plan plan = {.name = origin->name, .notices = &walk->options->notices};
    bool ok = list_files(&plan, store, err) && survey_files(&plan, store, err) &&
              folder_settle(walk, &plan, err) &&
              (walk->options->share.count == 0 || share_deal(walk, &plan, store, err)) &&
              read_files(walk, origin, &plan, store, err);

    plan_reset(&plan);
    return ok;
}
