/* The kernel of dump/text/line_scan.h, for text in which fields may be enclosed. */

static inline TARGET uint64_t KERNEL(match_if_set)(vec v, int byte)
{
    return byte == TEXT_NO_BYTE ? 0 : vec_match(v, (char)byte);
}

static TARGET size_t KERNEL(scan_lines)(const struct text_syntax *syntax, struct view text)
{
    /* What each block hands to the next, in bit 0; `quoted` has it in every bit. */
    uint64_t escaping = 0, split_line = 0, may_open = 1, closed = 0, quoted = 0;
    size_t whole = 0;

    for (size_t at = 0; at < text.len; at += VEC_BYTES) {
        vec v = vec_load(text.data + at);
        uint64_t escaped = mask_escaped(KERNEL(match_if_set)(v, syntax->escape), &escaping);
        uint64_t crlf = 0;

        if (syntax->crlf) {
            crlf = vec_match(v, '\r') & vec_match(vec_load(text.data + at + 1), '\n');
            escaped |= (escaped & crlf) << 1 | split_line;
            split_line = (escaped & crlf) >> 63;
        }

        uint64_t lines = vec_match(v, syntax->line_end.data[0]) & ~escaped;
        uint64_t quotes = vec_match(v, (char)syntax->enclosure) & ~escaped;
        uint64_t inside = vec_prefix_xor(quotes) ^ quoted, closing = quotes & ~inside;
        uint64_t ends = lines | (vec_match(v, syntax->field_end.data[0]) & ~escaped);

        uint64_t stray = (quotes & inside & ~((ends | closing) << 1 | may_open)) |
                         ((closing << 1 | closed) & ~(ends | quotes | crlf));

        may_open = (ends | closing) >> 63;
        closed = closing >> 63;
        quoted = 0 - (inside >> 63);
        lines &= ~inside & mask_before(stray);
        lines &= mask_of_first(text.len - at);
        if (lines)
            whole = at + mask_last(lines) + 1;
        if (stray)
            break;
    }
    return whole;
}
