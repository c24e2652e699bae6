/* What to do with each file of a folder or archive, and in what order. Files are added, surveyed
 * and classified one at a time, so that an archive can be planned as it streams by. */
#pragma once

#include "base/map.h"
#include "input/content.h"
#include "input/file_name.h"
#include "input/sniff.h"

/* In the order of reading. */
enum file_role {
    ROLE_DATABASE,
    ROLE_SCHEMA,
    ROLE_DUMP, /* tables with their rows */
    ROLE_ROWS,
    ROLE_AUXILIARY, /* a dump's own file that holds no table: metadata, views, triggers */
    ROLE_STRANGER,
};

struct plan_file {
    const char *path;
    struct file_name name;
    uint64_t size;   /* as stored */
    uint64_t offset; /* in an archive */
    bool symbolic;

    struct outline outline;    /* from the survey */
    struct json_t *json;       /* likewise, of MySQL Shell's metadata */
    const char *real_database; /* likewise, where mydumper's file names have an alias for it */

    struct view metadata; /* likewise, of mydumper */

    enum file_role role;
    struct member member; /* what the layout tells */
    uint64_t promised;    /* bytes, once decompressed */
};

/* Set `name` and `notices`, and leave the rest zero. */
struct plan {
    const char *name;
    const struct notices *notices;
    /* After plan_finish(): the schema files, then from `first_data` the data files, then from
     * `first_unread` the rest. */
    LIST(struct plan_file *) files;
    size_t first_data, first_unread;
    struct error missing; /* ERROR_CUT if the folder lacks something that it promises */
    struct input_binlog binlog;

    struct map by_name;          /* without any extension of compression */
    struct map mydumper_folders; /* to the file that shows it */
    struct map shell_tables;     /* from the stem of data files to the table's metadata file */
    struct buffer key;
    struct arena arena;
};

struct plan_file *plan_add(struct plan *plan, const char *path, uint64_t size, struct error *err);
bool plan_is_metadata(const struct plan_file *file);
/* Whether its name and what is known so far leave its role open. */
bool plan_needs_survey(struct plan *plan, const struct plan_file *file);
/* Learns from the file's start. It takes nothing from `bytes`, unless they are metadata. */
bool plan_survey(struct plan *plan, struct plan_file *file, struct peek *bytes, struct error *err);
/* Sets the role and the member from what is known so far. */
bool plan_classify(struct plan *plan, struct plan_file *file, struct error *err);
/* Classifies and orders all files, finds what is missing, and says what is passed over. */
bool plan_finish(struct plan *plan, struct error *err);
void plan_reset(struct plan *plan);

/* The rest is for the layouts. */

/* The file of this name, compressed or not; NULL if there is none. */
struct plan_file *plan_find(struct plan *plan, const char *format, ...) PRINTF_LIKE(2, 3);
/* Keeps the first. */
void plan_note_missing(struct plan *plan, const char *format, ...) PRINTF_LIKE(2, 3);

/* The arguments for "%.*s". */
#define VIEW_ARGS(view) (int)(view).len, (view).data
