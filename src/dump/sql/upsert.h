/* REPLACE, INSERT IGNORE and ON DUPLICATE KEY UPDATE are plain INSERTs so long as no key repeats.
 * Keys are remembered only for a table whose first statement is one of them, so that other dumps
 * pay nothing. For the reading thread; all of these are about the script's current INSERT. */
#pragma once

#include "dump/sql/script.h"

/* How far into a table's first statement its keys are watched, in case it turns out an upsert. */
#define UPSERT_WATCHED_BYTES (16 * MiB)

void upsert_start_watching(const struct script *script);
void upsert_stop_watching(const struct script *script);
/* The statement is an upsert, by its head or by its tail. `is_first` is of the table's. */
bool upsert_note_head(struct script *script, bool is_first, struct error *err);
bool upsert_note_tail(struct script *script, bool is_first, struct error *err);
