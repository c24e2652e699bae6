/* Bytes read once from start to end, and bytes written once from start to end. Nothing seeks.
 * An implementation embeds the struct as its first member. One thread uses either at a time. */
#pragma once

#include "base/error.h"
#include "base/view.h"

struct stream {
    /* Reads some bytes; `*got` is 0 only at the end. A source that is cut short gives all that it
     * has, then fails with ERROR_CUT. */
    bool (*read)(struct stream *stream, char *out, size_t room, size_t *got, struct error *err);
    /* Frees the stream, and any that it owns. */
    void (*close)(struct stream *stream);
};

struct sink {
    bool (*write)(struct sink *sink, struct view bytes, struct error *err);
    /* Completes the file and frees the sink, whether or not it succeeds. `crc32c` covers all that
     * was written, for stores that can check it. */
    bool (*finish)(struct sink *sink, uint32_t crc32c, struct error *err);
    /* Removes what was written and frees the sink. */
    void (*abort)(struct sink *sink);
};
