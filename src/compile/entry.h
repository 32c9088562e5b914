/* Writes a result as an entry of the report's builds. No other code does. */
#ifndef CLPROBE_COMPILE_ENTRY_H
#define CLPROBE_COMPILE_ENTRY_H

#include "compile/result.h"
#include "source/manifest/recipe.h"

/* The number is that of the recipe among all. */
js *build_entry(const struct result *result, const struct recipe *recipe, size_t number) NEVER_NULL;
/* If the build ended in a fault, records that in the entry of a driver that has none yet. */
void blame_driver(driver_entry *driver, const struct result *result);

#endif
