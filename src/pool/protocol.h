/*
 * The wire format between the main process and a worker: a header, then `text_length` bytes of
 * text, then `data_length` raw bytes. Both ends are the same executable.
 */
#ifndef CLPROBE_POOL_PROTOCOL_H
#define CLPROBE_POOL_PROTOCOL_H

#include <stdint.h>

enum frame_kind {
    FRAME_REQUEST = 0x636C0001, /* to the worker; the text is JSON */
    FRAME_CALL,                 /* the text names the driver call that comes next */
    FRAME_BUILD_CALL,           /* the same, for a call that runs a compiler */
    FRAME_RECORD,               /* one result; the text is JSON */
    FRAME_END,                  /* the request is done; the text is the peak memory in KiB */
};

struct frame_header {
    uint32_t kind;
    uint32_t text_length;
    uint64_t data_length;
};

#define WORKER_OPTION "--worker"
/* In place of the loader's name, this has a worker load its drivers itself. */
#define NO_LOADER ""
/* With this variable set, a worker starts by loading libstdc++, as a C++ program does. */
#define WORKER_AS_CXX "CLPROBE_WORKER_AS_CXX"

#endif
