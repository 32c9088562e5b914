/* Picks names out of the messages of compilers and linkers. */
#ifndef CLPROBE_COMPILE_LOG_SYMBOLS_H
#define CLPROBE_COMPILE_LOG_SYMBOLS_H

#include "base/text.h"

/* Some headers give the built-ins this prefix by macros. */
#define BUILTIN_PREFIX "_cl_"

enum name_problem {
    /* From a compiler. */
    UNDECLARED_NAME,
    UNDECLARED_FUNCTION,
    UNKNOWN_TYPE,
    UNSUPPORTED_QUALIFIER,
    /* From a linker. Built-ins are overloaded, and so have mangled symbols. */
    UNDEFINED_PLAIN_FUNCTION,
    UNDEFINED_FUNCTION,
};

struct unknown_name {
    /* NULL if the message is about something else. The caller frees it. */
    char *name;
    enum name_problem problem;
    /* The message itself says that it is one. */
    bool is_function;
};

/* The name that a message says is not declared or not defined. The message may be NULL. */
struct unknown_name unknown_name_in(const char *message);
/* The identifier or quoted name after the phrase, or NULL. The caller frees it. */
char *name_after(const char *message, const char *phrase);
const char *without_builtin_prefix(const char *name);

#endif
