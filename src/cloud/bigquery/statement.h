/* The SQL of a load. Each function appends to `out`, whose failure the caller
 * checks. */
#pragma once

#include "cloud/bigquery/plan.h"

/* For any commit but COMMIT_REPLACE, which SQL cannot make without losing the table's settings. */
void statement_commit(struct buffer *out, const struct table_plan *table);

/* The rest serve a script, which must find out in SQL what a run finds out through the API. */

/* Fails unless the table's greatest mark is one that the increment can follow. */
void statement_check_order(struct buffer *out, const struct table_plan *table);
/* Fails, naming a column, unless the staging table has the table's columns and only nullable ones
 * besides. */
void statement_check_schema(struct buffer *out, const struct table_plan *table);
/* Fails unless the staging table has as many rows as the manifest says. */
void statement_check_rows(struct buffer *out, const struct table_plan *table);
/* Adds the nullable columns that the table lacks. False, with nothing appended, if none can be. */
bool statement_add_columns(struct buffer *out, const struct table_plan *table);
/* Declares the table's primary key on `id`. False, with nothing appended, if it has none. */
bool statement_add_key(struct buffer *out, const struct table_plan *table, struct table_id id);
