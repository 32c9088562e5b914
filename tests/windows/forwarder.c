/*
 * A Windows driver that passes each call to Wine's opencl.dll, and so to a real driver of Linux's.
 * It wraps the handles, since theirs start with a table of Linux functions.
 */
#include "linux.h"
#include "words.h"

#include <stdatomic.h>

/* The harness puts it there, out of the way of the loader with the same name. */
#define WINES_LIBRARY "C:\\wine\\opencl.dll"

enum { MOST_HANDLES = 1 << 18, MOST_COPIES = 4 };

static cl_icd_dispatch forwarding;
static HMODULE wine;
static struct wrapper {
    const cl_icd_dispatch *table;
    void *_Atomic real;
} wrappers[MOST_HANDLES];

/* One address always gets the same wrapper, so none is ever freed. */
static void *wrap(void *real)
{
    for (size_t i = (uintptr_t)real / 16 % MOST_HANDLES; real; i = (i + 1) % MOST_HANDLES) {
        void *found = NULL;
        wrappers[i].table = &forwarding;
        if (atomic_compare_exchange_strong(&wrappers[i].real, &found, real) || found == real)
            return &wrappers[i];
    }
    return NULL;
}

static void *unwrap(void *handle)
{
    return (uintptr_t)handle - (uintptr_t)wrappers < sizeof wrappers
               ? ((struct wrapper *)handle)->real
               : handle;
}

