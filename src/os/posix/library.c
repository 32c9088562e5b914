#include "os/library.h"

#include <dlfcn.h>
#include <stddef.h>

void *library_open(const char *name, enum library_scope scope)
{
    return dlopen(name, RTLD_NOW | (scope == LIBRARY_SHARED ? RTLD_GLOBAL : RTLD_LOCAL));
}

const char *library_error(void)
{
    return dlerror();
}

void *library_if_loaded(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
}

void *library_symbol(void *library, const char *symbol)
{
    return dlsym(library, symbol);
}

const char *library_path_of(void *library, const char *symbol)
{
    const void *address = dlsym(library, symbol);
    Dl_info info = {0};
    return address && dladdr(address, &info) ? info.dli_fname : NULL;
}
