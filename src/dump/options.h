/* What the user says about how dumps are to be read. */
#pragma once

#include "schema/shape.h"

struct dump_options {
    struct shape_options shape;
    const struct charset *charset; /* for inputs that state none; NULL for UTF-8 */
    const char *time_zone;         /* likewise; NULL for UTC */
    bool allow_incomplete;
    bool keep_duplicates;
};
