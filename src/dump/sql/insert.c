/* INSERT and REPLACE: the head is parsed here, and the rows are only found and handed on. */
#include "dump/sql/script.h"

#include "base/scan.h"
#include "dump/sql/row_scan.h"
#include "dump/sql/rows.h"
#include "dump/sql/term.h"

/* How far into a table's first statement its keys are remembered, in case it is an upsert. */
#define WATCHED_BYTES (16 * MiB)

/* All of a statement up to the end of its first row. */
struct head {
    struct arena arena;
    struct table_name table;
    string_list columns;
    bool has_columns;
    bool upsert;
    LIST(bool) defaulted;   /* for each value of the first row */
    const char *rows;       /* where they start; NULL with SET */
    struct buffer assigned; /* the values of SET, as a row */
};

static void head_reset(struct head *head)
{
    arena_reset(&head->arena);
    LIST_RESET(head->columns);
    LIST_RESET(head->defaulted);
    buffer_reset(&head->assigned);
    *head = (struct head){0};
}

static bool add_column(struct script *script, struct lexer *lexer, struct head *head,
                       struct error *err)
{
    const char *name;

    do
        name = script_read_name(script, lexer, &head->arena, err);
    while (name && accept_symbol(lexer, '.'));
    if (head->columns.count == TABLE_MAX_COLUMNS)
        return fail_input(err, "a list has more than 10,000 columns");
    return name && LIST_PUSH(head->columns, err, name);
}

static bool read_column_list(struct script *script, struct lexer *lexer, struct head *head,
                             struct error *err)
{
    if (accept_symbol(lexer, ')'))
        return true;
    head->has_columns = true;
    do {
        if (!add_column(script, lexer, head, err))
            return false;
    } while (accept_symbol(lexer, ','));
    return expect_symbol(lexer, ')', err);
}

static bool ends_assignment(struct lexer lexer)
{
    return lexer_at_end(&lexer) || ends_statement(lexer.token) ||
           token_is_symbol(lexer.token, ',') || token_is_any(lexer.token, "ON AS");
}

static bool read_assignments(struct script *script, struct lexer *lexer, struct head *head,
                             struct error *err)
{
    head->has_columns = true;
    do {
        if (!add_column(script, lexer, head, err) || !expect_symbol(lexer, '=', err))
            return false;

        const char *start = lexer->last_end;

        if (!LIST_PUSH(head->defaulted, err, token_is_word(lexer->token, "DEFAULT")))
            return false;
        while (!ends_assignment(*lexer))
            lexer_skip(lexer);
        buffer_append_byte(&head->assigned, head->columns.count == 1 ? '(' : ',');
        buffer_append_view(&head->assigned, view_between(start, lexer->last_end));
    } while (accept_symbol(lexer, ','));
    buffer_append_byte(&head->assigned, ')');
    return buffer_check(&head->assigned, err);
}

static bool survey_first_row(struct lexer *lexer, struct head *head, struct error *err)
{
    accept_any(lexer, "ROW");
    head->rows = lexer->token.text.data;
    if (!expect_symbol(lexer, '(', err))
        return false;
    if (token_is_symbol(lexer->token, ')'))
        return true;
    do {
        if (!LIST_PUSH(head->defaulted, err, token_is_word(lexer->token, "DEFAULT")))
            return false;
        lexer_skip_item(lexer);
    } while (head->defaulted.count <= TABLE_MAX_COLUMNS && accept_symbol(lexer, ','));
    return true;
}

static bool read_head(struct script *script, struct lexer *lexer, struct head *head,
                      struct error *err)
{
    head->upsert = token_is_word(lexer->token, "REPLACE");
    lexer_next(lexer);
    accept_any(lexer, "LOW_PRIORITY DELAYED HIGH_PRIORITY");
    head->upsert |= accept_any(lexer, "IGNORE");
    accept_any(lexer, "INTO");
    if (!script_read_table_name(script, lexer, &head->arena, &head->table, err))
        return false;
    if (accept_any(lexer, "PARTITION"))
        lexer_skip(lexer);
    if (!token_is_word(lexer_peek(*lexer), "SELECT") && accept_symbol(lexer, '(') &&
        !read_column_list(script, lexer, head, err))
        return false;
    if (accept_any(lexer, "VALUES VALUE"))
        return survey_first_row(lexer, head, err);
    if (!head->has_columns && accept_any(lexer, "SET"))
        return read_assignments(script, lexer, head, err);
    if (token_is_any(lexer->token, "SELECT WITH TABLE") || token_is_symbol(lexer->token, '('))
        return fail_input(err, "%s: only a server could run INSERT ... SELECT", head->table.name);
    return lexer_fail(lexer, "VALUES", err);
}

/* Whether what the lexer has just seen could be changed by input that is yet to be read. */
static bool is_starved(const struct script *script, const struct lexer *lexer)
{
    return !script->window->ended &&
           (lexer_at_end(lexer) || lexer->end - view_end(lexer->token.text) < 64);
}