static void **unwrapped_copy(const void *words, size_t count)
{
    void **copy = memcpy(calloc(count + 1, sizeof *copy), words, count * sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = unwrap(copy[i]);
    return copy;
}

static size_t property_words(const cl_context_properties *properties)
{
    size_t count = 0;
    while (properties[count])
        count += 2;
    return count;
}

/* Makes one text of the program's. */
static void *joined_source(void **arguments)
{
    const char *const *texts = arguments[2];
    const size_t *sizes = arguments[3];
    /* The array of one pointer and its text share the allocation. */
    size_t size = sizeof(char *);
    char *block = malloc(size);
    for (cl_uint i = 0; i < low_half(arguments[1]); i++) {
        const size_t more = sizes && sizes[i] ? sizes[i] : strlen(texts[i]);
        char *larger = realloc(block, size + more + 1);
        if (!larger)
            abort();
        block = larger;
        memcpy(block + size, texts[i], more);
        block[size += more] = '\0';
    }
    char *text = block + sizeof text;
    includes_to_linux(text);
    memcpy(block, &text, sizeof text);
    arguments[1] = (void *)1;
    arguments[3] = NULL;
    return block;
}

/* What the driver gets in place of an argument that is not NULL. NULL if that needs no copy. */
static void *copy_for(char kind, void **arguments, size_t index)
{
    const void *given = arguments[index];
    switch (kind) {
    case 'L':
        return unwrapped_copy(given, low_half(arguments[index - 1]));
    case 'P':
        return unwrapped_copy(given, property_words(given));
    case 'D':
        return unwrapped_copy(given, sizeof(cl_image_desc) / sizeof(void *));
    case 'A':
        return (uintptr_t)arguments[index - 1] == sizeof(void *) ? unwrapped_copy(given, 1) : NULL;
    case 'S':
        return low_half(arguments[1]) ? joined_source(arguments) : NULL;
    case 'T':
        return options_to_linux(given);
    default:
        return NULL;
    }
}

static bool gives_handles(cl_uint code)
{
    static const cl_uint codes[] = {CL_DEVICE_PLATFORM,
                                    CL_DEVICE_PARENT_DEVICE,
                                    CL_CONTEXT_DEVICES,
                                    CL_QUEUE_CONTEXT,
                                    CL_QUEUE_DEVICE,
                                    CL_MEM_CONTEXT,
                                    CL_MEM_ASSOCIATED_MEMOBJECT,
                                    CL_IMAGE_BUFFER,
                                    CL_SAMPLER_CONTEXT,
                                    CL_PROGRAM_CONTEXT,
                                    CL_PROGRAM_DEVICES,
                                    CL_KERNEL_CONTEXT,
                                    CL_KERNEL_PROGRAM,
                                    CL_EVENT_COMMAND_QUEUE,
                                    CL_EVENT_CONTEXT};
    for (size_t i = 0; i < sizeof codes / sizeof *codes; i++)
        if (codes[i] == code)
            return true;
    return false;
}

/* The size of what was written follows the room, and is `written`. */
static void bring_back(char kind, void **arguments, size_t index, size_t written)
{
    void **handles = arguments[index];
    const cl_uint code = kind == 'I' ? low_half(arguments[index - 2]) : 0;
    const size_t room = kind == 'O' ? low_half(arguments[index - 1]) : 0;
    const size_t count = kind == 'E'           ? 1
                         : kind == 'O'         ? (written < room ? written : room)
                         : gives_handles(code) ? written / sizeof *handles
                                               : 0;
    for (size_t i = 0; i < count; i++)
        handles[i] = wrap(handles[i]);
    if (code == CL_PROGRAM_BUILD_LOG)
        log_to_windows(arguments[index]);
}

static void *forward(const char *name, const char *signature, void **given)
{
    const char *kinds = signature + 1;
    void *arguments[MOST_WORDS];
    void *copies[MOST_COPIES] = {0};
    size_t copy_count = 0;
    size_t written = 0;
    memcpy(arguments, given, sizeof arguments);
    for (size_t i = 0; kinds[i]; i++) {
        void *copy = given[i] ? copy_for(kinds[i], arguments, i) : NULL;
        if (copy)
            arguments[i] = copies[copy_count++] = copy;
        else if (kinds[i] == 'h')
            arguments[i] = unwrap(given[i]);
        else if (kinds[i] == 'C')
            arguments[i] = arguments[i + 1] = NULL;
        else if (strchr("IO", kinds[i]) && given[i])
            arguments[i + 1] = &written;
        if (kinds[i] == 'T')
            follow_working_directory();
    }
    const FARPROC function = GetProcAddress(wine, name);
    void *result = call_with(&function, arguments);
    relay_output();
    result = *signature == 'h' ? wrap(result) : result;
    for (size_t i = 0; kinds[i]; i++) {
        const bool has_worked = *signature == 'h' || low_half(result) == CL_SUCCESS ||
                                strstr(name, "EnqueueMap") == name + 2;
        if (given[i] && has_worked)
            bring_back(kinds[i], given, i, written);
        if (given[i] && strchr("IO", kinds[i]) && given[i + 1])
            memcpy(given[i + 1], &written, kinds[i] == 'O' ? sizeof(cl_uint) : sizeof written);
        /* Wine makes no callbacks, so the build has ended by now. */
        if (given[i] && kinds[i] == 'C')
            call_with(&given[i],
                      (void *[MOST_WORDS]){*signature == 'h' ? result : given[0], given[i + 1]});
    }
    while (copy_count)
        free(copies[--copy_count]);
    return result;
}

#define CALL(name, signature)                       \
    static void *forward_##name(WORDS)              \
    {                                               \
        return forward(#name, signature, AS_ARRAY); \
    }
#include "calls.h"

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    follow_cache_variable();
    relay_output();
    wine = LoadLibraryA(WINES_LIBRARY);
#define CALL(name, signature) SET(forwarding.name, forward_##name);
#include "calls.h"
    void *arguments[MOST_WORDS] = {NULL, platforms, count};
    memcpy(arguments, &room, sizeof room);
    return (cl_int)low_half(forward("clGetPlatformIDs", "..O.", arguments));
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
EXPORT void *clGetExtensionFunctionAddress(const char *name)
{
    void *function = NULL;
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        SET(function, list_platforms);
    return function;
}
