/* A program cannot stand in for the system's file calls here, so nothing is seen. */
#include "os/opens.h"

#include <stddef.h>

void opens_start(void)
{
}

void opens_stop(void)
{
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
const char *opens_next(uint64_t *position, uint64_t *stamp)
{
    (void)position;
    (void)stamp;
    return NULL;
}

bool opens_are_complete(void)
{
    return false;
}
