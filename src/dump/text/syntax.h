/* Works out the syntax of one member's rows. The reading thread calls it. */
#pragma once

#include "dump/dump.h"
#include "dump/text/field.h"

/* From the dialect alone. What it points to lives in the dump's arena. */
bool text_syntax_init(struct text_syntax *syntax, struct dump *dump, const struct member *member,
                      struct error *err);
/* Adds what the columns tell: those that `shape` names, or else the table's own. */
bool text_syntax_bind(struct text_syntax *syntax, struct dump *dump, const struct member *member,
                      const struct table *table, struct row_shape shape,
                      const struct charset *charset, struct error *err);

/* These two settle the line end from the rows in hand, unless it was given. The first is for the
 * lone CR of old Macintosh programs. */
void text_syntax_choose_cr(struct text_syntax *syntax, const struct member *member,
                           struct view text);
bool text_syntax_choose_crlf(struct text_syntax *syntax, const struct member *member,
                             const struct table *table, struct view text, struct error *err);

/* Whether each column from this index on could hold any word. */
bool text_columns_hold_words(const struct table *table, size_t from);
