#include "cloud/bigquery/statement.h"

#include "cloud/bigquery/definition.h"
#include "cloud/bigquery/labels.h"
#include "cloud/bigquery/quote.h"
#include "cloud/bigquery/resource.h"

#include <inttypes.h>

/* The table is `t` and the staging table `s`. */
static void append_column(struct buffer *out, const char *prefix, const char *name)
{
    buffer_append_string(out, prefix);
    quote_name(out, name);
}

static void append_columns(struct buffer *out, const struct table_plan *table, const char *prefix)
{
    LIST_EACH (column, table->source->columns) {
        if (column != table->source->columns.items)
            buffer_append_string(out, ", ");
        append_column(out, prefix, column->name);
    }
}

static bool is_key(const struct table_plan *table, const char *name)
{
    LIST_EACH (key, table->source->primary_key) {
        if (strcmp(*key, name) == 0)
            return true;
    }
    return false;
}

static void append_mark(struct buffer *out, const struct table_plan *table, const char *mark)
{
    buffer_append_string(out, "CAST(");
    quote_text(out, mark);
    buffer_printf(out, " AS %s)", field_type_names[table->mark_type]);
}

static void append_key_match(struct buffer *out, const struct table_plan *table)
{
    const char *before = "ON t.";
    json_t *field;
    size_t i;

    json_array_foreach (table_plan_fields(table), i, field) {
        const char *name = resource_text(field, "name");

        if (!is_key(table, name))
            continue;
        /* A repair can leave NULL in a key, as it does for a zero date. */
        append_column(out, before, name);
        append_column(out, field_is_required(field) ? " = s." : " IS NOT DISTINCT FROM s.", name);
        before = " AND t.";
    }
}

static void append_update(struct buffer *out, const struct table_plan *table)
{
    const char *before = "\nWHEN MATCHED THEN UPDATE SET ";

    LIST_EACH (column, table->source->columns) {
        if (is_key(table, column->name))
            continue;
        append_column(out, before, column->name);
        append_column(out, " = s.", column->name);
        before = ", ";
    }
}

/* No key tells a row that is sent again from a new one, but the increment holds every row from its
 * mark on, so all of those can go. */
static void append_overlap_removal(struct buffer *out, const struct table_plan *table)
{
    const struct increment *increment = &table->source->increment;

    append_column(out, "ON FALSE\nWHEN NOT MATCHED BY SOURCE AND (t.", increment->column);
    append_column(out, " IS NULL OR t.", increment->column);
    buffer_append_string(out, " >= ");
    append_mark(out, table, increment->after);
    buffer_append_string(out, ") THEN DELETE");
}

static void append_merge(struct buffer *out, const struct table_plan *table)
{
    buffer_append_string(out, "MERGE INTO ");
    quote_table(out, table->target);
    buffer_append_string(out, " AS t\nUSING ");
    quote_table(out, table->staging);
    buffer_append_string(out, " AS s\n");
    if (table->commit == COMMIT_OVERLAP) {
        append_overlap_removal(out, table);
    } else {
        append_key_match(out, table);
        append_update(out, table);
    }
    buffer_append_string(out, "\nWHEN NOT MATCHED THEN INSERT (");
    append_columns(out, table, "");
    buffer_append_string(out, ") VALUES (");
    append_columns(out, table, "s.");
    buffer_append_byte(out, ')');
}

static void append_insert(struct buffer *out, const struct table_plan *table)
{
    buffer_append_string(out, "INSERT INTO ");
    quote_table(out, table->target);
    buffer_append_string(out, " (");
    append_columns(out, table, "");
    buffer_append_string(out, ")\nSELECT ");
    append_columns(out, table, "s.");
    buffer_append_string(out, " FROM ");
    quote_table(out, table->staging);
    buffer_append_string(out, " AS s");
}

