/* Windows gives only a number for a failure, so this finds the cause and words it. */
#include "os/library.h"

#include "os/file.h"
#include "os/registry.h"
#include "os/windows/win32.h"

static char *failure;

/* As in Khronos's loader, a library's dependencies may lie beside it. */
static HMODULE load(const char *name, DWORD flags)
{
    AUTO_FREE char *whole = path_has_directory(name) ? _fullpath(NULL, name, 0) : NULL;
    return LoadLibraryExA(string_or(whole, name), NULL,
                          flags | (whole ? LOAD_WITH_ALTERED_SEARCH_PATH : 0));
}

/* The file that the system would take for the name, or NULL. */
static char *find_file(const char *name, const char *beside)
{
    if (path_has_directory(name))
        return is_regular_file(name) ? xstrdup(name) : NULL;
    char found[4 * MAX_PATH];
    AUTO_FREE char *system = system_library_directory();
    AUTO_FREE char *places = xformat("%s;%s;%s", beside, system, string_or(getenv("PATH"), ""));
    const DWORD length = SearchPathA(places, name, ".dll", sizeof found, found, NULL);
    return length && length < sizeof found ? xstrdup(found) : NULL;
}

/* Maps the file without running it or loading what it needs. */
static void add_imports(const char *path, struct list *names)
{
    HMODULE module = load(path, DONT_RESOLVE_DLL_REFERENCES);
    if (!module)
        return;
    const char *base = (const char *)module;
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
    const DWORD table =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *import = (const void *)(base + table);
         table && import->Name; import++)
        list_add_once(names, base + import->Name);
    FreeLibrary(module);
}

/* The first library that the file needs, directly or not, and that is nowhere; or NULL. */
static char *missing_dependency(const char *path)
{
    AUTO_FREE char *beside = path_directory(path);
    AUTO(list_free) struct list names = {0};
    add_imports(path, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        /* The system's API sets are names without files. */
        if (starts_with_nocase(name, "api-ms-") || starts_with_nocase(name, "ext-ms-") ||
            GetModuleHandleA(name))
            continue;
        AUTO_FREE char *file = find_file(name, beside);
        if (!file)
            return xstrdup(name);
        add_imports(file, &names);
    }
    return NULL;
}

static unsigned library_machine(const char *path)
{
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS32 headers;
    return file_read_part(path, 0, &start, sizeof start, NULL) &&
                   start.e_magic == IMAGE_DOS_SIGNATURE && start.e_lfanew > 0 &&
                   file_read_part(path, (uint64_t)start.e_lfanew, &headers, sizeof headers, NULL) &&
                   headers.Signature == IMAGE_NT_SIGNATURE
               ? headers.FileHeader.Machine
               : 0;
}

static char *describe_failure(const char *name, DWORD code)
{
    if (code == ERROR_ACCESS_DENIED)
        return xformat("%s: Permission denied", name);
    AUTO_FREE char *program = worker_executable();
    AUTO_FREE char *beside = path_parent(program);
    AUTO_FREE char *file = find_file(name, beside);
    if (!file)
        return xformat("%s" NO_SUCH_DLL, name);
    const unsigned machine = library_machine(file);
    if (!machine)
        return xformat("%s: the file is no DLL", name);
    if (machine != library_machine(program))
        return xformat("%s: wrong architecture: it is for %s", name,
                       machine == IMAGE_FILE_MACHINE_I386 ? "32-bit programs"
                                                          : "another processor");
    AUTO_FREE char *missing = missing_dependency(file);
    if (missing)
        return xformat("%s" NO_SUCH_DLL " (needed by %s)", missing, name);
    const char *cause = code == ERROR_MOD_NOT_FOUND     ? "a library that it needs was not found"
                        : code == ERROR_PROC_NOT_FOUND  ? "a function that it needs was not found"
                        : code == ERROR_DLL_INIT_FAILED ? "it refused to start"
                                                        : "it does not load";
    return xformat("%s: %s (Windows error %lu)", name, cause, code);
}

void *library_open(const char *name, enum library_scope scope)
{
    (void)scope;
    HMODULE module = load(name, 0);
    const DWORD code = GetLastError();
    /* Windows catches a crash in a DLL's start-up, and leaves the process in no known state. */
    if (!module && code == ERROR_NOACCESS)
        TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
    free(failure);
    failure = module ? NULL : describe_failure(name, code);
    return module;
}

const char *library_error(void)
{
    return failure;
}

void *library_if_loaded(const char *name)
{
    AUTO_FREE char *native = path_with_own_separators(name);
    return GetModuleHandleA(native);
}

void *library_symbol(void *library, const char *symbol)
{
    const FARPROC function = GetProcAddress(library, symbol);
    void *address = NULL;
    memcpy(&address, &function, sizeof address);
    return address;
}

const char *library_path_of(void *library, const char *symbol)
{
    static char path[4 * MAX_PATH];
    return library_symbol(library, symbol) && GetModuleFileNameA(library, path, sizeof path) ? path
                                                                                             : NULL;
}
