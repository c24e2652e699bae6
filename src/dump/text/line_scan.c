#include "dump/text/line_scan.h"

#define VEC_TEMPLATE "dump/text/line_scan_template.h"
#include "base/vec_each.h"

size_t text_scan_rows(const struct text_syntax *syntax, struct view text)
{
    return ACTIVE_KERNEL(scan_lines)(syntax, text);
}
