/* Lines that a dump program wrote to standard error, and that 2>&1 or a terminal put in the dump.
 */
#pragma once

#include "base/view.h"

/* The length of such a message at the start of `text`, without its line end; 0 if there is none. */
size_t captured_message_len(struct view text);
/* Whether the message says that something is missing from the dump. */
bool captured_message_is_error(struct view message);
