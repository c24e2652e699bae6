#include "base/suggest.h"

#include "base/view.h"

#define LONGEST_NAME 255

/* The edits that turn one into the other, ignoring case; swapping two neighbours counts as one. */
static size_t edit_distance(struct view a, struct view b)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};

    for (size_t j = 0; j <= b.len; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.len; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

        row[0] = i;
        for (size_t j = 1; j <= b.len; j++) {
            size_t change = to_lower(a.data[i - 1]) != to_lower(b.data[j - 1]);

            row[j] = min_size(min_size(above[j], row[j - 1]) + 1, above[j - 1] + change);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                row[j] = min_size(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.len % 3][b.len];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    struct view typed = view_of(suggestion->typed), offered = view_of(candidate);

    if (typed.len > LONGEST_NAME || offered.len > LONGEST_NAME)
        return;

    size_t distance = edit_distance(typed, offered);

    if (distance <= 1 + typed.len / 3 &&
        (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

bool suggestion_fail(const struct suggestion *suggestion, struct error *err)
{
    if (suggestion->nearest)
        error_append(err, "; did you mean '%s'?", suggestion->nearest);
    return false;
}
