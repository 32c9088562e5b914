#include "offline/clang_builtins.h"

#include "os/subprocess.h"

/* What clang turns built-ins and operators into. */
#define LOWERED                                                                                   \
    "llvm. __translate_sampler_ __to_global __to_local __to_private __read_pipe __write_pipe "    \
    "__reserve_ __commit_ __get_pipe_ __work_group_ __sub_group_ __enqueue_kernel __get_kernel_ " \
    "__atomic_ __sync_ __mulhc3 __mulsc3 __muldc3 __divhc3 __divsc3 __divdc3 __clang_ "
/* Intrinsics and libraries of the drivers, which programs declare for themselves. */
#define INTRINSICS                                                                               \
    "__builtin_ __nv __syncthreads __assertfail __ocml_ __ockl_ __oclc_ __llvm_ __amd __hsail_ " \
    "__spirv_ __intel_ __imf_ __devicelib_ __arm_ __qcom_ __clc_ __pocl_ __cl_ __opencl_"
/* Extensions that may be newer than this clang, or unknown to any. */
#define EXTENSIONS                                                                        \
    "intel_ amd_ arm_ qcom_ img_ sub_group_ work_group_ async_work_group_ atom_ atomic_ " \
    "clock_read_"

static bool has_prefix_among(const char *name, const char *prefixes)
{
    for (const char *at = prefixes; *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (strncmp(name, at, length) == 0)
            return true;
        at += length;
    }
    return false;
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

/* For SPIR and OpenCL C 2.0, clang declares every built-in that it knows. */
static void mention_overloads(const struct list *symbols, const char *clang, struct subprocess *run)
{
    struct text source = {0};
    struct list words = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        char *name = overloaded_name(symbols->items[i]);
        if (name && !has_prefix_among(name, INTRINSICS " " EXTENSIONS))
            text_format(&source, "void __mention%zu(void) { (void)%s; }\n", i, name);
        free(name);
    }
    list_add(&words, clang);
    list_split(&words,
               "-x cl --target=spir64 -cl-std=CL2.0 -fsyntax-only -ferror-limit=0 "
               "-fno-spell-checking -fno-color-diagnostics -fno-crash-diagnostics -",
               " ");
    if (source.length)
        subprocess_run(&words, source.data, source.length, run);
    list_free(&words);
    text_free(&source);
}

static bool is_builtin(const char *symbol, const struct text *complaints)
{
    if (!starts_with(symbol, "_Z"))
        return equal(symbol, "printf") || has_prefix_among(symbol, LOWERED INTRINSICS);
    char *name = overloaded_name(symbol);
    char *complaint = xformat("undeclared identifier '%s'", name ? name : "");
    const bool known = !contains(complaints->data, complaint);
    free(complaint);
    free(name);
    return known;
}

void drop_builtin_symbols(struct list *symbols, const char *clang, bool program_overloads)
{
    struct subprocess run = {0};
    struct list own = {0};
    if (program_overloads)
        mention_overloads(symbols, clang, &run);
    for (size_t i = 0; i < symbols->count; i++)
        if (!is_builtin(symbols->items[i], &run.errors))
            list_add(&own, symbols->items[i]);
    subprocess_free(&run);
    list_free(symbols);
    *symbols = own;
}
