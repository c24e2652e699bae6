#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define SMALLEST_CAPACITY 64

char *buffer_grow(struct buffer *buffer, size_t room)
{
    size_t needed = max_size(buffer->len + room + 1, SMALLEST_CAPACITY);
    size_t capacity = max_size(needed, buffer->capacity + buffer->capacity / 2);
    char *data = room < SIZE_MAX / 4 ? realloc(buffer->data, capacity + BUFFER_PADDING) : NULL;

    if (!data) {
        buffer->failed = true;
        return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return data + buffer->len;
}

static PRINTF_LIKE(2, 0) void append_formatted(struct buffer *buffer, const char *format,
                                               va_list args)
{
    va_list again;

    va_copy(again, args);
    int len = vsnprintf(NULL, 0, format, args);
    char *end = len < 0 ? NULL : buffer_reserve(buffer, (size_t)len);

    if (end)
        buffer->len += (size_t)vsnprintf(end, (size_t)len + 1, format, again);
    else
        buffer->failed = true;
    va_end(again);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    append_formatted(buffer, format, args);
    va_end(args);
}

const char *buffer_string(struct buffer *buffer, struct error *err)
{
    char *end = buffer_reserve(buffer, 0);

    if (!buffer_check(buffer, err) || !end)
        return NULL;
    *end = '\0';
    return buffer->data;
}

char *buffer_take_string(struct buffer *buffer, struct error *err)
{
    char *string = NULL;

    if (buffer_string(buffer, err)) {
        string = buffer->data;
        buffer->data = NULL;
    }
    buffer_reset(buffer);
    return string;
}

void buffer_reset(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

char *string_printf(struct error *err, const char *format, ...)
{
    struct buffer buffer = {0};
    va_list args;

    va_start(args, format);
    append_formatted(&buffer, format, args);
    va_end(args);
    return buffer_take_string(&buffer, err);
}
