#include "dump/text/line_scan.h"

#define VEC_TEMPLATE "dump/text/line_scan_template.h"
#include "base/vec_each.h"

/* With no quotes, only the escapes just before a line end bear on it. */
static size_t last_unescaped_line_end(const struct text_syntax *syntax, struct view text)
{
    for (const char *end = view_end(text);
         (end = memrchr(text.data, syntax->line_end.data[0], (size_t)(end - text.data)));) {
        const char *escapes = end;

        while (escapes > text.data && (unsigned char)escapes[-1] == syntax->escape)
            escapes--;
        if ((end - escapes) % 2 == 0)
            return (size_t)(end - text.data) + 1;
    }
    return 0;
}

size_t text_scan_rows(const struct text_syntax *syntax, struct view text)
{
    if (syntax->enclosure == TEXT_NO_BYTE && !syntax->crlf)
        return last_unescaped_line_end(syntax, text);
    return ACTIVE_KERNEL(scan_lines)(syntax, text);
}
