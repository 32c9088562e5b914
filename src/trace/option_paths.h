/*
 * Finds the paths in an application's option string. Drivers disagree on quotes and blanks, and a
 * replay must meet the same ones, so it marks the paths' own bytes and parses nothing else.
 */
#ifndef CLPROBE_TRACE_OPTION_PATHS_H
#define CLPROBE_TRACE_OPTION_PATHS_H

#include "base/list.h"

enum path_role {
    /* The value of -I, -include or the like. */
    PATH_SEARCHED,
    /* An absolute one anywhere else, as in a macro. */
    PATH_MENTIONED,
    /* What follows the blank in a path without quotes. */
    PATH_REMAINDER,
};

struct option_path {
    enum path_role role;
    size_t start;
    size_t length;
    /* Without the backslashes before blanks. */
    char *path;
};

struct option_paths {
    struct option_path *items;
    size_t count;
};

struct option_paths option_paths_find(const char *string);
void option_paths_free(struct option_paths *paths);
/* Adds the bytes with an x for each letter or digit, so that only their shape is left. */
void add_masked(struct text *text, const char *bytes, size_t length);

#endif
