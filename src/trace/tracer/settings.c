#include "trace/tracer/settings.h"

#include "trace/tracer/protocol.h"
#include "trace/tracer/system.h"

#include <stdlib.h>
#include <string.h>

struct tracer_settings settings;

__attribute__((constructor)) static void read_settings(void)
{
    const char *launches = getenv(TRACE_LAUNCHES_VARIABLE);
    const char *profile = getenv(TRACE_PROFILE_VARIABLE);
    char *patterns = launches && *launches ? calloc(strlen(launches) + 2, 1) : NULL;
    for (size_t i = 0; patterns && launches[i]; i++)
        if (launches[i] != ' ')
            patterns[i] = launches[i];
    settings = (struct tracer_settings){patterns, profile && *profile};
}

bool settings_want_kernel(const char *name)
{
    for (const char *pattern = settings.launches; pattern && *pattern;
         pattern += strlen(pattern) + 1)
        if (name_matches(pattern, name))
            return true;
    return false;
}
