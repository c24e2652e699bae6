/* The kernel of dump/sql/row_scan.h. */

static TARGET struct row_span KERNEL(scan_rows)(struct view text, char quote, bool escapes)
{
    const struct byte_set *unusual = quote == '\'' ? &unusual_by_single : &unusual_by_double;
    const uint64_t escapes_count = escapes ? UINT64_MAX : 0;
    uint64_t escape_carry = 0, string_carry = 0, dash_carry = 0;
    size_t depth = 0, newlines = 0;
    struct {
        size_t at, newlines_before;
        uint64_t ends, newlines;
    } last = {0};

    for (size_t at = 0; at < text.len; at += VEC_BYTES) {
        vec v = vec_load(text.data + at);
        uint64_t escaped = mask_escaped(vec_match(v, '\\') & escapes_count, &escape_carry);
        uint64_t strings = vec_prefix_xor(vec_match(v, quote) & ~escaped) ^ string_carry;
        uint64_t opens = vec_match(v, '(') & ~strings, closes = vec_match(v, ')') & ~strings;
        uint64_t dashes = vec_match(v, '-'), line_ends = vec_match(v, '\n');

        /* Where parentheses simply alternate, their parity is the rows. */
        uint64_t rows = vec_prefix_xor(opens | closes) ^ -(uint64_t)depth;

        if (LIKELY(depth <= 1 && !((opens & ~rows) | (closes & rows))))
            depth = rows >> 63;
        else
            rows = rows_by_counting(opens, closes, &depth);

        uint64_t ends = closes & ~rows;
        uint64_t stops =
            (vec_in_set(v, unusual) | (dashes & (dashes << 1 | dash_carry))) & ~strings;

        stops |= ~rows & ~ends & ~vec_in_set(v, &between_rows);
        stops |= ~mask_of_first(text.len - at);
        ends &= mask_before(stops);
        if (ends)
            last = (__typeof__(last)){at, newlines, ends, line_ends};
        if (stops)
            break;
        newlines += mask_count(line_ends);
        string_carry = (uint64_t)((int64_t)strings >> 63);
        dash_carry = dashes >> 63;
    }
    if (!last.ends)
        return (struct row_span){0};

    size_t end = mask_last(last.ends);

    return (struct row_span){last.at + end + 1,
                             last.newlines_before + mask_count(last.newlines & mask_of_first(end))};
}
