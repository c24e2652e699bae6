#include "output/journal.h"

#include "base/interrupt.h"
#include "output/manifest.h"
#include "store/crc32c.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

#define MARK_PATH WORK_FOLDER "owner"
/* A record is a series of paths, each ended by a NUL, so that a torn one names nothing by half. */
#define RECORD_PREFIX WORK_FOLDER "journal-"

struct work_path {
    char text[64];
};

static struct work_path work_path(const struct journal *journal, const char *prefix, size_t number)
{
    struct work_path path;

    snprintf(path.text, sizeof path.text, "%s%s-%zu", prefix, journal->run, number);
    return path;
}

bool journal_init(struct journal *journal, struct store *store, struct error *err)
{
    uint64_t run;

    *journal = (struct journal){.store = store};
    if (getrandom(&run, sizeof run, 0) != sizeof run)
        return fail_errno(err, "cannot get random bytes");
    snprintf(journal->run, sizeof journal->run, "%016" PRIx64, run);
    return true;
}

void journal_close(struct journal *journal, bool erase)
{
    struct store *store = journal->store;
    struct error ignored;

    for (size_t i = 0; erase && i < journal->records; i++)
        erase = store->ops->remove(store, work_path(journal, RECORD_PREFIX, i).text, &ignored);
    if (erase && journal->marked)
        store->ops->remove(store, MARK_PATH, &ignored);
    buffer_reset(&journal->unwritten);
}

static bool look_at_listing(struct journal *journal, enum occupancy *found, struct error *err)
{
    store_listing listing = {0};
    bool ok = journal->store->ops->list(journal->store, &listing, err);

    *found = listing.count > (journal->marked ? 1 : 0) ? PLACE_OCCUPIED : PLACE_EMPTY;
    store_listing_reset(&listing);
    return ok;
}

static bool claim_by_mark(struct journal *journal, bool force, enum occupancy *found,
                          struct error *err)
{
    struct store *store = journal->store;
    bool existed = false;

    /* The first look spares an occupied place any write. Only the second is proof. */
    if (!force && !look_at_listing(journal, found, err))
        return false;
    if (!force && *found == PLACE_OCCUPIED)
        return true;
    if (!store->ops->put(store, MARK_PATH, view_of(journal->run), force ? NULL : &existed, err))
        return false;
    journal->marked = !existed;
    *found = PLACE_BUSY;
    return existed || look_at_listing(journal, found, err);
}

bool journal_claim(struct journal *journal, bool force, bool *empty, struct error *err)
{
    struct store *store = journal->store;
    enum occupancy found;

    if (store->ops->claim ? !store->ops->claim(store, 0, &found, err)
                          : !claim_by_mark(journal, force, &found, err))
        return false;
    if (found == PLACE_BUSY)
        return fail_usage(err,
                          "%s is in use by another run of dump2bq; wait for it, or choose another "
                          "--output",
                          store->name);
    if (found == PLACE_OCCUPIED && !force)
        return fail_usage(err,
                          "%s is not empty; choose another --output, or add --force to replace an "
                          "earlier result",
                          store->name);
    *empty = found == PLACE_EMPTY;
    return true;
}

bool journal_check_claim(struct journal *journal, struct error *err)
{
    struct buffer owner = {0};
    struct error problem;
    bool known, ours;

    if (!journal->marked)
        return true;
    known = store_read(journal->store, MARK_PATH, &owner, &problem) || problem.kind == ERROR_INPUT;
    ours = view_equal(buffer_view(&owner), view_of(journal->run));
    buffer_reset(&owner);
    if (!known) {
        *err = problem;
        return false;
    }
    journal->marked = ours;
    journal->ousted = !ours;
    return ours ||
           fail_usage(err, "another run of dump2bq has taken over %s", journal->store->name);
}

void journal_note(struct journal *journal, const char *path)
{
    buffer_append(&journal->unwritten, path, strlen(path) + 1);
}

static bool write_record(struct store *store, const char *path, struct view record,
                         struct error *err)
{
    struct sink *sink;

    /* In a bucket only put() has arrived when it returns. Here it would wait for the disk. */
    if (store->remote)
        return store->ops->put(store, path, record, NULL, err);
    sink = store->ops->create(store, path, err);
    if (sink && sink->write(sink, record, err))
        return sink->finish(sink, crc32c_update(0, record), err);
    if (sink)
        sink->abort(sink);
    return false;
}

bool journal_write(struct journal *journal, struct error *err)
{
    struct view record = buffer_view(&journal->unwritten);

    if (!buffer_check(&journal->unwritten, err))
        return false;
    journal->unwritten.len = 0;
    return record.len == 0 ||
           write_record(journal->store, work_path(journal, RECORD_PREFIX, journal->records++).text,
                        record, err);
}

const char *journal_scratch_path(struct journal *journal, struct arena *arena, struct error *err)
{
    struct work_path path = work_path(journal, WORK_FOLDER "file-", journal->scratch_files++);

    return arena_string(arena, view_of(path.text), err);
}

static bool is_record(const char *path)
{
    return view_starts_with(view_of(path), RECORD_PREFIX);
}

static bool read_record(struct store *store, const char *path, struct map *named, struct error *err)
{
    struct buffer record = {0};
    bool ok = store_read(store, path, &record, err);
    struct view rest = buffer_view(&record);

    for (const char *end; ok && (end = memchr(rest.data, '\0', rest.len));) {
        ok = map_put(named, view_between(rest.data, end), named, err);
        rest = view_between(end + 1, view_end(rest));
    }
    buffer_reset(&record);
    return ok;
}

static bool is_leftover(struct view path, const struct map *named)
{
    return view_starts_with(path, WORK_FOLDER) ||
           view_starts_with(path, MANIFEST_NAME STORE_DRAFT_MARK) || map_get(named, path);
}

bool journal_clear_leftovers(struct journal *journal, const store_listing *listing,
                             const struct map *standing, size_t *remaining, struct error *err)
{
    struct store *store = journal->store;
    struct map named = {0};
    bool ok = true;

    *remaining = 0;
    LIST_EACH (entry, *listing)
        ok = ok && (!is_record(entry->path) || read_record(store, entry->path, &named, err));
    LIST_EACH (entry, *listing) {
        struct view path = view_of(entry->path);

        if (is_record(entry->path) || (journal->marked && strcmp(entry->path, MARK_PATH) == 0))
            continue;
        if (map_get(standing, path) || !is_leftover(path, &named))
            ++*remaining;
        else
            ok = ok && interrupt_check(err) && store->ops->remove(store, entry->path, err);
    }
    /* The records go last, in case this run is killed too. */
    ok = ok && store->ops->sync(store, err);
    LIST_EACH (entry, *listing)
        ok = ok && (!is_record(entry->path) || store->ops->remove(store, entry->path, err));
    map_reset(&named);
    return ok;
}
