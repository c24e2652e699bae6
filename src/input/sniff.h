/* What the start of a file shows. */
#pragma once

#include "input/input.h"
#include "input/peek.h"

/* Takes the first line off `text`, and returns it trimmed. */
struct view sniff_take_line(struct view *text);

/* Tells SQL from XML, and refuses by name what is plainly neither. */
bool sniff_kind(struct view head, enum member_kind *kind, struct error *err);
/* Refuses what is plainly not delimited text, which may itself hold any bytes. */
bool sniff_text(struct view head, struct error *err);
/* Whether it starts as only a dump does, whatever its name. */
bool sniff_is_dump(struct view head);

/* What the first lines of mysqldump's output state. */
struct banner {
    bool present;
    bool mariadb;
    bool crlf;
    bool utc;
    struct view database; /* empty if none */
};

struct banner sniff_banner(struct view head);

/* What a file does, as far as that decides its place among others. */
struct outline {
    bool dump; /* it starts as SQL or as a dump's XML does */
    bool mydumper;
    bool creates_database, creates_table, has_rows;
};

/* Looks ahead as far as the first rows. */
struct outline sniff_outline(struct peek *bytes);
