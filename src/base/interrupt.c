#include "base/interrupt.h"

#include <stdatomic.h>

static atomic_bool requested;

void interrupt_request(void)
{
    atomic_store(&requested, true);
}

bool interrupt_check(struct error *err)
{
    if (!atomic_load(&requested))
        return true;
    error_set(err, ERROR_INTERRUPTED, "interrupted");
    return false;
}
