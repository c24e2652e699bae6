#include "dump/text/reader.h"

#include "base/scan.h"
#include "dump/text/line_scan.h"
#include "dump/text/rows.h"
#include "dump/text/syntax.h"

struct text_reader {
    struct dump *dump;
    struct window *window;
    const struct member *member;
    struct entry *entry;
    struct text_syntax *syntax;
    struct cell_rules rules;
    struct row_shape shape;
};

/* Measures the row at the window's position, which is refilled until it holds all of that. */
static bool find_row(const struct text_reader *r, struct text_cell *last, size_t *count,
                     struct error *err)
{
    for (;;) {
        *count = 0;
        *last = text_pass_row(r->syntax, window_rest(r->window), count);
        if (r->window->ended || (last->ending == ENDS_LINE && !last->unsure))
            return true;
        if (!window_refill(r->window, err))
            return false;
    }
}

/* To the first row. Like the server, it ignores lines with no regard to quotes. */
static bool pass_leading_lines(const struct text_reader *r, struct error *err)
{
    struct text_syntax lines = *r->syntax;
    struct text_reader ignorer = {.window = r->window, .syntax = &lines};
    struct text_cell last;
    size_t count;

    lines.enclosure = TEXT_NO_BYTE;
    lines.escape = lines.escape == r->syntax->enclosure ? TEXT_NO_BYTE : lines.escape;
    lines.field_count = 0;
    lines.crlf = view_equal(lines.line_end, VIEW("\n"));
    for (uint64_t line = 0; r->window->pos < r->window->end || !r->window->ended; line++) {
        if (!find_row(&ignorer, &last, &count, err))
            return false;
        if (line >= r->member->dialect.ignore_lines &&
            !(r->syntax->skips_blank_lines &&
              text_blank_line(&lines, r->syntax->field_count, window_rest(r->window))))
            break;
        window_advance(r->window, last.next);
    }
    return true;
}

/* A space only before the name follows every separator, so the values would have one too. */
static const struct column *column_named(const struct table *table, struct buffer *name)
{
    struct view given = buffer_view(name), trimmed = view_trim(given);
    const struct column *column = table_column(table, given.data);

    if (strlen(given.data) != given.len)
        return NULL;
    if (column || view_end(trimmed) == view_end(given))
        return column;
    name->data[view_end(trimmed) - given.data] = '\0';
    return table_column(table, trimmed.data);
}

/* A first row that holds only the names of columns is a header, and gives their order. */
static bool read_header(struct text_reader *r, size_t count, struct error *err)
{
    const struct table *table = &r->entry->table;
    struct text_cell cell = {.next = r->window->pos};
    struct buffer name = {0};
    size_t found = 0;

    if (count > table->columns.count || (count == 1 && table->columns.count > 1) ||
        (r->member->from_dumper && text_columns_hold_words(table, 0)))
        return true;

    const char **names = arena_allocate(&r->dump->arena, count, sizeof *names, err);
    bool ok = names != NULL;

    for (; ok && found < count; found++) {
        name.len = 0;
        cell = text_read_field(r->syntax, found, view_between(cell.next, r->window->end), &name);
        ok = buffer_string(&name, err) != NULL;

        const struct column *column = ok ? column_named(table, &name) : NULL;

        if (!column)
            break;
        names[found] = column->name;
    }
    buffer_reset(&name);
    if (found == count) {
        r->shape.names = names;
        window_advance(r->window, cell.next);
    }
    return ok;
}

static bool bind_syntax(struct text_reader *r, struct error *err)
{
    return text_syntax_bind(r->syntax, r->dump, r->member, &r->entry->table, r->shape,
                            r->rules.charset, err);
}

static bool name_fields(struct text_reader *r, struct error *err)
{
    size_t count = r->member->field_count;
    const char **names = arena_allocate(&r->dump->arena, count, sizeof *names, err);

    for (size_t i = 0; names && i < count; i++)
        names[i] = r->member->fields[i].column;
    r->shape = (struct row_shape){.names = names, .count = count};
    return names && bind_syntax(r, err);
}

static bool find_shape(struct text_reader *r, struct error *err)
{
    const struct member *member = r->member;
    struct text_cell last;

    if (member->fields)
        return name_fields(r, err);
    if (!bind_syntax(r, err))
        return false;
    text_syntax_choose_cr(r->syntax, member, window_rest(r->window));
    if (!pass_leading_lines(r, err) || !find_row(r, &last, &r->shape.count, err) ||
        !text_syntax_choose_crlf(r->syntax, member, &r->entry->table, window_rest(r->window),
                                 err) ||
        !find_row(r, &last, &r->shape.count, err))
        return false;
    return (member->exact || member->dialect.ignore_lines > 0 ||
            read_header(r, r->shape.count, err)) &&
           bind_syntax(r, err);
}

static bool take(const struct text_reader *r, const struct layout *layout, size_t len,
                 struct error *err)
{
    return dump_take_rows(r->dump, layout, len,
                          scan_count((struct view){r->window->pos, len}, '\n'), err);
}

