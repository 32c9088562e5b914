/* Notes the files that a driver's compiler opens, since only those headers may be saved. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/posix/libraries.h"
#include "trace/tracer/wire.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

static atomic_size_t watchers;
static const void *_Atomic driver;
static atomic_ullong libraries_seen;

/* Waiting for clprobe here could deadlock, since the compiler may hold the driver's lock. */
static void note(const char *path)
{
    const int problem = errno;
    if (!wire_note_open(path))
        own_activity()->losses++;
    errno = problem;
}

static int noting_open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    /* A nameless file has a mode too, and its flag includes O_DIRECTORY. */
    const bool has_mode = flags & O_CREAT || (flags & O_DIRECTORY && flags & O_ACCMODE);
    const int mode = has_mode ? va_arg(rest, int) : 0;
    va_end(rest);
    if (watchers && path && *path && (flags & O_ACCMODE) == O_RDONLY && !(flags & O_DIRECTORY))
        note(path);
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the caller gets its EFAULT. */
    return open(path, flags, mode);
}

static void hook_new_libraries(void);

/*
 * A driver that loads its compiler during a build asks for a symbol next. The last call must be a
 * jump, since dlsym looks at who has called it.
 */
static void *hooking_dlsym(void *handle, const char *symbol)
{
    if (watchers)
        hook_new_libraries();
    return dlsym(handle, symbol);
}

static void hook_library(const void *library, void *data)
{
    bool *is_past_driver = data;
    const bool is_driver = is_same_library(library, driver);
    *is_past_driver |= is_driver;
    if (*is_past_driver)
        library_redirect(library, "dlsym", (any_function)hooking_dlsym);
    if ((library_imports(library, "open") || library_imports(library, "open64")) &&
        library_has_text(library, SIGN_OF_A_COMPILER)) {
        library_redirect(library, "open", (any_function)noting_open);
        library_redirect(library, "open64", (any_function)noting_open);
    }
}

static void hook_new_libraries(void)
{
    const unsigned long long count = libraries_loaded();
    if (libraries_seen == count)
        return;
    const int problem = errno;
    libraries_visit(hook_library, &(bool){false});
    libraries_seen = count;
    errno = problem;
}

void opens_watch(const void *object)
{
    /* No hook stands in for this function, so it lies in the driver. */
    const cl_icd_dispatch *table = own_table(object);
    const void *code = table;
    if (table->clGetExtensionFunctionAddress)
        memcpy(&code, &table->clGetExtensionFunctionAddress, sizeof code);
    if (atomic_exchange(&driver, code) != code)
        libraries_seen = 0;
    watchers++;
    hook_new_libraries();
}

/* hooking_dlsym has done so as the compiler was loaded. */
void opens_catch_up(void)
{
}

void opens_unwatch(void)
{
    watchers--;
}
