/* What a driver hands back is checked here, whichever way it was called. */
#include "opencl/errors.h"
#include "worker/driver/driver.h"

/* More than this is a garbled count rather than hardware. */
enum { MOST_HANDLES = 4096 };

void set_function(void *pointer, void *address)
{
    memcpy(pointer, &address, sizeof address);
}

bool succeeded(cl_int status)
{
    if (status == CL_SUCCESS)
        return true;
    AUTO_FREE char *name = error_name(status);
    return send_failure("%s", name);
}

bool is_plausible(cl_uint count)
{
    return count <= MOST_HANDLES || send_failure("an absurd count of %u", count);
}
