#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Formats a variadic function's own arguments. What does not fit is cut off. */
#define FORMAT_INTO(text, size, format)                                                            \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        vsnprintf(text, size, format, args);                                                       \
        va_end(args);                                                                              \
    } while (0)

void error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
    err->kind = kind;
    FORMAT_INTO(err->message, sizeof err->message, format);
}

void error_set_errno(struct error *err, const char *format, ...)
{
    int cause = errno;
    char scratch[128];

    err->kind = ERROR_SYSTEM;
    FORMAT_INTO(err->message, sizeof err->message, format);
    error_append(err, ": %s", strerror_r(cause, scratch, sizeof scratch));
}

void error_prefix(struct error *err, const char *format, ...)
{
    struct error cause = *err;

    FORMAT_INTO(err->message, sizeof err->message / 2, format);
    error_append(err, ": %s", cause.message);
}

void error_append(struct error *err, const char *format, ...)
{
    size_t len = strlen(err->message);

    FORMAT_INTO(err->message + len, sizeof err->message - len, format);
}

void *allocate(size_t count, size_t size, struct error *err)
{
    void *memory = calloc(max_size(count, 1), size);

    if (!memory)
        (void)fail_memory(err);
    return memory;
}

void notify(const struct notices *notices, const char *format, ...)
{
    char message[1024];

    if (!notices->say)
        return;
    FORMAT_INTO(message, sizeof message, format);
    notices->say(notices->context, message);
}
