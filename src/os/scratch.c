#include "os/scratch.h"

#include "base/path.h"

bool path_is_plain(const char *path)
{
    /* Windows's short names have a tilde. */
    const char *allowed = ON_WINDOWS ? "/.-+~" : "/.-+";
    for (path += path_has_drive(path) ? 2 : 0; *path; path++)
        if (!is_identifier_char(*path) && !strchr(allowed, *path))
            return false;
    return true;
}

char *scratch_path(const char *suffix)
{
    static unsigned long serial;
    return xformat("%s/%lu%s", scratch_directory(), ++serial, suffix);
}
