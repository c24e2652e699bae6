#include "output/site.h"

#include "base/interrupt.h"
#include "output/journal.h"
#include "output/part_store.h"

#include <time.h>

/* A file of the result that is being replaced. */
struct old_file {
    const char *path;
    const char *aside; /* where it has been moved, or NULL */
};

enum progress {
    WRITING,
    PUBLISHING, /* the new manifest may be there */
    COMMITTED,
};

struct site {
    struct store *store;
    const struct notices *notices;
    struct journal journal;
    bool staging;
    enum progress progress;
    bool winding_up;
    time_t confirmed_at;
    LIST(struct site_file *) files;
    struct map standing;             /* the paths of the old result, with its manifest */
    LIST(struct old_file) old_files; /* those that exist, the manifest first */
    struct arena arena;
};

static bool note_standing(void *context, const struct manifest_file *file, struct error *err)
{
    struct site *site = context;

    return map_put(&site->standing, view_of(file->path), site, err);
}

static bool read_old_manifest(struct site *site, struct error *err)
{
    struct manifest *old = manifest_load(site->store, err);
    bool ok = old && manifest_each_file(old, note_standing, site, err) &&
              map_put(&site->standing, VIEW(MANIFEST_NAME), site, err);

    if (!old && err->kind == ERROR_INPUT) {
        err->kind = ERROR_USAGE;
        error_append(err, "; --force cannot tell which files are dump2bq's, so remove the old "
                          "result yourself or choose another --output");
    }
    manifest_free(old);
    return ok;
}

static bool survey(struct site *site, enum site_mode mode, struct error *err)
{
    store_listing listing = {0};
    size_t remaining = 0;
    bool ok = site->store->ops->list(site->store, &listing, err);

    LIST_EACH (entry, listing)
        if (ok && strcmp(entry->path, MANIFEST_NAME) == 0)
            ok = read_old_manifest(site, err);
    ok = ok && (mode == SITE_MERGE || parts_each_file(&listing, note_standing, site, err));
    ok = ok && journal_clear_leftovers(&site->journal, &listing, &site->standing, &remaining, err);
    site->staging = remaining > 0;
    store_listing_reset(&listing);
    return ok;
}

struct site *site_open(struct store *store, enum site_mode mode, const struct notices *notices,
                       struct error *err)
{
    struct site *site = allocate(1, sizeof *site, err);
    bool empty;

    if (!site)
        return NULL;
    site->store = store;
    site->notices = notices;
    if (journal_init(&site->journal, store, err) &&
        journal_claim(&site->journal, mode != SITE_FRESH, &empty, err) &&
        (empty || survey(site, mode, err)))
        return site;
    site_close(site);
    return NULL;
}

static bool is_scratch(const struct site_file *file)
{
    return view_starts_with(view_of(file->path), WORK_FOLDER);
}

struct site_file *site_plan(struct site *site, const char *expected, struct error *err)
{
    struct site_file *file = arena_allocate(&site->arena, 1, sizeof *file, err);

    if (!file)
        return NULL;
    if (expected && !site->staging) {
        file->path = arena_string(&site->arena, view_of(expected), err);
        file->record = site->journal.records + 1;
        journal_note(&site->journal, expected);
    } else {
        file->path = journal_scratch_path(&site->journal, &site->arena, err);
    }
    return file->path && LIST_PUSH(site->files, err, file) ? file : NULL;
}

struct sink *site_create(struct site *site, struct site_file *file, struct error *err)
{
    if (site->journal.records < file->record && !journal_write(&site->journal, err))
        return NULL;
    file->created = true;
    return site->store->ops->create(site->store, file->path, err);
}

void site_wind_up(struct site *site)
{
    site->winding_up = true;
}

static bool still_holds_claim(struct site *site, struct error *err)
{
    if (site->winding_up && site->confirmed_at == time(NULL))
        return true;
    if (!journal_check_claim(&site->journal, err))
        return false;
    site->confirmed_at = site->winding_up ? time(NULL) : 0;
    return true;
}

bool site_finish(struct site *site, struct site_file *file, struct sink *sink, struct error *err)
{
    /* The name may by now be part of another run's result. */
    if (is_scratch(file) || still_holds_claim(site, err))
        return sink->finish(sink, file->crc32c, err);
    sink->abort(sink);
    return false;
}

static bool remove_file(struct site *site, struct site_file *file, struct error *err)
{
    if (file->created && !site->store->ops->remove(site->store, file->path, err))
        return false;
    file->created = false;
    return true;
}

static bool move_file(struct site *site, struct site_file *file, const char *to, struct error *err)
{
    struct error ignored;

    /* A copy, since a destination need not last until site_close(). */
    to = to ? arena_string(&site->arena, view_of(to), err) : NULL;
    if (!to)
        return false;
    if (!site->store->ops->move(site->store, file->path, to, err)) {
        /* In a bucket, a move that fails may have made its copy. */
        site->store->ops->remove(site->store, to, &ignored);
        return false;
    }
    file->path = to;
    return true;
}

static bool is_astray(const struct site_file *file)
{
    return file->destination && strcmp(file->path, file->destination) != 0;
}

