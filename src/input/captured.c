#include "input/captured.h"

static bool names_a_dump_program(struct view line)
{
    static const char *const programs[] = {"mysqldump", "mysqldump.exe", "mariadb-dump",
                                           "mariadb-dump.exe", "mysqlpump"};
    const char *colon = memmem(line.data, line.len, ": ", 2);
    struct view speaker = view_between(line.data, colon ? colon : line.data);
    bool is_path = (view_starts_with(speaker, "/") && !view_starts_with(speaker, "/*")) ||
                   (speaker.len > 3 && speaker.data[1] == ':' && speaker.data[2] == '\\');

    for (size_t i = 0; i < ARRAY_LEN(programs); i++)
        if (is_path ? view_ends_with(speaker, programs[i]) : view_is(speaker, programs[i]))
            return true;
    return false;
}

size_t captured_message_len(struct view text)
{
    static const char *const openings[] = {
        "Warning: ", "WARNING: ", "In order to ensure a consistent",
        "Dump progress: ", "Dump completed in "};
    const char *newline = memchr(text.data, '\n', min_size(text.len, 4 * KiB));
    struct view line = {text.data,
                        newline ? (size_t)(newline - text.data) : min_size(text.len, 4 * KiB)};

    if (view_starts_with(line, "Enter password:"))
        return strlen("Enter password:");
    for (size_t i = 0; i < ARRAY_LEN(openings); i++)
        if (view_starts_with(line, openings[i]))
            return line.len;
    return names_a_dump_program(line) ? line.len : 0;
}

bool captured_message_is_error(struct view message)
{
    /* The complaint about tablespaces is routine for a user without the PROCESS privilege. */
    return names_a_dump_program(message) && !view_contains(message, "Warning") &&
           !view_contains(message, "WARNING") && !view_contains(message, "Deprecated") &&
           !view_contains(message, "tablespaces");
}
