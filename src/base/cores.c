#include "base/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The number that is the file's first or second word; 0 or less if there is none. */
static long long read_number(const char *folder, const char *name, bool second)
{
    char path[PATH_MAX], line[64] = "";
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path;
    FILE *file = fits ? fopen(path, "re") : NULL;

    if (!file)
        return 0;

    bool got = fgets(line, sizeof line, file) != NULL;

    fclose(file);
    return got ? strtoll(line + (second ? strcspn(line, " ") : 0), NULL, 10) : 0;
}

static size_t quota_of_group(const char *folder, bool unified)
{
    long long quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    long long period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);

    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

/* `line` is "ID:CONTROLLERS:PATH". Version 2 has one hierarchy, which names no controllers. */
static size_t quota_of_hierarchy(char *line, const char *root)
{
    char folder[PATH_MAX];

    strsep(&line, ":");

    const char *controllers = strsep(&line, ":"), *group = strsep(&line, "\n");
    size_t cores = SIZE_MAX;

    if (!group || (*controllers && !strstr(controllers, "cpu")) ||
        snprintf(folder, sizeof folder, "%s/%s%s", root, controllers, group) >= (int)sizeof folder)
        return cores;
    for (char *end = strchr(folder, '\0'); end > folder + strlen(root);
         end = strrchr(folder, '/')) {
        *end = '\0';
        cores = min_size(cores, quota_of_group(folder, !*controllers));
    }
    return cores;
}

size_t cores_in_quota(const char *membership, const char *root)
{
    FILE *file = fopen(membership, "re");
    char line[PATH_MAX];
    size_t cores = SIZE_MAX;

    if (!file)
        return cores;
    while (fgets(line, sizeof line, file))
        cores = min_size(cores, quota_of_hierarchy(line, root));
    fclose(file);
    return cores;
}

size_t cores_available(void)
{
    cpu_set_t allowed;
    /* The call fails on a machine with more cores than the set has room for. */
    long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);

    return min_size(cores > 0 ? (size_t)cores : 1,
                    cores_in_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
}
