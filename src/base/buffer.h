/* Growable bytes. All zeros is an empty buffer. One thread uses a buffer at a time.
 *
 * A failed allocation is remembered, like a stream's error flag: append freely, then ask
 * buffer_check() once before using the result. */
#pragma once

#include "base/error.h"
#include "base/view.h"

/* This many bytes past a buffer's capacity may be read and written, so that vector code needs no
 * bounds check for its last block. Headers call such memory "padded". */
#define BUFFER_PADDING 128

struct buffer {
    char *data;
    size_t len;
    size_t capacity;
    bool failed;
};

/* The slow half of buffer_reserve(). */
char *buffer_grow(struct buffer *buffer, size_t room);

/* The end of the contents, with `room` bytes free there; NULL when out of memory. */
static inline char *buffer_reserve(struct buffer *buffer, size_t room)
{
    if (LIKELY(room < buffer->capacity - buffer->len))
        return buffer->data + buffer->len;
    return buffer_grow(buffer, room);
}

/* Keeps what was written into reserved room, up to `end`. */
static inline void buffer_commit(struct buffer *buffer, const char *end)
{
    buffer->len = (size_t)(end - buffer->data);
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t len)
{
    char *end = buffer_reserve(buffer, len);

    if (end && len > 0) {
        memcpy(end, bytes, len);
        buffer->len += len;
    }
}

static inline void buffer_append_byte(struct buffer *buffer, char byte)
{
    buffer_append(buffer, &byte, 1);
}

static inline void buffer_append_view(struct buffer *buffer, struct view view)
{
    buffer_append(buffer, view.data, view.len);
}

static inline void buffer_append_string(struct buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* False if any allocation has failed since the buffer was last reset. */
static inline bool buffer_check(const struct buffer *buffer, struct error *err)
{
    return LIKELY(!buffer->failed) || fail_memory(err);
}

/* The contents, padded even when there are none. Valid until the buffer next grows. */
static inline struct view buffer_view(const struct buffer *buffer)
{
    static const char nothing[BUFFER_PADDING];

    return (struct view){buffer->data ? buffer->data : nothing, buffer->len};
}

/* The contents as a C string that the buffer still owns; NULL if an allocation has failed. */
const char *buffer_string(struct buffer *buffer, struct error *err);
/* The same for the caller to free(). The buffer is reset either way. */
char *buffer_take_string(struct buffer *buffer, struct error *err);
/* Frees the memory and leaves an empty buffer. */
void buffer_reset(struct buffer *buffer);

/* A new string to free(), or NULL with `err` set. */
char *string_printf(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
