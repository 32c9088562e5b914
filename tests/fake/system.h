/* What the fake driver's script needs from the system. */
#ifndef CLPROBE_TESTS_FAKE_SYSTEM_H
#define CLPROBE_TESTS_FAKE_SYSTEM_H

#include "fake.h"

#include <signal.h>
#include <unistd.h>

#ifdef _WIN32
#include <process.h>
#include <windows.h>

static inline const char *library_holding(const void *address)
{
    static char path[4096];
    HMODULE module = NULL;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address, &module);
    GetModuleFileNameA(module, path, sizeof path);
    return path;
}

static inline void crash(bool by_bus)
{
    RaiseException(by_bus ? STATUS_IN_PAGE_ERROR : STATUS_ACCESS_VIOLATION, 0, 0, NULL);
}

/* The helper is a shell in an endless loop. */
static inline bool start_helper(void)
{
    return _spawnlp(_P_NOWAIT, "cmd", "cmd", "/c", "for /l %i in (1,0,2) do @rem", NULL) != -1;
}

static inline void set_mark(const char *name)
{
    _putenv_s(name, "1");
}
#else
#include <dlfcn.h>

static inline const char *library_holding(const void *address)
{
    Dl_info self;
    if (!dladdr(address, &self))
        abort();
    return self.dli_fname;
}

static inline void crash(bool by_bus)
{
    raise(by_bus ? SIGBUS : SIGSEGV);
}

/* The helper goes on as the caller does. */
static inline bool start_helper(void)
{
    return fork() >= 0;
}

static inline void set_mark(const char *name)
{
    setenv(name, "1", 1);
}
#endif

#endif
