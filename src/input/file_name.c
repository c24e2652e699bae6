#include "input/file_name.h"

static struct view take_extension(struct view *base)
{
    const char *dot = memrchr(base->data, '.', base->len), *end = view_end(*base);

    if (!dot || dot == base->data)
        return view_between(end, end);
    *base = view_between(base->data, dot);
    return view_between(dot + 1, end);
}

static bool is_compression(struct view extension)
{
    static const char *const known[] = {"gz", "gzip", "zst", "zstd", "bz2", "xz"};

    for (size_t i = 0; i < ARRAY_LEN(known); i++)
        if (view_is(extension, known[i]))
            return true;
    return false;
}

struct file_name file_name_parse(struct view path)
{
    const char *slash = memrchr(path.data, '/', path.len), *start = slash ? slash + 1 : path.data;
    struct file_name name = {
        .folder = view_between(path.data, start),
        .base = view_between(start, view_end(path)),
    };

    for (name.extension = take_extension(&name.base); is_compression(name.extension);
         name.extension = take_extension(&name.base))
        name.compressed = true;
    name.stem = view_between(path.data, view_end(name.base));
    return name;
}

bool file_name_is_text(const struct file_name *name)
{
    return view_is(name->extension, "txt") || view_is(name->extension, "tsv") ||
           view_is(name->extension, "csv");
}

/* Takes a run of digits off `text`, and returns it without its leading zeros. */
static struct view take_number(const char **text)
{
    const char *start = *text + strspn(*text, "0");

    *text = start + strspn(start, "0123456789");
    return view_between(start, *text);
}

int file_name_compare(const char *a, const char *b)
{
    const char *left = a, *right = b;
    int order = 0;

    while (order == 0 && (*left || *right)) {
        if (is_digit(*left) && is_digit(*right)) {
            struct view x = take_number(&left), y = take_number(&right);

            order = x.len == y.len ? memcmp(x.data, y.data, x.len) : x.len < y.len ? -1 : 1;
        } else {
            order = (unsigned char)*left++ - (unsigned char)*right++;
        }
    }
    return order ? order : strcmp(a, b);
}