static bool fail_within_insert(const char *table, struct error *err)
{
    return fail_cut(err, "%s%sthe dump is cut short: it ends within an INSERT", table ? table : "",
                    table ? ": " : "");
}

/* Leaves the lexer in the first row, or after the last assignment. */
static bool gather_head(struct script *script, struct lexer *lexer, struct head *head,
                        struct error *err)
{
    for (;;) {
        *lexer = script_lexer(script);

        bool ok = read_head(script, lexer, head, err);

        if (!is_starved(script, lexer))
            return ok || (lexer_at_end(lexer) || view_end(lexer->token.text) == lexer->end
                              ? fail_within_insert(head->table.name, err)
                              : false);
        head_reset(head);
        if (!window_refill(script->window, err))
            return false;
    }
}

static bool checks_keys(const struct script *script)
{
    const struct entry *entry = script->insert.entry;

    return entry->feed && entry->table.keys.count > 0 && !script->dump->options->keep_duplicates;
}

static bool refuse_upsert(const struct script *script, const char *why, struct error *err)
{
    return fail_input(err,
                      "%s: REPLACE, INSERT IGNORE or ON DUPLICATE KEY UPDATE %s could change or "
                      "repeat rows already written; --duplicates keep writes every row",
                      script->insert.entry->table.name, why);
}

/* Called once a statement is known to be an upsert. */
static bool check_upsert(struct script *script, bool is_first, struct error *err)
{
    struct entry *entry = script->insert.entry;

    if (!checks_keys(script))
        return true;
    if (!is_first && !entry->upserts)
        return refuse_upsert(script, "after plain INSERTs", err);
    if (entry->table.keys.count > entry->known_keys)
        return refuse_upsert(script, "after a key was added", err);
    entry->upserts = true;
    entry->feed->pending.key_check = KEYS_CHECKED;
    return true;
}

static bool bind_head(struct script *script, const struct head *head, bool *is_first,
                      struct error *err)
{
    struct insert *insert = &script->insert;
    struct reading reading = {sql_parse_rows, script->syntax.flags, NULL, script->rules};
    struct row_shape shape = {
        .names = head->has_columns ? head->columns.items : NULL,
        .count = head->has_columns ? head->columns.count : head->defaulted.count,
    };

    shape.defaulted = shape.count == head->defaulted.count ? head->defaulted.items : NULL;
    insert->entry = dump_table_for_rows(script->dump, head->table.database, head->table.name, err);
    if (!insert->entry)
        return false;
    *is_first = !insert->entry->has_rows;
    if (!dump_layout(script->dump, insert->entry, shape, &reading, &insert->layout, err))
        return false;
    if (*is_first && checks_keys(script))
        insert->entry->feed->pending.key_check = KEYS_WATCHED;
    return !head->upsert || check_upsert(script, *is_first, err);
}

/* One row by the lexer. Its length is 0 if the window does not hold all of it. */
static bool lex_row(struct script *script, struct row_span *span, struct error *err)
{
    struct lexer lexer = script_lexer(script);
    size_t depth = 0;

    for (; !lexer_at_end(&lexer); lexer_next(&lexer)) {
        if (lexer.token.kind == TOKEN_STRING)
            script->insert.quote = lexer.token.text.data[0];
        if (ends_statement(lexer.token))
            return fail_input(err, "%s: a row lacks its closing parenthesis or a quote",
                              script->insert.entry->table.name);
        depth += token_is_symbol(lexer.token, '(');
        depth -= token_is_symbol(lexer.token, ')');
        if (depth > SQL_MAX_NESTING + 1)
            return fail_input(err, "a row is nested more than %d deep", SQL_MAX_NESTING);
        if (depth == 0) {
            struct view row = view_between(script->window->pos, view_end(lexer.token.text));

            *span = (struct row_span){row.len, scan_count(row, '\n')};
            break;
        }
    }
    return true;
}

/* At least one whole row, from the window's position. */
static bool find_rows(struct script *script, struct row_span *span, struct error *err)
{
    struct window *window = script->window;
    unsigned flags = script->syntax.flags;

    for (bool refilled = false;; refilled = true) {
        char quote = script->insert.quote == '"' && !(flags & SQL_ANSI_QUOTES) ? '"' : '\'';

        *span = (struct row_span){0};
        if (!script->syntax.charset->ascii_tails)
            *span = sql_scan_rows(window_rest(window), quote, !(flags & SQL_NO_BACKSLASH_ESCAPES));
        /* Near the window's end, the likely reason for finding none is that the row goes on. */
        if (span->len == 0 && (refilled || window->ended || window_rest(window).len > 4 * KiB) &&
            !lex_row(script, span, err))
            return false;
        if (span->len > 0)
            return true;
        if (window->ended)
            return fail_within_insert(script->insert.entry->table.name, err);
        if (!window_refill(window, err))
            return false;
    }
}

