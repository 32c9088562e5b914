/* Allocation that ends the program, with a message, rather than return NULL. */
#ifndef CLPROBE_BASE_ALLOC_H
#define CLPROBE_BASE_ALLOC_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* Code for both kinds of system stays in view of every compiler and checker. */
#ifdef _WIN32
#define BY_SYSTEM(posix, windows) windows
#else
#define BY_SYSTEM(posix, windows) posix
#endif
#define ON_WINDOWS BY_SYSTEM(false, true)

/* For MinGW's GCC, "printf" means Microsoft's formats, which lack %zu. */
#ifdef __clang__
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#endif
#define NEVER_NULL __attribute__((returns_nonnull))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIB ((size_t)1 << 20)

/* Adds one zeroed element to an array that only APPEND has sized, and yields its address. */
#define APPEND(items, count) \
    ((items) = grow_array((items), (count), sizeof(__typeof__(*(items)))), &(items)[(count)++])

/* Releases a local when its block is left, as in `AUTO(text_free) struct text error = {0};`. */
#define AUTO(release) __attribute__((cleanup(release)))
/* The same for a pointer to give to free. */
#define AUTO_FREE AUTO(free_pointee)

/* Steps a pointer through an array. It evaluates its arguments at every step. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define EACH(item, items, count) \
    for (__typeof__(*(items)) *item = (items); item && item < (items) + (count); item++)
/* NOLINTEND(bugprone-macro-parentheses) */

_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);
void *must_exist(void *allocation) NEVER_NULL;
void *xcalloc(size_t count, size_t size) NEVER_NULL;
void *grow_array(void *items, size_t count, size_t size) NEVER_NULL;
char *xstrdup(const char *string) NEVER_NULL;
/* NULL gives NULL. */
char *copy_string(const char *string);
/* Frees the old string, and puts a copy of the new one, which may be NULL, in its place. */
void set_string(char **place, const char *string);
char *xstrndup(const char *string, size_t length) NEVER_NULL;
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) NEVER_NULL;
char *xvformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0) NEVER_NULL;

static inline void free_pointee(void *pointer)
{
    free(*(void **)pointer);
}

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
