/*
 * Copies a unit's headers into the archive. A directory keeps its name only if an #include goes
 * through it. The others are numbered, so that no path of the user's shows.
 */
#ifndef CLPROBE_TRACE_SAVE_HEADER_TREE_H
#define CLPROBE_TRACE_SAVE_HEADER_TREE_H

#include "trace/translation_unit.h"

/* The latest tree of headers. A unit that would find other ones in it starts another. */
struct header_tree {
    size_t number;
    size_t numbered_directories;
    /* From a directory of the user's to its place in the archive, and to its `enum tie`. */
    js *places;
    js *ties;
    /* As a unit's, for all units in it. */
    js *looked_for;
};

/* Saves the unit's readings, and gives a place to each root that it uses. It may be repeated. */
void header_tree_add(struct header_tree *tree, struct translation_unit *unit,
                     struct archive *archive);
void header_tree_free(struct header_tree *tree);

#endif