void statement_commit(struct buffer *out, const struct table_plan *table)
{
    if (commit_adds_rows(table->commit))
        append_insert(out, table);
    else
        append_merge(out, table);
}

/* As a literal that starts with the table's name. */
static void append_message(struct buffer *out, const struct table_plan *table, const char *text)
{
    struct error ignored;
    char *message =
        string_printf(&ignored, "%s.%s: %s", table->target.dataset, table->target.name, text);

    if (message)
        quote_text(out, message);
    out->failed |= !message;
    free(message);
}

void statement_check_order(struct buffer *out, const struct table_plan *table)
{
    const struct increment *increment = &table->source->increment;
    bool exact = table->commit == COMMIT_APPEND && increment->after;

    append_column(out, "ASSERT (SELECT MAX(t.", increment->column);
    buffer_append_string(out, ") FROM ");
    quote_table(out, table->target);
    buffer_append_string(out, increment->after ? " AS t) BETWEEN " : " AS t) <= ");
    if (increment->after) {
        append_mark(out, table, increment->after);
        buffer_append_string(out, " AND ");
    }
    append_mark(out, table, exact ? increment->after : increment_end(increment));
    buffer_append_string(out, "\nAS ");
    append_message(out, table, "this output is out of order, or an increment before it is missing");
}

static void append_column_list(struct buffer *out, struct table_id id)
{
    buffer_append_string(out, "(SELECT column_name, data_type, is_nullable FROM ");
    quote_name(out, id.dataset);
    buffer_append_string(out, ".INFORMATION_SCHEMA.COLUMNS WHERE table_name = ");
    quote_text(out, id.name);
    buffer_append_byte(out, ')');
}

void statement_check_schema(struct buffer *out, const struct table_plan *table)
{
    buffer_append_string(out, "SELECT ERROR(CONCAT(");
    append_message(out, table, "the output differs from the table in the column ");
    buffer_append_string(out, ", column_name))\nFROM ");
    append_column_list(out, table->target);
    buffer_append_string(out, " AS t\nFULL JOIN ");
    append_column_list(out, table->staging);
    buffer_append_string(out, " AS s\nUSING (column_name)\n"
                              "WHERE s.data_type IS NULL OR s.data_type != t.data_type "
                              "OR s.is_nullable != COALESCE(t.is_nullable, 'YES')");
}

void statement_check_rows(struct buffer *out, const struct table_plan *table)
{
    buffer_append_string(out, "ASSERT (SELECT COUNT(*) FROM ");
    quote_table(out, table->staging);
    buffer_printf(out, ") = %" PRIu64 "\nAS ", table->source->rows);
    append_message(out, table, "the rows loaded are not as many as the manifest says");
}

bool statement_add_columns(struct buffer *out, const struct table_plan *table)
{
    bool any = false;
    json_t *field;
    size_t i;

    json_array_foreach (table_plan_fields(table), i, field) {
        if (field_is_required(field))
            continue;
        buffer_append_string(out, any ? "," : "ALTER TABLE ");
        if (!any)
            quote_table(out, table->target);
        append_column(out, "\nADD COLUMN IF NOT EXISTS ", resource_text(field, "name"));
        buffer_printf(out, " %s", field_type_of(field).text);
        if (resource_member(field, "description")) {
            buffer_append_string(out, " OPTIONS (description = ");
            quote_text(out, resource_text(field, "description"));
            buffer_append_byte(out, ')');
        }
        any = true;
    }
    return any;
}

bool statement_add_key(struct buffer *out, const struct table_plan *table, struct table_id id)
{
    if (!resource_member(table->definition, "tableConstraints"))
        return false;
    buffer_append_string(out, "ALTER TABLE ");
    quote_table(out, id);
    LIST_EACH (name, table->source->primary_key)
        append_column(out, name == table->source->primary_key.items ? " ADD PRIMARY KEY (" : ", ",
                      *name);
    buffer_append_string(out, ") NOT ENFORCED");
    return true;
}
