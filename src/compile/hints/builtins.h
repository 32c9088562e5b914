/* The names that OpenCL C has only in some versions, or with an extension or feature. */
#ifndef CLPROBE_COMPILE_HINTS_BUILTINS_H
#define CLPROBE_COMPILE_HINTS_BUILTINS_H

#include "base/js.h"

enum builtin_kind { BUILTIN_FUNCTION, BUILTIN_TYPE, BUILTIN_CONSTANT, BUILTIN_QUALIFIER };

/* Names that come and go together. */
struct builtin {
    enum builtin_kind kind;
    /* The version of OpenCL C that brought it, or 0 if an extension did. */
    unsigned since;
    /* Extensions and features, any one of which offers it; "a+b" takes both. May be NULL. */
    const char *providers;
    /* Exact names, in which {a,b} stands for either. */
    const char *names;
    /* The providers are then needed only where addresses have 64 bits. */
    bool is_as_wide_as_addresses;
};

/* NULL for any other name, such as one that every version has. */
const struct builtin *builtin_named(const char *name);
/* OpenCL C 2.0 has it without any provider, and only 3.0 made it optional. */
bool builtin_is_core_in_2_0(const struct builtin *builtin);

bool device_has_provider(const js *device, const struct builtin *builtin);
/* For a built-in without one: what the device would need, such as "a and b or c". */
void describe_missing_providers(struct text *text, const js *device, const struct builtin *builtin);
/* Whether the device takes that version of OpenCL C, and has the built-in there. */
bool standard_offers(const js *device, unsigned standard, const struct builtin *builtin);
/* The best version for which that holds, or 0. */
unsigned standard_offering(const js *device, const struct builtin *builtin);

#endif
