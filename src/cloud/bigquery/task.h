/* One table on its way into BigQuery, and the steps that take it there. One thread works on a task
 * at a time, except that many may fill its staging table. */
#pragma once

#include "cloud/bigquery/client.h"
#include "cloud/bigquery/plan.h"

#include <pthread.h>

/* What all the tasks of a run share. */
struct loader {
    const struct load_plan *plan;
    struct bigquery client;
    pthread_mutex_t store_lock;
    /* Told of bytes as they reach BigQuery, on any thread. */
    void (*advance)(struct loader *loader, uint64_t bytes);
};

/* Set the first two members and leave the rest zero. */
struct task {
    struct loader *loader;
    const struct table_plan *plan;
    const char *location; /* the dataset's, once it exists */
    json_t *definition;   /* the plan's, with what it inherits from the table */
    json_t *table;        /* as last seen; NULL while there is none */
    json_t *added;        /* an array of the fields that the table lacks */
    json_t *staging;      /* NULL while there is none */
    bool loaded;          /* by an earlier run */
    bool undone;          /* an earlier run loaded it, but those rows have been deleted */
};

/* Looks at the table, changes nothing, and refuses what the mode or the table's history forbids. */
bool task_survey(struct task *task, struct error *err);

/* Creates the staging table, or finds the one that a failed run left. */
bool task_open_staging(struct task *task, struct error *err);
/* Loads one of the plan's groups of shards into it, and checks the rows. */
bool task_stage(const struct task *task, size_t group, struct error *err);
bool task_drop_staging(const struct task *task, struct error *err);

/* Changes the table's rows in one job, and labels it. */
bool task_commit(struct task *task, struct error *err);

/* Whether there is anything to stage. */
static inline bool task_needs_staging(const struct task *task)
{
    return !task->loaded && table_plan_changes_rows(task->plan);
}

/* The stem of the ids of the jobs that do one piece of work. */
struct stem {
    char text[200];
};

/* For a commit that adds rows: the same in every run, for as long as the table's life lasts. */
struct stem task_adding_stem(const struct task *task);
/* For a step on the staging table: the same for as long as that exists. */
struct stem task_staging_stem(const struct task *task, const char *step, size_t number);