/* The whole rows in hand, as far as they are certain. */
static size_t measure_rows(const struct text_reader *r)
{
    struct view text = window_rest(r->window), rest = text;

    for (;;) {
        size_t count = 0;

        if (r->syntax->regular)
            rest = view_between(rest.data + text_scan_rows(r->syntax, rest), view_end(text));

        struct text_cell last = text_pass_row(r->syntax, rest, &count);

        if (last.ending != ENDS_LINE || (last.unsure && !r->window->ended))
            return text.len - rest.len;
        rest = view_between(last.next, view_end(text));
    }
}

static const char *cloud_sql_hint(const struct text_reader *r, struct view rest)
{
    bool likely =
        r->syntax->escape != '"' && (view_contains(rest, ",\"N,") || view_contains(rest, ",\"N\n"));

    return likely ? ", unless it is a Cloud SQL export, which needs --fields-escaped-by='\"'" : "";
}

/* Editors and spreadsheets leave out the last line end. Servers never do. */
static bool take_last_row(const struct text_reader *r, const struct layout *layout,
                          struct error *err)
{
    struct view rest = window_rest(r->window);
    size_t count = 0;

    if (rest.len == 0)
        return true;
    if (text_pass_row(r->syntax, rest, &count).ending == ENDS_OPEN || r->member->from_dumper ||
        r->window->cut.kind != ERROR_NONE || (layout && count < layout->cell_count))
        return fail_cut(err, "the file is cut short: it ends within a row%s",
                        cloud_sql_hint(r, rest));
    return take(r, layout, rest.len, err);
}

/* A server writes these sets without escapes, so any of their bytes may pass for a separator. */
static bool refuse_wide_columns(const struct text_reader *r, struct error *err)
{
    const struct table *table = &r->entry->table;

    LIST_EACH (column, table->columns)
        if (r->rules.charset == charset_binary && column->charset &&
            column->charset->kind == CHARSET_WIDE)
            return fail_input(err,
                              "%s.%s: %s cannot be told from the separators around it; dump the "
                              "table as SQL, or give --charset if the file was converted",
                              table->name, column->name, column->charset->name);
    return true;
}

static bool read_rows(struct text_reader *r, struct error *err)
{
    struct reading reading = {.parse = text_parse_rows, .syntax = r->syntax, .rules = r->rules};
    const struct layout *layout;

    if (!window_want(r->window, 1, err))
        return false;
    if (r->window->pos == r->window->end && r->entry->table.columns.count > 0)
        return true;
    if (!dump_layout(r->dump, r->entry, r->shape, &reading, &layout, err) ||
        (layout && !refuse_wide_columns(r, err)))
        return false;
    for (;;) {
        size_t len = measure_rows(r);

        if (len > 0 && !take(r, layout, len, err))
            return false;
        if (r->window->ended)
            return take_last_row(r, layout, err);
        if (!window_refill(r->window, err))
            return false;
    }
}

/* By the file's name: TABLE, or failing that DATABASE.TABLE or TABLE.PART. */
static bool find_table(struct text_reader *r, struct error *err)
{
    struct dump *dump = r->dump;
    const struct member *member = r->member;
    const char *dot = member->exact ? NULL : strchr(member->table, '.');

    if (!catalog_find(&dump->catalog, member->database, member->table, true, &r->entry, err) ||
        (!r->entry && !member->database &&
         !catalog_find(&dump->catalog, dump->database, member->table, true, &r->entry, err)))
        return false;
    if (r->entry || !dot)
        return true;

    const char *first = arena_string(&dump->arena, view_between(member->table, dot), err);

    return first && catalog_find(&dump->catalog, first, dot + 1, true, &r->entry, err) &&
           (r->entry || strspn(dot, ".0123456789") < strlen(dot) ||
            catalog_find(&dump->catalog, member->database, first, true, &r->entry, err));
}

static struct cell_rules rules_for(const struct dump *dump, const struct member *member)
{
    struct cell_rules rules = dump_rules(dump, 0);

    if (member->charset)
        rules.charset = member->charset;
    else if (member->from_server && !dump->options->charset)
        rules.charset = charset_binary;
    if (member->utc)
        rules.zone = NULL;
    /* These are the rows that a table held. */
    rules.zero_is_an_id = true;
    return rules;
}

bool text_read(struct dump *dump, const struct member *member, struct error *err)
{
    struct text_reader r = {
        .dump = dump,
        .window = &dump->window,
        .member = member,
        .syntax = arena_allocate(&dump->arena, 1, sizeof *r.syntax, err),
        .rules = rules_for(dump, member),
    };

    if (!r.syntax || !text_syntax_init(r.syntax, dump, member, err) || !find_table(&r, err))
        return false;
    if (!r.entry && member->optional) {
        notify(&dump->hooks.notices, "%s: passed over: no table has its name", member->name);
        return true;
    }
    if (!r.entry && window_rest(r.window).len == 0)
        return fail_input(err, "the input is empty, and no CREATE TABLE gives it columns");
    if (!r.entry)
        r.entry = dump_table_for_rows(dump, member->database, member->table, err);
    return r.entry && find_shape(&r, err) && read_rows(&r, err);
}
