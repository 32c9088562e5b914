#include "worker/clang/builtins.h"

#include "os/subprocess.h"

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

/* Without a known library, it asks for SPIR and OpenCL C 2.0, where clang declares all it knows. */
static void mention_overloads(const struct list *symbols, const struct clang_command *command,
                              struct subprocess *run)
{
    struct text source = {0};
    struct list words = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        char *name = overloaded_name(symbols->items[i]);
        if (name && (known_library(command) || !has_pattern_for(INTRINSICS " " EXTENSIONS, name)))
            text_format(&source, "void __mention%zu(void) { (void)%s; }\n", i, name);
        free(name);
    }
    if (known_library(command)) {
        list_extend(&words, &command->language);
        list_extend(&words, &command->header);
    } else {
        list_add(&words, command->language.items[0]);
        list_split(&words, "-x cl --target=spir64 -cl-std=CL2.0", " ");
    }
    list_split(&words,
               "-fsyntax-only -ferror-limit=0 -fno-spell-checking -fno-color-diagnostics "
               "-fno-crash-diagnostics -",
               " ");
    if (source.length)
        subprocess_run(&words, source.data, source.length, run);
    list_free(&words);
    text_free(&source);
}

static bool is_builtin(const char *symbol, const char *library, const struct text *complaints)
{
    if (library && starts_with(symbol, "llvm."))
        return !has_pattern_for("llvm.amdgcn.* llvm.r600.* llvm.genx.* llvm.x86.*", symbol);
    if (!starts_with(symbol, "_Z"))
        return has_pattern_for(library ? library : LOWERED INTRINSICS, symbol);
    char *name = overloaded_name(symbol);
    char *complaint = xformat("undeclared identifier '%s'", name ? name : "");
    const bool known = !contains(complaints->data, complaint);
    free(complaint);
    free(name);
    return known;
}

void drop_builtin_symbols(struct list *symbols, const struct clang_command *command,
                          bool program_overloads)
{
    struct subprocess run = {0};
    struct list own = {0};
    if (program_overloads)
        mention_overloads(symbols, command, &run);
    for (size_t i = 0; i < symbols->count; i++)
        if (!is_builtin(symbols->items[i], known_library(command), &run.errors))
            list_add(&own, symbols->items[i]);
    subprocess_free(&run);
    list_free(symbols);
    *symbols = own;
}

void warn_of_intrinsics(const struct list *symbols, const struct clang_command *command,
                        struct text *log)
{
    for (size_t i = 0; !known_library(command) && i < symbols->count; i++) {
        char *overload = overloaded_name(symbols->items[i]);
        const char *name = overload ? overload : symbols->items[i];
        if (has_pattern_for(INTRINSICS, name))
            text_format(log, "warning: whether the driver defines '%s' is unknown\n", name);
        free(overload);
    }
}
