#include "cloud/bigquery/script.h"

#include "base/shell.h"
#include "cloud/bigquery/labels.h"
#include "cloud/bigquery/resource.h"
#include "cloud/bigquery/script_library.h"
#include "cloud/bigquery/statement.h"

#include <stdarg.h>
#include <stdio.h>

struct script {
    const struct load_plan *plan;
    struct buffer *out;
    struct buffer word;             /* the next argument, while it is put together */
    const struct table_plan *table; /* the one being written: points at `own` */
    struct table_plan own;
    char staging_name[80];
};

/* Writes shell code in which each '@' stands for the next argument, a string, and '~' for the word
 * that has been put together. Those are quoted, and nothing else from outside enters the script. */
static void code(struct script *script, const char *text, ...)
{
    va_list arguments;

    va_start(arguments, text);
    for (; *text; text++) {
        if (*text == '@') {
            shell_word_append(script->out, view_of(va_arg(arguments, const char *)));
        } else if (*text == '~') {
            shell_word_append(script->out, buffer_view(&script->word));
            script->word.len = 0;
        } else {
            buffer_append_byte(script->out, *text);
        }
    }
    va_end(arguments);
}

static int append_json(const char *text, size_t len, void *out)
{
    buffer_append(out, text, len);
    return 0;
}

static void json_word(struct script *script, const json_t *json)
{
    if (json_dump_callback(json, append_json, &script->word, JSON_COMPACT) != 0)
        script->word.failed = true;
}

static void write_heading(struct script *script)
{
    const struct load_plan *plan = script->plan;

    code(script, "#!/bin/sh\n"
                 "# Loads the output of dump2bq into BigQuery. After a failure, run it again.\n"
                 "set -eu\n"
                 "work=$(mktemp -d)\n"
                 "trap 'rm -rf \"$work\"' EXIT\n"
                 "trap 'exit 1' HUP INT TERM\n\n"
                 "big() {\n    bq --headless --quiet");
    if (plan->project)
        code(script, " --project_id=@", plan->project);
    buffer_printf(script->out, " \"$@\"\n}\n%s%s", script_library,
                  plan->origin == ORIGIN_S3 ? script_transfer_library : "");
}

static void write_datasets(struct script *script)
{
    const char *location = script->plan->options->location;

    code(script, "\n");
    LIST_EACH (name, script->plan->datasets) {
        code(script, "exists show --dataset @ || big", *name);
        if (location)
            code(script, " --location=@", location);
        code(script, " mk --dataset @\n", *name);
    }
}

/* Sets the variables that the library's functions read. */
static const struct table_plan *begin_table(struct script *script, const struct table_plan *planned)
{
    const struct table_plan *table = &script->own;

    /* A run trusts the staging table that it finds, so it must not find a script's. */
    snprintf(script->staging_name, sizeof script->staging_name, "%s_bq", planned->staging.name);
    script->own = *planned;
    script->own.staging.name = script->staging_name;
    script->table = table;
    code(script, "\ntable=@.@ digest=@\n", table->target.dataset, table->target.name,
         table->digest.text);
    code(script, "staging=@.@\nlook_if_any\n", table->staging.dataset, table->staging.name);
    code(script, commit_adds_rows(table->commit) ? "find_earlier_load\n" : "loaded=false\n");
    return table;
}

static void write_schema_file(struct script *script)
{
    json_word(script, table_plan_fields(script->table));
    code(script, "    printf '%s\\n' ~ >\"$work/schema.json\"\n");
}

static void write_layout_flags(struct script *script)
{
    const json_t *definition = script->table->definition;
    const json_t *by_time = resource_member(definition, "timePartitioning");
    const json_t *by_range = resource_member(definition, "rangePartitioning");
    json_t *field;
    size_t i;

    if (by_time)
        code(script, " --time_partitioning_type=@ --time_partitioning_field=@",
             resource_text(by_time, "type"), resource_text(by_time, "field"));
    if (by_range)
        code(script, " --range_partitioning=@,@,@,@", resource_text(by_range, "field"),
             resource_text(by_range, "range.start"), resource_text(by_range, "range.end"),
             resource_text(by_range, "range.interval"));
    json_array_foreach (resource_member(definition, "clustering.fields"), i, field)
        code(script, i == 0 ? " --clustering_fields=@" : ",@", json_string_value(field));
}

static void write_creation(struct script *script, bool staging)
{
    const struct table_plan *table = script->table;

    write_schema_file(script);
    code(script, "    big mk --table --schema=\"$work/schema.json\"");
    if (table->source->description)
        code(script, " --description=@", table->source->description);
    if (staging)
        buffer_printf(script->out, " --expiration=%d", STAGING_SECONDS);
    write_layout_flags(script);
    code(script, staging ? " \"$staging\"\n" : " \"$table\"\n");
    if (statement_add_key(&script->word, table, staging ? table->staging : table->target))
        code(script, "    sql ~\n");
}

static void write_order_check(struct script *script)
{
    const struct increment *increment = &script->table->source->increment;
    enum load_mode mode = script->plan->options->mode;

    if (mode == LOAD_REPLACE || (!increment->after && !increment->through))
        return;
    statement_check_order(&script->word, script->table);
    if (!increment->after || mode == LOAD_CREATE) {
        code(script, "! has_rows || [ -z \"$(property " LABEL_MARK ")\" ] || sql ~\n");
        return;
    }
    code(script,
         "[ -s \"$work/table\" ] || refuse 'this is an increment; load a full output first'\n"
         "[ \"$(property " LABEL_MARK ")\" = @ ] ||\n"
         "    [ \"$(property " LABEL_LOAD ")\" = \"$digest\" ] || sql ~\n",
         label_of_mark(increment->after).text);
}

