/* BRIDGE */
#include "compile/entry.h"

js *build_entry(const struct result *result, const struct recipe *recipe, size_t number)
{
    AUTO_FREE char *origin =
        recipe->manifest ? xformat("%s:%zu", recipe->manifest, recipe->line) : NULL;
    struct build build = result->build;
    build.program = number;
    build.name = recipe->name;
    build.origin = origin;
    return codec_encode(&build_codec, &build);
}

void blame_driver(driver_entry *driver, const struct result *result)
{
    driver_record_fault(driver, &result->build.verdict);
}
