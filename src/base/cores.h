/* How many threads can run at once. */
#pragma once

#include "base/common.h"

/* The cores that the process may run on, or fewer if a container limits its time. At least 1. */
size_t cores_available(void);
/* The tightest limit, in cores rounded up, on the control groups that the file `membership` lists
 * as /proc/self/cgroup does, and on their parents. They are mounted at `root`. SIZE_MAX if none. */
size_t cores_in_quota(const char *membership, const char *root);
