/* Notes the files that a driver's compiler opens, since only those headers may be saved. */
#include "trace/tracer/hooking.h"

#include "trace/tracer/locks.h"
#include "trace/tracer/windows/paths.h"
#include "trace/tracer/wire.h"

#include <psapi.h>
#include <stdatomic.h>
#include <string.h>

static atomic_size_t watchers;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* LLVM puts this before a long path. */
static const wchar_t *without_prefix(const wchar_t *path)
{
    return wcsncmp(path, L"\\\\?\\", 4) == 0 && path[4] && path[5] == L':' ? path + 4 : path;
}

/* Waiting for clprobe here could deadlock, since the compiler may hold the driver's lock. */
static HANDLE WINAPI noting_open(const wchar_t *path, DWORD access, DWORD sharing,
                                 SECURITY_ATTRIBUTES *security, DWORD creation, DWORD flags,
                                 HANDLE model)
{
    if (watchers && path && *path && access == GENERIC_READ) {
        char *spelling = utf8_of(without_prefix(path));
        if (!spelling || !wire_note_open(spelling))
            own_activity()->losses++;
        free(spelling);
    }
    return CreateFileW(path, access, sharing, security, creation, flags, model);
}

static const IMAGE_NT_HEADERS *headers_of(const char *module)
{
    return (const void *)(module + ((const IMAGE_DOS_HEADER *)module)->e_lfanew);
}

/* Where the module keeps the address of a function that it imports by name, or NULL. */
static ULONGLONG *place_of_import(char *module, const char *function)
{
    const DWORD table = headers_of(module)
                            ->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT]
                            .VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *library = (const void *)(module + table);
         table && library->OriginalFirstThunk; library++) {
        const ULONGLONG *names = (const void *)(module + library->OriginalFirstThunk);
        for (size_t i = 0; names[i]; i++)
            if (!IMAGE_SNAP_BY_ORDINAL(names[i]) &&
                strcmp(module + names[i] + offsetof(IMAGE_IMPORT_BY_NAME, Name), function) == 0)
                return (ULONGLONG *)(module + library->FirstThunk) + i;
    }
    return NULL;
}

static bool has_text(const char *bytes, size_t size, const char *text)
{
    const size_t length = strlen(text);
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memchr(at, *text, (size_t)(end - at))); at++)
        if (length <= (size_t)(end - at) && memcmp(at, text, length) == 0)
            return true;
    return false;
}

static bool is_compiler(const char *module)
{
    const IMAGE_NT_HEADERS *headers = headers_of(module);
    const IMAGE_SECTION_HEADER *sections = (const void *)((const char *)&headers->OptionalHeader +
                                                          headers->FileHeader.SizeOfOptionalHeader);
    for (size_t i = 0; i < headers->FileHeader.NumberOfSections; i++)
        if (memcmp(sections[i].Name, ".rdata", sizeof ".rdata") == 0)
            return has_text(module + sections[i].VirtualAddress, sections[i].Misc.VirtualSize,
                            SIGN_OF_A_COMPILER);
    return false;
}

static void hook_module(char *module)
{
    ULONGLONG *place = place_of_import(module, "CreateFileW");
    DWORD protection = 0;
    if (!place || *place == NUMBER(noting_open) || !is_compiler(module))
        return;
    /* Two builds at once must not take the page's rights from under each other. */
    pthread_mutex_lock(&lock);
    if (VirtualProtect(place, sizeof *place, PAGE_READWRITE, &protection)) {
        *place = NUMBER(noting_open);
        VirtualProtect(place, sizeof *place, protection, &protection);
    }
    pthread_mutex_unlock(&lock);
}

/* The module at the address, which stays loaded until it is freed; or NULL. */
static HMODULE hold_module(const void *address)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address, &module);
    return module;
}

void opens_catch_up(void)
{
    enum { MOST_MODULES = 1024 };
    HMODULE modules[MOST_MODULES];
    DWORD size = 0;
    if (!EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size))
        return;
    /* This library has a compiler's sign too, and is loaded for good anyway. */
    HMODULE own = hold_module(&watchers);
    for (size_t i = 0; i < MOST_MODULES && i < size / sizeof(HMODULE); i++) {
        HMODULE module = modules[i] == own ? NULL : hold_module(modules[i]);
        if (module) {
            hook_module((char *)module);
            FreeLibrary(module);
        }
    }
}

void opens_watch(const void *object)
{
    (void)object;
    watchers++;
    opens_catch_up();
}

void opens_unwatch(void)
{
    watchers--;
}
