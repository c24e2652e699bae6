/* Finds what someone who mistyped a name probably meant. */
#pragma once

#include "base/error.h"

/* Set `typed`, leave the rest zero, and offer each candidate. Borrows all the strings. */
struct suggestion {
    const char *typed;
    const char *nearest; /* NULL while nothing is close */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
/* Ends the message with "; did you mean 'x'?" if anything was close. Always false. */
bool suggestion_fail(const struct suggestion *suggestion, struct error *err);
