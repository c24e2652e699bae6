/* Fills a staging table. */
#include "cloud/bigquery/job.h"
#include "cloud/bigquery/layout.h"
#include "cloud/bigquery/resource.h"
#include "cloud/bigquery/task.h"
#include "store/crc32c.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#define READ_BYTES MiB
/* A staging table with less than this left might expire while it is in use. */
#define LEAST_SECONDS_LEFT (24 * 3600)

struct upload {
    struct loader *loader;
    const struct manifest_shard *shard;
    uint64_t reported; /* the bytes counted as progress, over all attempts */
};

struct stem task_staging_stem(const struct task *task, const char *step, size_t number)
{
    struct stem stem;

    snprintf(stem.text, sizeof stem.text, "%s_%" PRIu64 "_%s%zu", task->plan->staging.name,
             resource_count(task->staging, "creationTime"), step, number);
    return stem;
}

bool task_drop_staging(const struct task *task, struct error *err)
{
    return bigquery_delete_table(&task->loader->client, task->plan->staging, err);
}

static uint64_t ms_from_now(uint64_t seconds)
{
    return ((uint64_t)time(NULL) + seconds) * 1000;
}

static bool create_staging(struct task *task, struct error *err)
{
    json_t *definition = json_copy(task->definition);
    json_t *expiry = json_sprintf("%" PRIu64, ms_from_now(STAGING_SECONDS));
    bool ok = json_object_set_new(definition, "expirationTime", expiry) == 0 || fail_memory(err);

    ok = ok && bigquery_create_table(&task->loader->client, task->plan->staging, definition,
                                     &task->staging, err);
    json_decref(definition);
    return ok;
}

bool task_open_staging(struct task *task, struct error *err)
{
    if (!create_staging(task, err))
        return false;
    if (layout_equal(task->staging, task->definition) &&
        resource_count(task->staging, "expirationTime") > ms_from_now(LEAST_SECONDS_LEFT))
        return true;
    return task_drop_staging(task, err) && create_staging(task, err);
}

static void report(struct upload *upload, uint64_t sent)
{
    if (sent > upload->reported) {
        upload->loader->advance(upload->loader, sent - upload->reported);
        upload->reported = sent;
    }
}

static bool pour(struct upload *upload, struct stream *stream, struct sink *sink, struct error *err)
{
    const struct manifest_shard *shard = upload->shard;
    char *block = allocate(READ_BYTES, 1, err);
    uint64_t sent = 0;
    uint32_t crc = 0;
    size_t got = 1;
    bool ok = block != NULL;

    while (ok && got > 0 && sent <= shard->bytes) {
        ok = stream->read(stream, block, READ_BYTES, &got, err) &&
             sink->write(sink, (struct view){block, got}, err);
        if (ok) {
            crc = crc32c_update(crc, (struct view){block, got});
            sent += got;
            report(upload, min_size(sent, shard->bytes));
        }
    }
    free(block);
    if (ok && (sent != shard->bytes || crc != shard->crc32c))
        return fail_input(err, "the %s differs from the manifest's; convert again",
                          sent != shard->bytes ? "size" : "checksum");
    return ok;
}

/* The job starts only when the upload is finished, so a damaged shard loads nothing. */
static bool upload_shard(void *context, struct sink *sink, struct error *err)
{
    struct upload *upload = context;
    struct store *store = upload->loader->plan->store;
    struct stream *stream;
    bool ok;

    pthread_mutex_lock(&upload->loader->store_lock);
    stream = store->ops->open(store, upload->shard->path, err);
    pthread_mutex_unlock(&upload->loader->store_lock);
    ok = stream && pour(upload, stream, sink, err);
    if (stream)
        stream->close(stream);
    if (ok)
        return sink->finish(sink, upload->shard->crc32c, err);
    sink->abort(sink);
    return false;
}

/* Each by name: a wildcard might find files that the manifest does not vouch for. */
static bool name_sources(json_t *load, struct view root, const struct shard_group *group)
{
    json_t *uris = json_array();
    bool ok = json_object_set_new(load, "sourceUris", uris) == 0;

    for (size_t i = 0; ok && i < group->count; i++) {
        json_t *uri = json_sprintf("%.*s/%s", (int)root.len, root.data, group->shards[i].path);

        ok = json_array_append_new(uris, uri) == 0;
    }
    return ok;
}

/* Without the schema in the job, BigQuery takes Parquet's DATETIME for TIMESTAMP. */
static json_t *load_configuration(const struct task *task, const struct shard_group *group)
{
    const struct load_plan *plan = task->loader->plan;
    json_t *load =
        json_pack("{s:o, s:O, s:s, s:s}", "destinationTable",
                  bigquery_table_reference(&task->loader->client, task->plan->staging), "schema",
                  resource_member(task->definition, "schema"), "createDisposition", "CREATE_NEVER",
                  "writeDisposition", "WRITE_APPEND");

    if (json_object_update_new(load, json_loads(plan->format->job, 0, NULL)) == 0 &&
        (plan->origin == ORIGIN_FOLDER || name_sources(load, plan->root, group)))
        return json_pack("{s:o}", "load", load);
    json_decref(load);
    return NULL;
}

static bool check_rows(const struct task *task, const struct shard_group *group, const json_t *job,
                       struct error *err)
{
    uint64_t rows = resource_count(job, "statistics.load.outputRows");

    if (rows == group->rows)
        return true;
    /* Else the next run would trust the same job, even if the files had been put right. */
    return task_drop_staging(task, err) &&
           fail_input(err,
                      "BigQuery read %" PRIu64 " rows where the manifest has %" PRIu64
                      "; check the output with dump2bq verify",
                      rows, group->rows);
}

bool task_stage(const struct task *task, size_t number, struct error *err)
{
    const struct shard_group *group = &task->plan->groups.items[number];
    bool uploaded = task->loader->plan->origin == ORIGIN_FOLDER;
    struct upload upload = {.loader = task->loader, .shard = group->shards};
    struct stem stem = task_staging_stem(task, "load", number);
    struct job job = {.stem = stem.text,
                      .location = task->location,
                      .configuration = load_configuration(task, group),
                      .upload = uploaded ? upload_shard : NULL,
                      .context = &upload};
    json_t *done;
    bool ok;

    if (!job.configuration)
        return fail_memory(err);
    done = job_run(&task->loader->client, &job, err);
    ok = done && check_rows(task, group, done, err);
    json_decref(done);
    json_decref(job.configuration);
    if (!ok)
        return fail_at(err, "%s%s", group->shards->path, group->count > 1 ? " and others" : "");
    report(&upload, group->bytes);
    return true;
}
