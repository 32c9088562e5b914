/* Tells programs apart by name, and picks among them. */
#ifndef CLPROBE_SOURCE_MANIFEST_NAMING_H
#define CLPROBE_SOURCE_MANIFEST_NAMING_H

#include "source/manifest/recipe.h"

/* Adds to each name that several share the files and options in which they differ. */
void recipes_tell_apart(struct recipes *recipes);
/* Keeps the programs that one of the patterns of --only matches. Fails on a pattern that matches
 * none. */
bool recipes_keep_matching(struct recipes *recipes, const struct list *patterns,
                           struct text *error);
/* Frees the programs that are not wanted, and closes the gaps. */
void recipes_keep(struct recipes *recipes, const bool *wanted);

#endif
