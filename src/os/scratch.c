#include "os/scratch.h"

char *scratch_path(const char *suffix)
{
    static unsigned long serial;
    return xformat("%s/%lu%s", scratch_directory(), ++serial, suffix);
}
