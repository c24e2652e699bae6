#include "base/interrupt.h"

#include <stdatomic.h>

static atomic_bool requested;
static _Thread_local bool deferred;

void interrupt_request(void)
{
    atomic_store(&requested, true);
}

bool interrupt_check(struct error *err)
{
    if (!atomic_load(&requested) || deferred)
        return true;
    error_set(err, ERROR_INTERRUPTED, "interrupted");
    return false;
}

void interrupt_defer(bool defer)
{
    deferred = defer;
}

bool interrupt_deferred(void)
{
    return deferred;
}

bool interrupt_pending(void)
{
    return atomic_load(&requested);
}
