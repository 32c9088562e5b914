/* Finds clang, and says what it is. */
#include "base/path.h"
#include "model/offline.h"
#include "os/process.h"
#include "worker/clang/clang.h"

#include <errno.h>

/* The oldest is the first with OpenCL C 3.0's optional features. */
enum { OLDEST_CLANG = 14, NEWEST_CLANG = 40 };

static char *find_newest_clang(void)
{
    char *path = NULL;
    for (int version = NEWEST_CLANG; !path && version >= OLDEST_CLANG; version--) {
        AUTO_FREE char *name = xformat("clang-%d", version);
        path = find_program(name);
    }
    /* Homebrew and LLVM's installer for Windows leave theirs off the PATH. */
    AUTO(list_free) struct list others = {0};
    path_list_split(
        &others, BY_SYSTEM("/opt/homebrew/opt/llvm/bin/clang:/usr/local/opt/llvm/bin/clang:clang",
                           "clang;C:/Program Files/LLVM/bin/clang"));
    for (size_t i = 0; !path && i < others.count; i++)
        path = find_program(others.items[i]);
    return path;
}

/* 0 if the macro is not defined. */
static long macro_number(const char *definitions, const char *name)
{
    AUTO_FREE char *line = xformat("#define %s ", name);
    const char *found = strstr(definitions, line);
    return found ? strtol(found + strlen(line), NULL, 10) : 0;
}

static void send_description(const char *path, const char *definitions)
{
    const long major = macro_number(definitions, "__clang_major__");
    if (major < OLDEST_CLANG) {
        send_failure("%s is no clang of version %d or later that knows OpenCL", path, OLDEST_CLANG);
        return;
    }
    struct clang_facts facts = {xstrdup(path)};
    facts.version = xformat("%ld.%ld.%ld", major, macro_number(definitions, "__clang_minor__"),
                            macro_number(definitions, "__clang_patchlevel__"));
    for (const char *at = definitions; (at = strstr(at, "#define "));) {
        at += strlen("#define ");
        if (starts_with(at, "cl_") || starts_with(at, "__opencl_c_"))
            list_add_owned(&facts.macros, xstrndup(at, strcspn(at, " (\n")));
    }
    send_encoded(&clang_facts_codec, &facts);
    codec_release(&clang_facts_codec, &facts);
}

static bool ask(const char *path, const char *arguments, struct subprocess *clang)
{
    AUTO(list_free) struct list words = {0};
    list_add(&words, path);
    list_split(&words, arguments, " ");
    announce("clang", NULL);
    return subprocess_run(&words, "", 0, clang) ||
           send_failure("cannot run %s: %s", path, strerror(errno));
}

void serve_clang_describe(const struct order *order)
{
    (void)order;
    const char *chosen = variable_value("CLPROBE_CLANG");
    AUTO_FREE char *path = chosen ? find_program(chosen) : find_newest_clang();
    AUTO(subprocess_free) struct subprocess clang = {0};
    if (!path)
        send_failure("%s was not found", string_or(chosen, "clang"));
    else if (ask(path,
                 "-x cl --target=spir64 -cl-std=CL3.0 -Xclang -finclude-default-header -E -dM -",
                 &clang))
        send_description(path, text_view(&clang.output));
}

/* An AMD chip that is newer than clang is built for without its own macros and instructions. */
void serve_clang_processors(const struct order *order)
{
    struct clang_facts facts = {0};
    AUTO(subprocess_free) struct subprocess clang = {0};
    codec_decode(&clang_facts_codec, &facts, order->fields);
    ask(facts.path, "--target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus", &clang);
    list_split(&facts.processors, text_view(&clang.errors), " \t\n");
    send_encoded(&clang_facts_codec, &facts);
    codec_release(&clang_facts_codec, &facts);
}
