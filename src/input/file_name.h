/* What a file's name says. */
#pragma once

#include "base/view.h"

/* Of "a/b.csv.gz": "a/", "a/b", "b" and "csv". All are parts of the path. */
struct file_name {
    struct view folder;
    struct view stem;
    struct view base;
    struct view extension;
    bool compressed;
};

struct file_name file_name_parse(struct view path);
/* Whether the extension is one of delimited text. */
bool file_name_is_text(const struct file_name *name);
/* As strcmp(), but runs of digits compare as numbers: part2 comes before part10. */
int file_name_compare(struct view a, struct view b);
/* Takes the digits off the end of `text`, and returns them. */
struct view file_name_take_digits(struct view *text);
uint64_t file_name_number(struct view digits);