/* Moves past a comma to the next row. `*more` is cleared if no comma follows. */
static bool find_next_row(struct script *script, bool *more, struct error *err)
{
    struct window *window = script->window;

    for (;;) {
        struct lexer lexer = script_lexer(script);

        *more = accept_symbol(&lexer, ',');
        if (*more)
            accept_any(&lexer, "ROW");
        if (!is_starved(script, &lexer)) {
            if (!*more)
                return true;
            if (lexer_at_end(&lexer))
                return fail_within_insert(script->insert.entry->table.name, err);
            window_advance(window, lexer.token.text.data);
            return token_is_symbol(lexer.token, '(') || lexer_fail(&lexer, "a row", err) ||
                   fail_at(err, "%s", script->insert.entry->table.name);
        }
        if (!window_refill(window, err))
            return false;
    }
}

static void stop_watching_keys(const struct script *script)
{
    struct feed *feed = script->insert.entry->feed;

    if (feed && feed->pending.key_check == KEYS_WATCHED)
        feed->pending.key_check = KEYS_UNCHECKED;
}

static bool read_rows(struct script *script, struct error *err)
{
    size_t bytes = 0;

    for (bool more = true; more;) {
        struct row_span span;

        if (!find_rows(script, &span, err) ||
            !dump_take_rows(script->dump, script->insert.layout, span.len, span.newlines, err))
            return false;
        bytes += span.len;
        if (bytes > WATCHED_BYTES)
            stop_watching_keys(script);
        more = *script->window->pos != ';';
        if (more && !find_next_row(script, &more, err))
            return false;
    }
    return true;
}

static bool note_late_upsert(struct script *script, bool is_first, struct error *err)
{
    struct feed *feed = script->insert.entry->feed;
    bool unsettled = is_first && checks_keys(script) && feed->pending.key_check != KEYS_CHECKED;

    if (unsettled && feed->pending.key_check == KEYS_UNCHECKED)
        return refuse_upsert(script, "at the end of so long a statement", err);
    /* Frames that have gone already were only watched; this one calls for the verdict on them. */
    return check_upsert(script, is_first, err) &&
           (!unsettled || framer_send(&script->dump->framer, feed, err));
}

/* All that follows the last row. */
static bool read_tail(struct script *script, bool is_first, struct error *err)
{
    struct view text;

    if (LIKELY(*script->window->pos == ';')) {
        script->window->pos++;
        return true;
    }
    if (!find_statement_end(script, &text, err))
        return err->kind == ERROR_CUT && fail_within_insert(script->insert.entry->table.name, err);

    struct lexer lexer = lexer_start(text, script->syntax, (struct view){0});

    if (accept_any(&lexer, "AS")) {
        lexer_next(&lexer);
        if (token_is_symbol(lexer.token, '('))
            lexer_skip(&lexer);
    }
    if (accept_phrase(&lexer, "ON DUPLICATE KEY UPDATE")) {
        if (!check_no_statement_within(lexer, err) || !note_late_upsert(script, is_first, err))
            return false;
    } else if (!lexer_at_end(&lexer)) {
        window_advance(script->window, lexer.token.text.data);
        return lexer_fail(&lexer, "',' or ';' after a row", err) ||
               fail_at(err, "%s", script->insert.entry->table.name);
    }
    pass_statement(script, text);
    return true;
}

static bool read_head_and_rows(struct script *script, struct head *head, bool *is_first,
                               struct error *err)
{
    struct window *window = script->window;
    struct insert *insert = &script->insert;
    struct lexer lexer;

    insert->head.len = 0;
    if (!gather_head(script, &lexer, head, err))
        return false;
    /* A first row that is cut short must not decide the table's columns. */
    if (head->rows && lexer_at_end(&lexer))
        return fail_within_insert(head->table.name, err);
    if (!bind_head(script, head, is_first, err))
        return false;
    if (head->rows) {
        buffer_append_view(&insert->head, view_between(window->pos, head->rows + 1));
        window_advance(window, head->rows);
        return buffer_check(&insert->head, err) && read_rows(script, err);
    }
    if (lexer_at_end(&lexer) &&
        (lexer.token.kind == TOKEN_UNCLOSED || script->landmarks.by_program || window->cut.kind))
        return fail_within_insert(head->table.name, err);
    if (insert->layout &&
        !framer_add(&script->dump->framer, insert->layout, buffer_view(&head->assigned),
                    script->dump->input, window->line, err))
        return false;
    window_advance(window, lexer.last_end);
    return true;
}

bool insert_repeats(const struct script *script)
{
    struct view head = buffer_view(&script->insert.head), rest = window_rest(script->window);

    return head.len > 0 && rest.len >= head.len && memcmp(rest.data, head.data, head.len) == 0;
}

bool read_insert(struct script *script, struct error *err)
{
    bool is_first = false, ok;

    if (insert_repeats(script)) {
        window_advance(script->window, script->window->pos + script->insert.head.len - 1);
        ok = read_rows(script, err);
    } else {
        struct head head = {0};

        ok = read_head_and_rows(script, &head, &is_first, err);
        head_reset(&head);
    }
    ok = ok && read_tail(script, is_first, err);
    if (is_first)
        stop_watching_keys(script);
    return ok;
}
