/* Shared libraries, loaded at run time. */
#ifndef CLPROBE_OS_LIBRARY_H
#define CLPROBE_OS_LIBRARY_H

#include "base/alloc.h"

#ifdef __APPLE__
#define LIBRARY_ENDING ".dylib"
#else
#define LIBRARY_ENDING BY_SYSTEM(".so", ".dll")
#endif
#define LIBRARY_FILE(name) BY_SYSTEM("lib", "") name LIBRARY_ENDING

#define CXX_RUNTIME "libstdc++.so.6"

/* On Windows, this follows the name in the message about a library that is absent. */
#define NO_SUCH_DLL ": no such DLL"

/* Whether libraries that are loaded later see this one's symbols. */
enum library_scope { LIBRARY_PRIVATE, LIBRARY_SHARED };

enum load_failure {
    LOAD_ABSENT,
    LOAD_WRONG_ARCHITECTURE,
    LOAD_DEPENDENCY_MISSING,
    LOAD_OTHER,
};

/* Resolves every symbol at once. After NULL, library_error says why. */
void *library_open(const char *name, enum library_scope scope);
/* The system's message, which can be had once and lasts until the next call of a function here. */
const char *library_error(void);
/* What such a message means for the library that was asked for. */
enum load_failure library_failure(const char *name, const char *message);
/* The library or dependency that such a message calls absent, or NULL. The caller frees it. */
char *library_not_found(const char *message);
/* The handle if the process has the library already, else NULL. */
void *library_if_loaded(const char *name);
void *library_symbol(void *library, const char *symbol);
/* The file that supplies the symbol, which may be one that the library depends on; or NULL. */
const char *library_path_of(void *library, const char *symbol);

#endif
