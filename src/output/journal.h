/* The work folder of an unfinished run. It holds scratch files, and records that name each file
 * elsewhere before the run touches it: so a later run can tell what a killed one left from what is
 * the user's. One thread uses a journal at a time. */
#pragma once

#include "base/map.h"
#include "store/store.h"

#define WORK_FOLDER ".dump2bq/"

struct journal {
    struct store *store;
    char run[17]; /* random, so that two runs never share a name */
    struct buffer unwritten;
    size_t records;
    size_t scratch_files;
    bool marked; /* the store has no locks, and holds a file that says whose it is */
    bool ousted; /* journal_check_claim() found another run there */
};

/* Borrows `store`, and writes nothing yet. */
bool journal_init(struct journal *journal, struct store *store, struct error *err);
/* Removes the records and the mark if `erase` is set, and frees the memory. */
void journal_close(struct journal *journal, bool erase);

/* Keeps other runs off the store. One that is in use, or holds anything without `force`, is a usage
 * error. Where a live run cannot be told from a dead one, `force` takes the store over. */
bool journal_claim(struct journal *journal, bool force, bool *empty, struct error *err);
/* Fails, with a usage error, if another run has taken the store over. */
bool journal_check_claim(struct journal *journal, struct error *err);

/* Adds a path to the next record. */
void journal_note(struct journal *journal, const char *path);
/* Writes that record, unless it is empty. */
bool journal_write(struct journal *journal, struct error *err);
/* A new path in the work folder, which lives in `arena`. */
const char *journal_scratch_path(struct journal *journal, struct arena *arena, struct error *err);

/* Removes what unfinished runs left, except the paths in `standing`. `*remaining` counts the files
 * that are then there. */
bool journal_clear_leftovers(struct journal *journal, const store_listing *listing,
                             const struct map *standing, size_t *remaining, struct error *err);
