/* Tells the symbols that a driver supplies from those that the program must define. */
#include "os/process.h"
#include "worker/clang/internal.h"

/* What clang turns built-ins and operators into. */
#define LOWERED                                                                             \
    "printf llvm.* __translate_sampler_* __to_global __to_local __to_private __read_pipe* " \
    "__write_pipe* __reserve_* __commit_* __get_pipe_* __work_group_* __sub_group_* "       \
    "__enqueue_kernel* __get_kernel_* __atomic_* __sync_* __mul?c3 __div?c3 __printf_* "
/* Intrinsics and libraries of the drivers, which programs declare for themselves. */
#define INTRINSICS                                                                             \
    "__builtin_* __nv* __syncthreads __assertfail __ocml_* __ockl_* __oclc_* __llvm_* __amd* " \
    "__hsail_* __spirv_* __intel_* __imf_* __devicelib_* __arm_* __qcom_* __clc_* __pocl_* "   \
    "__cl_* __opencl_*"
/* Extensions that may be newer than this clang, or unknown to any. */
#define EXTENSIONS                                                                         \
    "intel_* amd_* arm_* qcom_* img_* sub_group_* work_group_* async_work_group_* atom_* " \
    "atomic_* clock_read_*"

/* The patterns for what the driver's library has beyond the header, if all of that is known. */
static const char *known_library(const struct clang_command *command)
{
    return command->dialect && command->dialect->ptx ? command->dialect->ptx->library : NULL;
}

/* "_Z6helperf" is an overload of helper. NULL for any other kind of symbol. */
static char *overloaded_name(const char *symbol)
{
    uint64_t length = 0;
    if (!starts_with(symbol, "_Z"))
        return NULL;
    symbol += strlen("_Z");
    return scan_unsigned(&symbol, &length) && length <= strlen(symbol)
               ? xstrndup(symbol, (size_t)length)
               : NULL;
}

/*
 * Built-ins are overloaded, and a program's functions may be too, so clang is asked which names it
 * knows. Without a known library the question is in OpenCL C 2.0 for SPIR, which has all of them.
 */
static void mention_overloads(const struct list *symbols, const struct clang_command *command,
                              struct subprocess *run)
{
    AUTO(text_free) struct text source = {0};
    AUTO(list_free) struct list words = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        AUTO_FREE char *name = overloaded_name(symbols->items[i]);
        if (name && (known_library(command) || !has_pattern_for(INTRINSICS " " EXTENSIONS, name)))
            text_format(&source, "void __mention%zu(void) { (void)%s; }\n", i, name);
    }
    if (known_library(command)) {
        list_extend(&words, &command->language);
        list_extend(&words, &command->header);
    } else {
        list_add(&words, command->settings->path);
        list_split(&words, "-x cl --target=spir64 -cl-std=CL2.0", " ");
    }
    list_split(&words,
               "-fsyntax-only -ferror-limit=0 -fno-spell-checking -fno-color-diagnostics "
               "-fno-crash-diagnostics -",
               " ");
    if (source.length)
        subprocess_run(&words, source.data, source.length, run);
}

static bool is_builtin(const char *symbol, const char *library, const struct text *complaints)
{
    if (library && starts_with(symbol, "llvm."))
        return !has_pattern_for("llvm.amdgcn.* llvm.r600.* llvm.genx.* llvm.x86.*", symbol);
    if (!starts_with(symbol, "_Z"))
        return has_pattern_for(library ? library : LOWERED INTRINSICS, symbol);
    AUTO_FREE char *name = overloaded_name(symbol);
    AUTO_FREE char *complaint = xformat("undeclared identifier '%s'", name ? name : "");
    return !contains(complaints->data, complaint);
}

struct map symbols_of_program(const struct list *symbols, const struct clang_command *command,
                              bool program_overloads)
{
    AUTO(subprocess_free) struct subprocess run = {0};
    struct map own = {0};
    if (program_overloads)
        mention_overloads(symbols, command, &run);
    EACH (symbol, symbols->items, symbols->count)
        if (!is_builtin(*symbol, known_library(command), &run.errors))
            map_add(&own, *symbol);
    return own;
}

void warn_of_intrinsics(const struct list *symbols, const struct clang_command *command,
                        struct text *log)
{
    for (size_t i = 0; !known_library(command) && i < symbols->count; i++) {
        AUTO_FREE char *overload = overloaded_name(symbols->items[i]);
        const char *name = overload ? overload : symbols->items[i];
        if (has_pattern_for(INTRINSICS, name))
            text_format(log, "warning: whether the driver defines '%s' is unknown\n", name);
    }
}
