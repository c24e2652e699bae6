/* Which strings a collation takes for equal. Any thread may use one. */
#pragma once

#include "schema/charset.h"

struct collation {
    bool pads;  /* trailing spaces do not count */
    bool exact; /* nothing else is folded, and the fields below are unused */
    bool folds_case, folds_accents;
    char ascii[128]; /* what each character compares as; COLLATION_IGNORED for nothing */
    const struct folding *family, *language; /* `language` may be NULL */
};

#define COLLATION_IGNORED ((char)0xFF)

/* Either of `name` and `charset` may be NULL. Where the name is missing or unknown, case and
 * accents are both folded, as the servers' defaults do. */
bool collation_init(struct collation *collation, const char *name, const struct charset *charset,
                    struct error *err);

/* Bytes that are the same for strings that compare equal. `text` is UTF-8. The result lies in
 * `text` or in `scratch`, whose failure the caller checks. */
struct view collation_fold(const struct collation *collation, struct view text,
                           struct buffer *scratch);
