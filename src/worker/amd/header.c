#include "worker/amd/internal.header.h"

#define BASE_HEADER "/include/opencl-c-base.h"
#define AFTER_PREFIX "/lib/clang/"

enum { PLACEHOLDER_LENGTH = 255 };

static bool are_zeros(const char *bytes, size_t count)
{
    while (count && !bytes[count - 1])
        count--;
    return !count;
}

/* `inside` is the offset of one of the path's slashes. */
static char *path_around(const struct text *header, size_t inside)
{
    while (inside && header->data[inside - 1])
        inside--;
    return strchr(header->data + inside, '/');
}

static bool mend_path(struct text *header, char *path)
{
    const char *suffix = strstr(path, AFTER_PREFIX);
    if (!suffix || suffix - path >= PLACEHOLDER_LENGTH)
        return false;
    const size_t lost = PLACEHOLDER_LENGTH - (size_t)(suffix - path);
    const size_t length = strlen(path);
    const size_t end = (size_t)(path - header->data) + length;
    if (lost > header->length - end || !are_zeros(header->data + end, lost))
        return false;
    memmove(path + lost, path, length);
    memset(path, '/', lost);
    return true;
}

void comgr_header_mend(struct comgr_set files, struct text *header)
{
    bool mended = false;
    comgr_set_read(files, COMGR_PRECOMPILED_HEADER, header);
    for (size_t offset = 0; offset < header->length; offset++) {
        const char *found = find_bytes(header->data + offset, header->length - offset, BASE_HEADER,
                                       strlen(BASE_HEADER));
        if (!found)
            break;
        offset = (size_t)(found - header->data);
        mended |= mend_path(header, path_around(header, offset));
    }
    if (mended)
        comgr_set_write(files, COMGR_PRECOMPILED_HEADER, header);
}

char *comgr_header_base(const struct text *header)
{
    const char *found =
        find_bytes(text_view(header), header->length, BASE_HEADER, strlen(BASE_HEADER));
    if (!found)
        return NULL;
    const char *path = path_around(header, (size_t)(found - header->data));
    while (path < found && path[1] == '/')
        path++;
    return xstrndup(path, (size_t)(found - path) + strlen(BASE_HEADER));
}
