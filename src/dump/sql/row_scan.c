#include "dump/sql/row_scan.h"

#include "base/vec.h"

#define STARTS_OF_OTHER_THINGS                                                                     \
    BYTE_SET_MEMBER('`'), BYTE_SET_MEMBER('#'), BYTE_SET_MEMBER('/'), BYTE_SET_MEMBER(';')

static const struct byte_set unusual_by_single = {{STARTS_OF_OTHER_THINGS, BYTE_SET_MEMBER('"')}};
static const struct byte_set unusual_by_double = {{STARTS_OF_OTHER_THINGS, BYTE_SET_MEMBER('\'')}};
static const struct byte_set between_rows = {{BYTE_SET_MEMBER(' '), BYTE_SET_MEMBER(','),
                                              BYTE_SET_MEMBER('\t'), BYTE_SET_MEMBER('\n'),
                                              BYTE_SET_MEMBER('\r')}};

/* The bytes from each outermost opening parenthesis to just before its closing one. A stray closing
 * one is left for the row parser to report. */
static inline uint64_t rows_by_counting(uint64_t opens, uint64_t closes, size_t *depth)
{
    uint64_t rows = *depth > 0 ? UINT64_MAX : 0;

    for (uint64_t left = opens | closes; left; left &= left - 1) {
        uint64_t bit = left & -left;
        bool was_inside = *depth > 0;

        *depth = opens & bit ? *depth + 1 : *depth - was_inside;
        rows ^= was_inside != (*depth > 0) ? -bit : 0;
    }
    return rows;
}

#define VEC_TEMPLATE "dump/sql/row_scan_template.h"
#include "base/vec_each.h"

struct row_span sql_scan_rows(struct view text, char quote, bool escapes)
{
    return ACTIVE_KERNEL(scan_rows)(text, quote, escapes);
}
