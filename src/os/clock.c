#include "os/system.h"

#include <uv.h>

double clock_seconds(void)
{
    return (double)uv_hrtime() / 1e9;
}

void clock_pause(int milliseconds)
{
    if (milliseconds > 0)
        uv_sleep((unsigned)milliseconds);
}
