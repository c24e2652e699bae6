/* The state of reading one SQL input, shared by the files of dump/sql/. For the reading thread. */
#pragma once

#include "dump/dump.h"
#include "dump/sql/lexer.h"

/* The signs by which a cut dump is told from a whole one. */
struct landmarks {
    bool by_program;     /* some dump program wrote it, so each statement has its semicolon */
    bool by_mysqldump;   /* which always ends by restoring the settings that it saved */
    bool saved_settings; /* and has neither restored them nor written its trailer since */
    bool has_saved;      /* at any time since its banner */
    bool tables_locked;
    bool chose_database;  /* by USE, which outranks a comment */
    struct excerpt error; /* the dump program's own, if no trailer has followed it */
};

struct transaction {
    bool begun; /* and not committed since */
    bool no_autocommit;
    bool has_changes; /* rows were added or deleted since the last commit */
};

/* The last INSERT, for as long as no other statement follows it. */
struct insert {
    struct buffer head; /* its text up to the first row; empty if it must not be reused */
    struct entry *entry;
    const struct layout *layout;
    char quote; /* the one that its strings seem to use */
};

struct script {
    struct dump *dump;
    struct window *window;
    struct sql_syntax syntax;
    struct cell_rules rules;
    bool charset_is_fixed; /* by a byte-order mark, which shows that the file was converted */
    bool ignores_foreign_keys;
    const char *sql_mode;
    const char *time_zone;
    struct map variables; /* user variables, by lower-case name */
    const char *database;
    bool database_is_hint; /* only a comment has named it */

    char delimiter[16]; /* empty for the semicolon */
    struct landmarks landmarks;
    struct transaction transaction;
    struct insert insert;

    struct buffer text, decoded; /* scratch */
    struct transcoder transcoder;
};

/* A lexer over all that the window holds. */
static inline struct lexer script_lexer(const struct script *script)
{
    return lexer_start(window_rest(script->window), script->syntax, view_of(script->delimiter));
}

static inline bool ends_statement(struct token token)
{
    return token.kind == TOKEN_DELIMITER || token_is_symbol(token, ';');
}

/* Reads a word, quoted name or string as UTF-8, in the script's scratch space. `*valid` may be NULL
 * to make invalid text an error. */
bool script_read_text(struct script *script, struct lexer *lexer, struct view *text, bool *valid,
                      struct error *err);
/* The same as a name, in `arena`. NULL on failure. */
const char *script_read_name(struct script *script, struct lexer *lexer, struct arena *arena,
                             struct error *err);

struct table_name {
    const char *database; /* the current one unless qualified; may be NULL */
    const char *name;
};

bool script_read_table_name(struct script *script, struct lexer *lexer, struct arena *arena,
                            struct table_name *name, struct error *err);
/* Reads a table's name and finds it, as catalog_find() does. */
bool script_find_table(struct script *script, struct lexer *lexer, bool loosely,
                       struct entry **entry, struct error *err);
/* Fails if a statement that changes rows names a view rather than a table. */
bool check_not_a_view(struct script *script, struct table_name name, struct error *err);
/* Finds, loosely, the table whose name follows the next ON. */
bool script_find_subject(struct script *script, struct lexer *lexer, struct entry **entry,
                         struct error *err);

/* Each runs a whole statement, whose first word has been read. */
typedef bool statement(struct script *script, struct lexer *lexer, struct error *err);

statement run_set, run_select, run_create, run_alter, run_drop, run_rename, run_truncate,
    run_delete, run_update, run_use, run_begin, run_commit, run_rollback;

/* Notes the commit that most statements other than INSERT and DELETE make first. */
void commit_implicitly(struct script *script);

/* Reads the INSERT or REPLACE at the window's position, however long it is. */
bool read_insert(struct script *script, struct error *err);
/* Whether the window is at a statement that starts just as the last INSERT did. */
bool insert_repeats(const struct script *script);

/* Brings the rest of the statement into the window: `*text` is that, without its delimiter. Only a
 * file that no dump program wrote may end without one. */
bool find_statement_end(struct script *script, struct view *text, struct error *err);
/* Keeps a missing semicolon from hiding rows in text that is passed over. */
bool check_no_statement_within(struct lexer lexer, struct error *err);
/* Moves the window past that text and its delimiter. */
void pass_statement(struct script *script, struct view text);

/* Notes what a comment between statements says about the dump. */
bool note_comment(struct script *script, struct view comment, struct error *err);
/* From CHANGE MASTER TO, whose first word has been read. */
statement note_binlog_position;
/* From the value that a dump gives to gtid_purged. */
statement note_gtid_set;
/* Fails with ERROR_CUT if the dump should not end here. */
bool check_ending(const struct script *script, struct error *err);
