#include "base/alloc.h"

#include "base/status.h"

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

static char *copy_of(const char *bytes, size_t length)
{
    char *copy = must_exist(malloc(length + 1));
    memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

char *xstrdup(const char *string)
{
    return copy_of(string, strlen(string));
}

char *copy_string(const char *string)
{
    return string ? xstrdup(string) : NULL;
}

void set_string(char **place, const char *string)
{
    char *copy = copy_string(string);
    free(*place);
    *place = copy;
}

char *xstrndup(const char *string, size_t length)
{
    const char *end = memchr(string, '\0', length);
    return copy_of(string, end ? (size_t)(end - string) : length);
}

char *xvformat(const char *format, va_list arguments)
{
    /* Most results fit here, and are then formatted only once. */
    char small[256];
    va_list first_try;
    va_copy(first_try, arguments);
    const int length = vsnprintf(small, sizeof small, format, first_try);
    va_end(first_try);
    if (length < 0)
        die("out of memory");
    if ((size_t)length < sizeof small)
        return copy_of(small, (size_t)length);
    char *result = must_exist(malloc((size_t)length + 1));
    vsnprintf(result, (size_t)length + 1, format, arguments);
    return result;
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *result = xvformat(format, arguments);
    va_end(arguments);
    return result;
}
