/* A library that needs another DLL, fake.dll. It has no platform. */
#include "../fake/fake.h"

EXPORT bool needs_the_fake(void);

bool needs_the_fake(void)
{
    return clGetExtensionFunctionAddress("clIcdGetPlatformIDsKHR") != NULL;
}
