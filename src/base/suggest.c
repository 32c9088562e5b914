#include "base/suggest.h"

#include <ctype.h>
#include <limits.h>

enum { LONGEST_NAME = 128 };

/* Insertions, deletions, replacements and swaps of neighbours, in any case. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns)
{
    size_t cost[3][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        size_t *row = cost[i % 3];
        const size_t *above = cost[(i + 2) % 3];
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                row[j] = i + j;
                continue;
            }
            row[j] = size_min(size_min(above[j], row[j - 1]) + 1,
                              above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = size_min(row[j], cost[(i + 1) % 3][j - 2] + 1);
        }
    }
    return cost[rows % 3][columns];
}

static bool has_same_letters(const char *a, const char *b)
{
    int surplus[UCHAR_MAX + 1] = {0};
    for (; *a && *b; a++, b++) {
        surplus[tolower((unsigned char)*a)]++;
        surplus[tolower((unsigned char)*b)]--;
    }
    bool same = *a == *b;
    for (size_t i = 0; i < COUNT_OF(surplus); i++)
        same = same && !surplus[i];
    return same;
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate)
{
    const size_t typed = strlen(suggestion->typed);
    if (!candidate || typed > LONGEST_NAME || strlen(candidate) > LONGEST_NAME)
        return;
    size_t distance = edit_distance(suggestion->typed, typed, candidate, strlen(candidate));
    const size_t allowed = size_min(3, 1 + typed / 5);
    if (typed >= 3 && starts_with(candidate, suggestion->typed))
        distance = size_min(distance, allowed);
    /* Of two that are equally near, swapped letters are the likelier slip. */
    if (distance <= allowed &&
        (!suggestion->best || distance < suggestion->distance ||
         (distance == suggestion->distance && has_same_letters(suggestion->typed, candidate)))) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void suggestion_add(struct text *text, const struct suggestion *suggestion)
{
    if (suggestion->best)
        text_format(text, "; did you mean '%s'?", suggestion->best);
}
