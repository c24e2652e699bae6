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

/* Whether the column could hold any word, or nothing at all. */
bool text_column_holds_words(const struct column *column);
