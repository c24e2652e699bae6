/* Fields of delimited text, by the rules of LOAD DATA: the measure that the framing kernel and the
 * parser's short cuts are held to. All text is padded. Any thread may call these. */
#pragma once

#include "base/buffer.h"
#include "input/input.h"

/* What is special about one field of each row. */
struct field_rule {
    enum cell_coding coding;
    const struct charset *pairs; /* where a character's second byte may look like an escape */
    size_t raw_width;            /* MariaDB writes a BIT as this many bytes, with no escapes */
};

#define TEXT_NO_BYTE (-1)

struct text_syntax {
    struct view field_end, line_end;
    int enclosure, escape; /* unsigned bytes, or TEXT_NO_BYTE */
    bool crlf;             /* `line_end` is LF, and a CR before it goes with it */
    bool skips_blank_lines;
    bool regular; /* separators are one byte and no field is special: short cuts apply */
    bool coded;   /* some field is */
    const struct field_rule *rules;
    size_t field_count; /* of `rules`; 0 if unknown */
};

enum field_ending {
    ENDS_FIELD,
    ENDS_LINE,
    ENDS_TEXT,
    ENDS_OPEN, /* the text ends within quotes or after an escape */
};

struct text_cell {
    const char *next; /* past the separator */
    enum field_ending ending;
    bool is_null;
    bool has_stray_quote; /* one within quotes that is neither doubled nor escaped */
    bool unsure;          /* more text could have changed the answer */
};

/* Reads the row's field number `index`, which starts `text`. Its value is appended to `out`, unless
 * that is NULL. */
struct text_cell text_read_field(const struct text_syntax *syntax, size_t index, struct view text,
                                 struct buffer *out);
/* Passes over the fields from number `*count` to the row's last, and counts them. */
struct text_cell text_pass_row(const struct text_syntax *syntax, struct view text, size_t *count);

/* The length of the line end that starts `text`; 0 if none does. */
size_t text_line_end(const struct text_syntax *syntax, struct view text);

/* Likewise of a blank line, in a file whose rows have this many fields. */
size_t text_blank_line(const struct text_syntax *syntax, size_t fields, struct view text);

/* What an escape character and `c` stand for. */
static inline char text_unescape(char c)
{
    switch (c) {
    case '0':
        return '\0';
    case 'b':
        return '\b';
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    case 'Z':
        return '\x1A';
    default:
        return c;
    }
}
