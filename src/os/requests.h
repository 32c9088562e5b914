/* libuv's file calls, made at once: they need no loop and no thread. For src/os/ only. */
#ifndef CLPROBE_OS_REQUESTS_H
#define CLPROBE_OS_REQUESTS_H

#include "os/native.h"

#include <errno.h>
#include <unistd.h>
#include <uv.h>

/* MinGW renames this one, which would spoil the name that FS makes of it. */
#undef ftruncate

/* Declares a request, whose results last until the end of the block. */
#define REQUEST AUTO(uv_fs_req_cleanup) uv_fs_t

/* Calls uv_fs_CALL, and yields whether it has succeeded. Only a failure changes errno. */
#define FS_INTO(request, call, ...)                                           \
    __extension__({                                                           \
        const int errno_before = errno;                                       \
        const int fs_result = uv_fs_##call(NULL, request, __VA_ARGS__, NULL); \
        errno = errno_before;                                                 \
        libuv_succeeded(fs_result);                                           \
    })

/* The same for a call that has no other result. */
#define FS(call, ...)                            \
    __extension__({                              \
        REQUEST fs_request = {0};                \
        FS_INTO(&fs_request, call, __VA_ARGS__); \
    })

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };

/* -1, with errno set, on failure. No child inherits the descriptor, and a new file is private. */
static inline int open_descriptor(const char *path, int flags)
{
    REQUEST request = {0};
    return FS_INTO(&request, open, path, flags, 0600) ? (int)request.result : -1;
}

#endif