static bool note_old_file(struct site *site, const char *path, struct error *err)
{
    struct old_file old = {arena_string(&site->arena, view_of(path), err), NULL};

    if (!old.path || !LIST_PUSH(site->old_files, err, old))
        return false;
    if (strcmp(path, MANIFEST_NAME) == 0) {
        site->old_files.items[site->old_files.count - 1] = site->old_files.items[0];
        site->old_files.items[0] = old;
    }
    journal_note(&site->journal, path);
    return true;
}

/* Lists the store afresh, since a run may take hours. */
static bool find_old_files(struct site *site, const struct map *destinations, struct error *err)
{
    store_listing listing = {0};
    bool ok = site->store->ops->list(site->store, &listing, err);

    LIST_EACH (entry, listing) {
        if (ok && map_get(&site->standing, view_of(entry->path)))
            ok = note_old_file(site, entry->path, err);
        else if (ok && map_get(destinations, view_of(entry->path)))
            ok = fail_usage(err,
                            "%s/%s is in the way, and no run of dump2bq is known to have written "
                            "it; move it, or choose another --output",
                            site->store->name, entry->path);
    }
    store_listing_reset(&listing);
    return ok;
}

/* Does all that can be done while the old result stands. */
static bool prepare(struct site *site, struct map *destinations, struct error *err)
{
    if (!journal_check_claim(&site->journal, err) ||
        !map_put(destinations, VIEW(MANIFEST_NAME), site, err))
        return false;
    LIST_EACH (item, site->files) {
        struct site_file *file = *item;

        if (file->destination ? !map_put(destinations, view_of(file->destination), file, err)
                              : !remove_file(site, file, err))
            return false;
        if (is_astray(file))
            journal_note(&site->journal, file->destination);
    }
    return (!site->staging || find_old_files(site, destinations, err)) &&
           journal_write(&site->journal, err) && site->store->ops->sync(site->store, err) &&
           interrupt_check(err);
}

static bool set_old_files_aside(struct site *site, struct error *err)
{
    struct store *store = site->store;

    LIST_EACH (old, site->old_files) {
        const char *aside = journal_scratch_path(&site->journal, &site->arena, err);

        if (!aside || !store->ops->move(store, old->path, aside, err))
            return false;
        old->aside = aside;
        /* The manifest must be gone for good before anything that it names is. */
        if (old == site->old_files.items && !store->ops->sync(store, err))
            return false;
    }
    return true;
}

static bool move_into_place(struct site *site, const struct map *destinations, struct error *err)
{
    /* Tables may have swapped names, so first free those that are wanted. */
    LIST_EACH (file, site->files)
        if (is_astray(*file) && map_get(destinations, view_of((*file)->path)) &&
            !move_file(site, *file, journal_scratch_path(&site->journal, &site->arena, err), err))
            return false;
    LIST_EACH (file, site->files)
        if (is_astray(*file) && !move_file(site, *file, (*file)->destination, err))
            return false;
    return site->store->ops->sync(site->store, err);
}

static bool publish(struct site *site, struct view manifest, struct error *err)
{
    struct store *store = site->store;

    if (!journal_check_claim(&site->journal, err))
        return false;
    site->progress = PUBLISHING;
    if (!store->ops->put(store, MANIFEST_NAME, manifest, NULL, err) ||
        !store->ops->sync(store, err))
        return false;
    site->progress = COMMITTED;
    return true;
}

bool site_commit(struct site *site, struct view manifest, struct error *err)
{
    struct map destinations = {0};
    bool ok = prepare(site, &destinations, err);

    /* Going back would take as long as going on. */
    interrupt_defer(true);
    ok = ok && set_old_files_aside(site, err) && move_into_place(site, &destinations, err) &&
         publish(site, manifest, err);
    interrupt_defer(false);
    map_reset(&destinations);
    return ok;
}

static bool remove_old_files(struct site *site, struct error *err)
{
    LIST_EACH (old, site->old_files)
        if (old->aside && !site->store->ops->remove(site->store, old->aside, err))
            return false;
    return true;
}

static bool restore_old_files(struct site *site, struct error *err)
{
    struct store *store = site->store;

    for (size_t i = site->old_files.count; i-- > 0;) {
        const struct old_file *old = &site->old_files.items[i];

        if (old->aside && ((i == 0 && !store->ops->sync(store, err)) ||
                           !store->ops->move(store, old->aside, old->path, err)))
            return false;
    }
    return true;
}

static bool roll_back(struct site *site, struct error *err)
{
    bool ousted;

    /* A store that does not answer is taken to be ours still. */
    (void)journal_check_claim(&site->journal, err);
    ousted = site->journal.ousted;
    if (site->progress == PUBLISHING && !ousted &&
        !site->store->ops->remove(site->store, MANIFEST_NAME, err))
        return false;
    LIST_EACH (file, site->files)
        if ((!ousted || is_scratch(*file)) && !remove_file(site, *file, err))
            return false;
    return ousted ? remove_old_files(site, err) : restore_old_files(site, err);
}

void site_close(struct site *site)
{
    struct error problem;
    bool tidy;

    if (!site)
        return;
    interrupt_defer(true);
    tidy = (site->progress == COMMITTED ? remove_old_files : roll_back)(site, &problem);
    if (!tidy)
        notify(site->notices, "%s; the next run with --force will clear what is left",
               problem.message);
    journal_close(&site->journal, tidy);
    interrupt_defer(false);
    LIST_RESET(site->files);
    LIST_RESET(site->old_files);
    map_reset(&site->standing);
    arena_reset(&site->arena);
    free(site);
}
