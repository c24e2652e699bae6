#include "store/store.h"

#define READ_STEP (64 * KiB)

static bool read_to_end(struct stream *stream, size_t end, struct buffer *out, struct error *err)
{
    for (size_t got = 1; got > 0 && out->len <= end; out->len += got) {
        char *room = buffer_reserve(out, READ_STEP);

        if (!room)
            return fail_memory(err);
        if (!stream->read(stream, room, READ_STEP, &got, err))
            return false;
    }
    return true;
}

bool store_read(struct store *store, const char *path, struct buffer *out, struct error *err)
{
    struct stream *stream = store->ops->open(store, path, err);
    size_t end = out->len + STORE_READ_LIMIT;
    bool ok = stream && read_to_end(stream, end, out, err);

    if (stream)
        stream->close(stream);
    if (ok && out->len > end)
        return fail_input(err, "%s/%s is larger than %zu MiB", store->name, path,
                          STORE_READ_LIMIT / MiB);
    return ok;
}

void store_listing_reset(store_listing *listing)
{
    LIST_EACH (entry, *listing)
        free(entry->path);
    LIST_RESET(*listing);
}
