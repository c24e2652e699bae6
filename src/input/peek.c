#include "input/peek.h"

#include <inttypes.h>
#include <stdlib.h>

bool peek_check(const struct peek *peek, struct error *err)
{
    if (peek->failure.kind == ERROR_NONE)
        return true;
    *err = peek->failure;
    return false;
}

static bool read_on(struct peek *peek, char *out, size_t room, size_t *got, struct error *err)
{
    *got = min_size(room, peek->ahead.len - peek->served);
    if (*got > 0) {
        memcpy(out, peek->ahead.data + peek->served, *got);
        peek->served += *got;
    } else if (!peek_check(peek, err) ||
               (!peek->ended && !peek->source->read(peek->source, out, room, got, err))) {
        return false;
    }
    peek->given += *got;
    if (*got > 0)
        return true;
    peek->ended = true;
    return peek->given >= peek->promised ||
           fail_cut(err, "the file is cut short: it holds %" PRIu64 " of %" PRIu64 " bytes",
                    peek->given, peek->promised);
}

static bool peek_read(struct stream *stream, char *out, size_t room, size_t *got, struct error *err)
{
    struct peek *peek = (struct peek *)stream;

    if (read_on(peek, out, room, got, err))
        return true;
    if (peek->name && (err->kind == ERROR_INPUT || err->kind == ERROR_CUT) &&
        !view_starts_with(view_of(err->message), peek->name))
        error_prefix(err, "%s", peek->name);
    return false;
}

static void close_stream(struct stream *stream)
{
    struct peek *peek = (struct peek *)stream;

    peek->source->close(peek->source);
    buffer_reset(&peek->ahead);
    free(peek);
}

struct peek *peek_new(struct stream *source, struct error *err)
{
    struct peek *peek = source ? allocate(1, sizeof *peek, err) : NULL;

    if (peek)
        *peek = (struct peek){.stream = {peek_read, close_stream}, .source = source};
    else if (source)
        source->close(source);
    return peek;
}

void peek_close(struct peek *peek)
{
    if (peek)
        close_stream(&peek->stream);
}

struct view peek_ahead(struct peek *peek, size_t want)
{
    struct buffer *ahead = &peek->ahead;

    while (ahead->len - peek->served < want && !peek->ended && peek->failure.kind == ERROR_NONE) {
        size_t room = want - (ahead->len - peek->served), got = 0;
        char *out = buffer_reserve(ahead, room);

        if (buffer_check(ahead, &peek->failure) &&
            peek->source->read(peek->source, out, room, &got, &peek->failure)) {
            ahead->len += got;
            peek->ended = got == 0;
        }
    }

    struct view all = buffer_view(ahead);

    return view_between(all.data + peek->served, view_end(all));
}

void peek_skip(struct peek *peek, size_t len)
{
    peek->served += len;
    peek->given += len;
}
