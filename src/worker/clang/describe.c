#include "worker/clang/clang.h"

#include "os/subprocess.h"

#include <errno.h>

/* The first with OpenCL C 3.0's optional features. */
enum { OLDEST_CLANG = 14, NEWEST_CLANG = 40 };

static const char *chosen_clang(void)
{
    const char *chosen = getenv("CLPROBE_CLANG");
    return chosen && *chosen ? chosen : NULL;
}

static char *find_clang(void)
{
    if (chosen_clang())
        return find_program(chosen_clang());
    char *path = NULL;
    for (int version = NEWEST_CLANG; !path && version >= OLDEST_CLANG; version--) {
        char *name = xformat("clang-%d", version);
        path = find_program(name);
        free(name);
    }
    return path ? path : find_program("clang");
}

static char *macro_value(const char *definitions, const char *name)
{
    char *line = xformat("#define %s ", name);
    const char *found = strstr(definitions, line);
    char *value = xstrndup(found ? found + strlen(line) : "0",
                           found ? strcspn(found + strlen(line), "\n") : 1);
    free(line);
    return value;
}

static void send_description(const char *path, const char *definitions)
{
    struct list lines = {0};
    js *macros = js_array();
    list_split(&lines, definitions, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *name = lines.items[i] + strcspn(lines.items[i], " ") + 1;
        if (starts_with(lines.items[i], "#define cl_") ||
            starts_with(lines.items[i], "#define __opencl_c_"))
            js_push(macros, js_format("%.*s", (int)strcspn(name, " ("), name));
    }
    char *major = macro_value(definitions, "__clang_major__");
    char *minor = macro_value(definitions, "__clang_minor__");
    char *patch = macro_value(definitions, "__clang_patchlevel__");
    if (strtol(major, NULL, 10) < OLDEST_CLANG)
        send_field("error", js_format("%s is no clang of version %d or later that knows OpenCL",
                                      path, OLDEST_CLANG));
    send_field("path", js_string(path));
    send_field("version", js_format("%s.%s.%s", major, minor, patch));
    send_field("macros", macros);
    free(major);
    free(minor);
    free(patch);
    list_free(&lines);
}

/* An AMD chip that is newer than clang is built for without its own macros and instructions. */
static void send_processors(const char *path)
{
    struct list words = {0};
    struct list names = {0};
    struct subprocess clang;
    list_add(&words, path);
    list_split(&words, "--target=amdgcn-amd-amdhsa -nogpulib --print-supported-cpus", " ");
    subprocess_run(&words, "", 0, &clang);
    list_split(&names, text_view(&clang.errors), " \t\n");
    send_field("processors", js_from_list(&names));
    subprocess_free(&clang);
    list_free(&names);
    list_free(&words);
}

void serve_clang_describe(const struct order *order)
{
    char *path = find_clang();
    if (!path) {
        send_field("error",
                   js_format("%s was not found", chosen_clang() ? chosen_clang() : "clang"));
        return;
    }
    struct list words = {0};
    struct subprocess clang;
    list_add_owned(&words, path);
    list_split(&words,
               "-x cl --target=spir64 -cl-std=CL3.0 -Xclang -finclude-default-header -E -dM -",
               " ");
    announce("clang", NULL);
    if (subprocess_run(&words, "", 0, &clang))
        send_description(path, text_view(&clang.output));
    else
        send_field("error", js_format("cannot run %s: %s", path, strerror(errno)));
    if (js_flag(order->fields, "processors"))
        send_processors(path);
    subprocess_free(&clang);
    list_free(&words);
}