static void write_load(struct script *script, const struct shard_group *group)
{
    const struct load_plan *plan = script->plan;

    /* Else bq might take a folder's name for a flag. */
    if (plan->origin == ORIGIN_FOLDER && view_starts_with(plan->root, "-"))
        buffer_append_string(&script->word, "./");
    for (size_t i = 0; i < group->count; i++)
        buffer_printf(&script->word, "%s%.*s/%s", i > 0 ? "," : "", (int)plan->root.len,
                      plan->root.data, group->shards[i].path);
    buffer_printf(script->out, "    big load %s", plan->format->flags);
    code(script, " --schema=\"$work/schema.json\" \"$staging\" ~\n");
}

/* A transfer takes no list of files, so it gets the narrowest pattern that finds them all. */
static json_t *shard_pattern(const struct script *script)
{
    const struct manifest_table *source = script->table->source;
    const char *first = source->shards.items[0].path;
    size_t shared = strlen(first);

    LIST_EACH (shard, source->shards) {
        while (strncmp(first, shard->path, shared) != 0)
            shared--;
    }
    return json_sprintf("%.*s/%.*s%s", (int)script->plan->root.len, script->plan->root.data,
                        (int)shared, first, source->shards.count > 1 ? "*" : "");
}

static void write_transfer(struct script *script)
{
    json_t *parameters = json_pack("{s:o, s:s}", "data_path", shard_pattern(script),
                                   "destination_table_name_template", script->table->staging.name);

    if (json_object_update_new(parameters, json_loads(script->plan->format->transfer, 0, NULL)))
        script->word.failed = true;
    json_word(script, parameters);
    json_decref(parameters);
    code(script, "    transfer @ ~\n", script->table->staging.dataset);
}

static void write_staging(struct script *script, const struct table_plan *planned)
{
    const struct table_plan *table = begin_table(script, planned);

    write_order_check(script);
    code(script, "if ! $loaded; then\n");
    if (table->commit == COMMIT_CREATE)
        code(script, "    ! has_rows || refuse 'the table has rows already'\n");
    code(script, "    big rm -f --table \"$staging\"\n");
    write_creation(script, true);
    if (table->commit != COMMIT_REPLACE) {
        statement_check_schema(&script->word, table);
        code(script, "    [ ! -s \"$work/table\" ] || sql ~\n");
    }
    if (script->plan->origin != ORIGIN_S3) {
        LIST_EACH (group, table->groups)
            write_load(script, group);
    } else if (table->groups.count > 0) {
        write_transfer(script);
    }
    statement_check_rows(&script->word, table);
    code(script, "    sql ~\nfi\n");
}

/* A copy costs nothing, but wants the columns and layout that only a new table is sure to have. */
static void write_move(struct script *script)
{
    const struct table_plan *table = script->table;

    if (table->commit == COMMIT_REPLACE) {
        code(script, "    replace_with \"$staging\"\n");
        if (table->source->description)
            code(script, "    big update --description=@ \"$table\"\n", table->source->description);
    } else if (table->commit == COMMIT_CREATE) {
        code(script, "    choose_job\n    big --job_id=\"$job\" cp -a \"$staging\" \"$table\"\n");
    } else {
        statement_commit(&script->word, table);
        code(script, table->commit == COMMIT_APPEND
                         ? "    choose_job\n    sql ~ --job_id=\"$job\"\n"
                         : "    sql ~\n");
    }
}

static void write_labels(struct script *script)
{
    json_t *labels = labels_after(script->table), *value;
    const char *key;

    script->word.failed |= !labels;
    if (json_is_null(json_object_get(labels, LABEL_MARK)))
        code(script, "forget_mark\n");
    code(script, "big update");
    json_object_foreach (labels, key, value) {
        if (json_is_string(value))
            code(script, " --set_label @:@", key, json_string_value(value));
    }
    code(script, " \"$table\"\n");
    json_decref(labels);
}

static void write_commit(struct script *script, const struct table_plan *planned)
{
    const struct table_plan *table = begin_table(script, planned);

    code(script, "if [ ! -s \"$work/table\" ]; then\n");
    write_creation(script, false);
    code(script, "    look\n");
    if (table->commit != COMMIT_REPLACE && statement_add_columns(&script->word, table))
        code(script, "elif ! $loaded; then\n    sql ~\n");
    code(script, "fi\n");
    if (table_plan_changes_rows(table)) {
        code(script, "if ! $loaded; then\n");
        write_move(script);
        code(script, "fi\n");
    }
    write_labels(script);
    code(script, "big rm -f --table \"$staging\"\n");
}

bool script_format(const struct load_plan *plan, struct buffer *out, struct error *err)
{
    struct script script = {.plan = plan, .out = out};
    const char *special = strpbrk(plan->store->name, plan->origin == ORIGIN_S3 ? "{}" : ",");
    bool ok;

    if (special && plan->origin != ORIGIN_FOLDER)
        return fail_usage(err, "%s: bq gives the '%c' in this URL a meaning; move the output",
                          plan->store->name, *special);
    write_heading(&script);
    write_datasets(&script);
    code(&script, "\n# Check every table and stage its rows. No table changes yet.\n");
    LIST_EACH (table, plan->tables)
        write_staging(&script, table);
    code(&script, "\n# Change each table in one job.\n");
    LIST_EACH (table, plan->tables)
        write_commit(&script, table);
    ok = buffer_check(&script.word, err) && buffer_check(out, err);
    buffer_reset(&script.word);
    return ok;
}
