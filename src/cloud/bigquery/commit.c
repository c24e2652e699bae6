/* Moves the staged rows into their table. */
#include "cloud/bigquery/definition.h"
#include "cloud/bigquery/job.h"
#include "cloud/bigquery/labels.h"
#include "cloud/bigquery/resource.h"
#include "cloud/bigquery/statement.h"
#include "cloud/bigquery/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

/* script.c spells it the same, so that either can finish what the other began. */
struct stem task_adding_stem(const struct task *task)
{
    struct stem stem;

    snprintf(stem.text, sizeof stem.text, "dump2bq_%s_%" PRIu64 "_%.63s", task->plan->digest.text,
             resource_count(task->table, "creationTime"),
             resource_text(task->table, "labels." LABEL_LIFE));
    return stem;
}

static json_t *new_life(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return json_sprintf("%lld-%ld", (long long)now.tv_sec, now.tv_nsec);
}

static bool patch(struct task *task, json_t *changes, struct error *err)
{
    return bigquery_patch_table(&task->loader->client, task->plan->target, changes, &task->table,
                                err);
}

static bool add_columns(struct task *task, struct error *err)
{
    json_t *fields = json_array(), *old = resource_member(task->table, "schema.fields");

    if ((old && json_array_extend(fields, old) != 0) ||
        json_array_extend(fields, task->added) != 0) {
        json_decref(fields);
        return fail_memory(err);
    }
    return patch(task, json_pack("{s:{s:o}}", "schema", "fields", fields), err);
}

static bool prepare_table(struct task *task, struct error *err)
{
    if (!task->table)
        return bigquery_create_table(&task->loader->client, task->plan->target, task->definition,
                                     &task->table, err);
    if (task->plan->commit != COMMIT_REPLACE && (task->undone || !table_has_rows(task->table)) &&
        !patch(task, json_pack("{s:{s:o}}", "labels", LABEL_LIFE, new_life()), err))
        return false;
    return json_array_size(task->added) == 0 || add_columns(task, err);
}

static json_t *copy_configuration(const struct task *task)
{
    const struct bigquery *client = &task->loader->client;
    const char *disposition = task->plan->commit == COMMIT_REPLACE  ? "WRITE_TRUNCATE"
                              : task->plan->commit == COMMIT_CREATE ? "WRITE_EMPTY"
                                                                    : "WRITE_APPEND";

    return json_pack("{s:{s:o, s:o, s:s, s:s}}", "copy", "sourceTable",
                     bigquery_table_reference(client, task->plan->staging), "destinationTable",
                     bigquery_table_reference(client, task->plan->target), "createDisposition",
                     "CREATE_NEVER", "writeDisposition", disposition);
}

static json_t *query_configuration(const struct task *task)
{
    struct buffer sql = {0};
    json_t *configuration = NULL;

    statement_commit(&sql, task->plan);
    if (!sql.failed)
        configuration = json_pack("{s:{s:s%, s:b}}", "query", "query", sql.data, sql.len,
                                  "useLegacySql", false);
    buffer_reset(&sql);
    return configuration;
}

/* A copy costs nothing, while SQL is billed by the byte. */
static bool can_copy(const struct task *task)
{
    return task->plan->commit == COMMIT_REPLACE ||
           (commit_adds_rows(task->plan->commit) &&
            definition_same_order(task->definition, task->table));
}

static bool move_rows(const struct task *task, struct error *err)
{
    bool adds_rows = commit_adds_rows(task->plan->commit);
    struct stem stem = adds_rows ? task_adding_stem(task) : task_staging_stem(task, "commit", 0);
    struct job job = {
        .stem = stem.text,
        .location = task->location,
        .configuration = can_copy(task) ? copy_configuration(task) : query_configuration(task),
        .repeatable = !adds_rows,
    };
    json_t *done;

    if (!job.configuration)
        return fail_memory(err);
    done = job_run(&task->loader->client, &job, err);
    json_decref(done);
    json_decref(job.configuration);
    return done != NULL;
}

/* A copy that replaces a table brings the staging table's schema and key. Whatever it does to the
 * description, labels and expiry, they are put back. */
static json_t *changes_after_replacing(const struct task *task)
{
    json_t *old_labels = resource_member(task->table, "labels");
    json_t *labels = labels_after(task->plan);

    if (json_object_set_new(labels, LABEL_LIFE, new_life()) != 0 ||
        (old_labels && json_object_update_missing(labels, old_labels) != 0)) {
        json_decref(labels);
        return NULL;
    }
    return json_pack("{s:o, s:O*, s:O?}", "labels", labels, "description",
                     resource_member(task->definition, "description"), "expirationTime",
                     resource_member(task->table, "expirationTime"));
}

static bool label_table(struct task *task, struct error *err)
{
    if (task->plan->commit == COMMIT_REPLACE)
        return patch(task, changes_after_replacing(task), err);
    return patch(task, json_pack("{s:o}", "labels", labels_after(task->plan)), err);
}

bool task_commit(struct task *task, struct error *err)
{
    if (task->loaded)
        return resource_says(task->table, "labels." LABEL_LOAD, task->plan->digest.text) ||
               label_table(task, err);
    return prepare_table(task, err) && (!task_needs_staging(task) || move_rows(task, err)) &&
           label_table(task, err);
}
