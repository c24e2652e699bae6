/* From a file's stored bytes to what they hold. */
#pragma once

#include "input/peek.h"

/* As much as is looked at to tell what a file is. */
#define CONTENT_HEAD (4 * KiB)

struct content {
    struct peek *bytes; /* decompressed, and past any byte-order mark */
    bool compressed;
    bool archive; /* tar or zip */
    bool unicode; /* there was a byte-order mark, and `bytes` are UTF-8 */
};

/* Owns `stored`, even on failure, and fails if that is NULL. With `verbatim`, bytes that look like
 * a byte-order mark are data. */
bool content_open(struct content *content, struct stream *stored, bool verbatim, struct error *err);
/* Accepts one that is all zeros or failed to open. */
void content_close(struct content *content);
