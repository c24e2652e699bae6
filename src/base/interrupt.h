/* A request to stop, made by a signal handler and noticed by whichever thread looks next. */
#pragma once

#include "base/error.h"

/* Safe to call in a signal handler. */
void interrupt_request(void);
/* False, with ERROR_INTERRUPTED, once a stop has been requested. */
bool interrupt_check(struct error *err);
/* Hides any request from the calling thread, for a step that must not be left half done. */
void interrupt_defer(bool defer);
/* For a helper thread to take on from the one that starts it. */
bool interrupt_deferred(void);
/* Whether a stop has been requested, deferred or not: the time for patience is over. */
bool interrupt_pending(void);
