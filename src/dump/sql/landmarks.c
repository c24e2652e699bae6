/* What comments tell: who wrote a dump, of what, and whether all of it. */
#include "dump/sql/script.h"

#include "value/digits.h"

#include <inttypes.h>

static bool contains_any(struct view text, const char *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (view_contains(text, parts[i]))
            return true;
    return false;
}

/* What follows the first `marker`, trimmed; no data if there is none. */
static struct view after(struct view text, const char *marker)
{
    const char *found = memmem(text.data, text.len, marker, strlen(marker));

    return found ? view_trim(view_between(found + strlen(marker), view_end(text)))
                 : (struct view){0};
}

bool check_ending(const struct script *script, struct error *err)
{
    const struct landmarks *marks = &script->landmarks;
    const struct transaction *transaction = &script->transaction;

    if (marks->error.text[0])
        return fail_cut(err, "the dump is cut short: the dump program said '%s'",
                        marks->error.text);
    if (marks->saved_settings && marks->by_mysqldump)
        return fail_cut(err, "the dump is cut short: it lacks the lines that mysqldump ends with");
    if (marks->tables_locked && (marks->saved_settings || marks->by_program))
        return fail_cut(err, "the dump is cut short: it ends before UNLOCK TABLES");
    if (transaction->has_changes ? transaction->begun || transaction->no_autocommit
                                 : transaction->begun && marks->by_program)
        return fail_cut(err, "the dump is cut short: it ends before its transaction's COMMIT");
    return true;
}

static void note_server(struct script *script, struct view comment)
{
    static const char *const markers[] = {"erver version:", "erver version",
                                          "erver Version :", "MySQL "};
    unsigned order = view_contains(comment, "MariaDB") ? SQL_LONGITUDE_FIRST : 0;

    for (size_t i = 0; !order && i < ARRAY_LEN(markers); i++) {
        struct view version = after(comment, markers[i]);

        if (version.len >= 3 && is_digit(version.data[0]))
            order = version.data[0] >= '8' ? SQL_LATITUDE_FIRST : SQL_LONGITUDE_FIRST;
    }
    if (order)
        script->syntax.flags =
            (script->syntax.flags & ~(SQL_LATITUDE_FIRST | SQL_LONGITUDE_FIRST)) | order;
}

static bool note_banner(struct script *script, struct view comment, struct error *err)
{
    static const char *const programs[] = {
        "MySQL dump",
        "MariaDB dump",
        "MySQL pump",
        "MySQLShell dump",
        "phpMyAdmin SQL",
        "Adminer ",
        "HeidiSQL",
        "Navicat",
        "Sequel Ace",
        "Sequel Pro",
        "Workbench Forward",
        "MySQL Administrator dump",
        "SQLyog",
        "TablePlus",
        "dbForge",
        "MySQL-Front",
        "MySqlBackup.NET",
        "mysqldump-php",
        "BackWPup",
        "MYSQL SCRIPT CREATED ON",
        "WP Migration SQL Dump",
        "MySQL database migration",
        "MySQL database backup",
        "enable the sandbox mode",
    };

    if (view_starts_with(comment, "-- MySQL dump") ||
        view_starts_with(comment, "-- MariaDB dump") ||
        view_starts_with(comment, "-- mysqldump-php") ||
        view_starts_with(comment, "-- Dump created by MySQL pump")) {
        /* Dumps are often joined end to end, and the one before must be whole. */
        if (script->landmarks.by_mysqldump && !check_ending(script, err) &&
            !dump_accept_cut(script->dump, err))
            return false;
        if (script->landmarks.by_mysqldump)
            script->landmarks = (struct landmarks){0};
        script->landmarks.by_mysqldump = true;
    }
    script->landmarks.by_program |= contains_any(comment, programs, ARRAY_LEN(programs));
    return true;
}

