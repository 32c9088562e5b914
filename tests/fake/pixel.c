/* Stands in for libOpenCL-pixel.so, over the driver that PIXEL_DRIVER names. */
#include "fake.h"

#include <dlfcn.h>

static void *driver;

EXPORT void enableOpenCL(void)
{
    driver = dlopen(getenv("PIXEL_DRIVER"), RTLD_NOW);
}

EXPORT void *loadOpenCLPointer(const char *name)
{
    return driver ? dlsym(driver, name) : NULL;
}
