#include "trace/tracer/posix/libraries.h"

#include "trace/tracer/basics.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_OF ELF64_R_SYM
#else
#define SYMBOL_OF ELF32_R_SYM
#endif

enum { LONGEST_PATH = 4096 };

/* The library that holds an address. */
struct loaded_library {
    uintptr_t address;
    uintptr_t base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

static bool holds(uintptr_t base, const ElfW(Phdr) * segment, uintptr_t address)
{
    return address - (base + segment->p_vaddr) < segment->p_memsz;
}

static int take_if_wanted(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct loaded_library *loaded = data;
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD &&
            holds(info->dlpi_addr, &info->dlpi_phdr[i], loaded->address))
            *loaded = (struct loaded_library){loaded->address, info->dlpi_addr, info->dlpi_phdr,
                                              info->dlpi_phnum};
    return loaded->segments != NULL;
}

/* The result has no segments if the address is in no library. */
static struct loaded_library library_at(const void *address)
{
    struct loaded_library loaded = {(uintptr_t)address};
    dl_iterate_phdr(take_if_wanted, &loaded);
    return loaded;
}

bool is_same_library(const void *one, const void *other)
{
    return library_at(one).segments == library_at(other).segments;
}

bool library_has_text(const void *library, const char *text)
{
    const struct loaded_library loaded = library_at(library);
    /* Last first, since constants follow the code. */
    for (size_t i = loaded.segment_count; i-- > 0;) {
        const ElfW(Phdr) *segment = &loaded.segments[i];
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
            memmem(pointer_from(loaded.base + segment->p_vaddr), segment->p_filesz, text,
                   strlen(text)))
            return true;
    }
    return false;
}

static uintptr_t dynamic_value(const struct loaded_library *loaded, long tag)
{
    for (size_t i = 0; i < loaded->segment_count; i++) {
        if (loaded->segments[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = pointer_from(loaded->base + loaded->segments[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    }
    return 0;
}

/* glibc adds the base to the addresses in the dynamic section, and other C libraries do not. */
static const char *dynamic_pointer(const struct loaded_library *loaded, long tag)
{
    const uintptr_t value = dynamic_value(loaded, tag);
    return pointer_from(value && value < loaded->base ? loaded->base + value : value);
}

/* Counts the places that hold the symbol's address, or those that it changes to the replacement. */
static size_t visit_imports(const void *library, const char *symbol, any_function replacement)
{
    const struct loaded_library loaded = library_at(library);
    const bool has_addends =
        dynamic_value(&loaded, DT_RELA) || dynamic_value(&loaded, DT_PLTREL) == DT_RELA;
    const long tables[][2] = {{DT_JMPREL, DT_PLTRELSZ},
                              {has_addends ? DT_RELA : DT_REL, has_addends ? DT_RELASZ : DT_RELSZ}};
    const size_t step = has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
    const ElfW(Sym) *symbols = (const void *)dynamic_pointer(&loaded, DT_SYMTAB);
    const char *names = dynamic_pointer(&loaded, DT_STRTAB);
    size_t count = 0;
    for (size_t t = 0; symbols && names && t < sizeof tables / sizeof *tables; t++) {
        const char *table = dynamic_pointer(&loaded, tables[t][0]);
        const size_t size = table ? dynamic_value(&loaded, tables[t][1]) : 0;
        for (size_t at = 0; at + step <= size; at += step) {
            const ElfW(Rel) *relocation = (const void *)(table + at);
            const ElfW(Sym) *entry = &symbols[SYMBOL_OF(relocation->r_info)];
            void *place = pointer_from(loaded.base + relocation->r_offset);
            if (entry->st_name && entry->st_shndx == SHN_UNDEF &&
                strcmp(names + entry->st_name, symbol) == 0)
                count += !replacement || (memcmp(place, &replacement, sizeof replacement) != 0 &&
                                          overwrite(place, &replacement, sizeof replacement));
        }
    }
    return count;
}

bool library_imports(const void *library, const char *symbol)
{
    return visit_imports(library, symbol, NULL) > 0;
}

bool library_redirect(const void *library, const char *symbol, any_function replacement)
{
    return visit_imports(library, symbol, replacement) > 0;
}

const char *library_pin(const void *library)
{
    Dl_info info;
    if (!dladdr(library, &info))
        return NULL;
    /* dlopen fails for the program itself, which needs no pin. */
    if (!dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD))
        dlerror();
    return info.dli_fname;
}

const char *library_path(void *handle)
{
    const struct link_map *map = NULL;
    return dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

static int take_count(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    *(unsigned long long *)data = info->dlpi_adds;
    return 1;
}

unsigned long long libraries_loaded(void)
{
    unsigned long long count = 0;
    dl_iterate_phdr(take_count, &count);
    return count;
}

/* A place in the list of loaded libraries, and what is there. */
struct cursor {
    size_t to_skip;
    const void *address;
    char name[LONGEST_PATH];
};

static int take_next(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct cursor *cursor = data;
    if (cursor->to_skip--)
        return 0;
    for (size_t i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_DYNAMIC)
            cursor->address = pointer_from(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr);
    snprintf(cursor->name, sizeof cursor->name, "%s", info->dlpi_name);
    return 1;
}

void libraries_visit(void (*visit)(const void *library, void *data), void *data)
{
    static const char own;
    for (size_t index = 0;; index++) {
        struct cursor cursor = {.to_skip = index};
        if (!dl_iterate_phdr(take_next, &cursor))
            return;
        /* Opening waits for a thread that is still loading the library, and keeps it loaded. */
        void *handle = dlopen(*cursor.name ? cursor.name : NULL, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle) {
            dlerror();
            continue;
        }
        if (cursor.address && !is_same_library(cursor.address, &own))
            visit(cursor.address, data);
        dlclose(handle);
    }
}

bool overwrite(void *destination, const void *bytes, size_t length)
{
    const struct loaded_library loaded = library_at(destination);
    int access = PROT_READ | PROT_WRITE;
    for (size_t i = 0; i < loaded.segment_count; i++)
        if (loaded.segments[i].p_type == PT_LOAD && loaded.segments[i].p_flags & PF_X &&
            holds(loaded.base, &loaded.segments[i], loaded.address))
            access |= PROT_EXEC;
    const size_t lead = loaded.address % (size_t)sysconf(_SC_PAGESIZE);
    if (loaded.segments && mprotect((char *)destination - lead, lead + length, access) != 0)
        return false;
    memcpy(destination, bytes, length);
    return true;
}
