/* A failing function returns false or NULL and describes the cause in its caller's `struct error`.
 * The deepest one says what is wrong, its callers add where, and only cli/ prints it. */
#pragma once

#include "base/common.h"

enum error_kind {
    ERROR_NONE,
    ERROR_INPUT,       /* the input is refused, or stored output is damaged */
    ERROR_CUT,         /* the input ends early: a refusal that --allow-incomplete can lift */
    ERROR_USAGE,       /* the command line asks for something impossible */
    ERROR_SYSTEM,      /* the system or a remote service failed */
    ERROR_INTERRUPTED, /* a signal asked us to stop */
    ERROR_CLOSED_PIPE, /* whoever read our standard output has gone */
};

struct error {
    enum error_kind kind;
    char message[1024];
};

void error_set(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
/* A system error: the text, a colon and what errno says. */
void error_set_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts the text and a colon before the message. */
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
/* Puts the text after the message. */
void error_append(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same as false expressions, for `return fail_input(err, ...)`. */
#define fail_input(err, ...) (error_set(err, ERROR_INPUT, __VA_ARGS__), false)
#define fail_cut(err, ...) (error_set(err, ERROR_CUT, __VA_ARGS__), false)
#define fail_usage(err, ...) (error_set(err, ERROR_USAGE, __VA_ARGS__), false)
#define fail_system(err, ...) (error_set(err, ERROR_SYSTEM, __VA_ARGS__), false)
#define fail_errno(err, ...) (error_set_errno(err, __VA_ARGS__), false)
#define fail_memory(err) fail_system(err, "out of memory")
#define fail_at(err, ...) (error_prefix(err, __VA_ARGS__), false)

/* Zeroed memory to free(), or NULL with `err` set. */
void *allocate(size_t count, size_t size, struct error *err);

/* Where remarks that do not stop a run go. `say` may be NULL, and any thread may call it. */
struct notices {
    void (*say)(void *context, const char *message);
    void *context;
};

void notify(const struct notices *notices, const char *format, ...) PRINTF_LIKE(2, 3);
