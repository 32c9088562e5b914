/*
 * Preloaded under qemu-user, it starts each child through qemu too.
 * Without binfmt_misc, the kernel would refuse a program for another processor.
 */
#include "fake.h"

#include <limits.h>
#include <spawn.h>
#include <unistd.h>

static char qemu[] = "/usr/bin/qemu-aarch64-static";

/* The length of what wrap() writes. Callers use the stack, since they may have just forked. */
static size_t wrapped_length(char *const arguments[])
{
    size_t count = 0;
    while (arguments[count])
        count++;
    return count + 4;
}

static char **wrap(char **wrapped, const char *path, char *const arguments[])
{
    wrapped[0] = qemu;
    wrapped[1] = "-0";
    wrapped[2] = arguments[0];
    wrapped[3] = (char *)path;
    for (size_t i = 0; arguments[i]; i++)
        wrapped[i + 4] = arguments[i + 1];
    return wrapped;
}

/* PoCL starts Clang with this. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
EXPORT int execv(const char *path, char *const arguments[])
{
    char *wrapped[wrapped_length(arguments)];
    return execve(qemu, wrap(wrapped, path, arguments), environ);
}

/* libuv starts workers with this. They are named by their path, so nothing is searched. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
EXPORT int execvp(const char *path, char *const arguments[])
{
    /* To the next qemu, this link would mean qemu itself. */
    char own[PATH_MAX] = "";
    if (strcmp(path, "/proc/self/exe") == 0 && readlink(path, own, sizeof own - 1) > 0)
        path = own;
    return execv(path, arguments);
}

/* Clang starts the linker with this. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
EXPORT int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const arguments[],
                       char *const environment[])
{
    char *wrapped[wrapped_length(arguments)];
    /* libc's posix_spawnp does not come back through this function. */
    return posix_spawnp(child, qemu, actions, attributes, wrap(wrapped, path, arguments),
                        environment);
}
