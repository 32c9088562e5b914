#include "util/alloc.h"

#include "util/status.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("clprobe: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(STATUS_USAGE);
}

void *must_exist(void *allocation)
{
    if (!allocation)
        die("out of memory");
    return allocation;
}

void *xcalloc(size_t count, size_t size)
{
    return must_exist(calloc(size_max(count, 1), size_max(size, 1)));
}

void *grow_array(void *items, size_t count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if (!items || (count & (count - 1)) == 0) {
        if (count > SIZE_MAX / 2 / size)
            die("out of memory");
        items = must_exist(realloc(items, size_max(1, 2 * count) * size));
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

char *xstrdup(const char *string)
{
    return must_exist(strdup(string));
}

char *xstrndup(const char *string, size_t length)
{
    return must_exist(strndup(string, length));
}

char *xvformat(const char *format, va_list arguments)
{
    char *result = NULL;
    return must_exist(vasprintf(&result, format, arguments) < 0 ? NULL : result);
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *result = xvformat(format, arguments);
    va_end(arguments);
    return result;
}