/* Without --databases, a comment is the only record of the database's name. */
static bool note_database(struct script *script, struct view comment, struct error *err)
{
    struct view name = after(comment, "Database: ");
    bool valid;

    if (script->landmarks.chose_database)
        return true;
    if (view_starts_with(comment, "-- Host: ") && name.data) {
        const char *table = memmem(name.data, name.len, "    Table: ", strlen("    Table: "));

        name = table ? view_between(name.data, table) : name;
    } else if (view_starts_with(comment, "-- Database: `") && name.len > 2 &&
               view_ends_with(name, "`")) {
        name = (struct view){name.data + 1, name.len - 2};
    } else {
        return true;
    }
    script->decoded.len = 0;
    if (!transcode(&script->transcoder, script->syntax.charset, name, &script->decoded, &valid,
                   err))
        return false;

    const struct database *database =
        catalog_database(&script->dump->catalog, buffer_view(&script->decoded), err);

    if (database && database->name[0]) {
        script->database = database->name;
        script->database_is_hint = true;
    }
    return database != NULL;
}

bool note_binlog_position(struct script *script, struct lexer *lexer, struct error *err)
{
    struct dump *dump = script->dump;

    for (; !lexer_at_end(lexer) && !ends_statement(lexer->token); lexer_next(lexer)) {
        if (accept_any(lexer, "MASTER_LOG_FILE SOURCE_LOG_FILE") && accept_symbol(lexer, '=') &&
            !(dump->binlog_file = script_read_name(script, lexer, &dump->arena, err)))
            return false;
        if (accept_any(lexer, "MASTER_LOG_POS SOURCE_LOG_POS") && accept_symbol(lexer, '=')) {
            dump->binlog_offset = 0;
            read_digits(lexer->token.text.data, &dump->binlog_offset);
        }
    }
    return true;
}

bool note_gtid_set(struct script *script, struct lexer *lexer, struct error *err)
{
    struct view set = {0};
    bool valid;

    /* A '+' may stand before it, in a string of its own. */
    while (lexer->token.kind == TOKEN_STRING)
        if (!script_read_text(script, lexer, &set, &valid, err))
            return false;
    if (set.len == 0)
        return true;

    char *copy = arena_string(&script->dump->arena, set, err), *end = copy;

    if (!copy)
        return false;
    for (size_t i = 0; i < set.len; i++)
        if (!is_space(set.data[i]))
            *end++ = set.data[i];
    *end = '\0';
    script->dump->gtid_set = copy;
    return true;
}

/* --source-data=2 writes its statements as comments. */
static bool note_replication(struct script *script, struct view comment, struct error *err)
{
    bool is_position =
        view_starts_with(comment, "-- CHANGE MASTER TO MASTER_LOG_FILE=") ||
        view_starts_with(comment, "-- CHANGE REPLICATION SOURCE TO SOURCE_LOG_FILE=");

    if (!is_position && !view_starts_with(comment, "-- SET GLOBAL gtid_slave_pos="))
        return true;

    struct lexer lexer =
        lexer_start((struct view){comment.data + 3, comment.len - 3 - view_ends_with(comment, ";")},
                    script->syntax, (struct view){0});

    lexer_next(&lexer);
    return (is_position ? note_binlog_position : run_set)(script, &lexer, err);
}

bool note_comment(struct script *script, struct view comment, struct error *err)
{
    if (view_starts_with(comment, "-- Dump completed") ||
        view_starts_with(comment, "-- Dump end time")) {
        script->dump->has_ending = true;
        if (script->landmarks.error.text[0])
            notify(&script->dump->hooks.notices, "%s: the dump program went on after it said '%s'",
                   script->dump->input, script->landmarks.error.text);
        script->landmarks = (struct landmarks){.by_program = script->landmarks.by_program};
        return true;
    }
    if (view_starts_with(comment, "-- Error reading data for table "))
        notify(&script->dump->hooks.notices,
               "%s:%" PRIu64 ": phpMyAdmin could not read the rows of %s", script->dump->input,
               script->window->line, view_excerpt(after(comment, "table ")).text);
    note_server(script, comment);
    return note_banner(script, comment, err) && note_database(script, comment, err) &&
           note_replication(script, comment, err);
}
