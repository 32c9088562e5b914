#include "offline/clang.h"

#include "offline/answer.h"
#include "offline/clang_builtins.h"
#include "offline/clang_options.h"
#include "offline/ir_module.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/stamp.h"
#include "os/subprocess.h"
#include "os/system.h"
#include "worker/surroundings.h"

#include <errno.h>
#include <stdio.h>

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
            starts_with(lines.items[i], "#define __opencl_"))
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

void serve_clang_describe(const struct order *order)
{
    (void)order;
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
    subprocess_free(&clang);
    list_free(&words);
}

/* Adds the user's options. False, with the reason in the log, for one that the target lacks. */
static bool add_options(struct list *words, const js *fields, struct text *log)
{
    struct list others = {0};
    char *standard = NULL;
    const char *own = js_text(fields, "own_options");
    clang_options_parse(js_text_or(js_get(fields, "program"), "options", ""), words, &standard,
                        &others);
    for (size_t i = 0; i < others.count; i++)
        if (!own || !starts_with(others.items[i], own))
            text_format(log, "Invalid build option: %s\n", others.items[i]);
    if (standard && !js_has_string(js_get(fields, "standards"), standard))
        text_format(log, "error: the target does not take -cl-std=%s\n", standard);
    list_add_owned(words, xformat("-cl-std=%s",
                                  standard ? standard : js_text_or(fields, "standard", "CL1.2")));
    free(standard);
    list_free(&others);
    return !log->length;
}

static void add_fixed_words(struct list *words, const js *fields, const char *header_list)
{
    list_add(words, js_text_or(js_get(fields, "clang"), "path", "clang"));
    /* Without its passes, an optimising build is quick and still gives plain inline functions a
     * body. */
    list_split(words,
               "-x cl -S -emit-llvm -o - -nostdlibinc -cl-kernel-arg-info -ferror-limit=0 "
               "-fno-crash-diagnostics "
               "-fno-color-diagnostics -fno-strict-aliasing -Qunused-arguments -Xclang "
               "-disable-llvm-passes "
               "-Xclang -header-include-file -Xclang",
               " ");
    list_add(words, header_list);
    list_add(words, "-Xclang");
    list_add(words, js_text_or(fields, "extensions", ""));
    list_add_owned(words, xformat("--target=%s", js_text_or(fields, "triple", "spir64")));
    list_add_owned(words, xformat("--include=%s", js_text_or(fields, "header", "")));
}

/* Each line of the file is a path with the escapes of a C string. */
static void take_headers(const char *header_list, js *opened)
{
    struct text content = {0};
    struct text error = {0};
    struct text path = {0};
    file_read(header_list, 64 * MIB, &content, &error);
    for (const char *at = text_view(&content); *at; at++) {
        if (*at != '\n') {
            at += *at == '\\' && at[1];
            text_char(&path, *at);
        } else if (path.length) {
            js_set_uint(opened, path.data, file_stamp(path.data));
            text_truncate(&path, 0);
        }
    }
    remove(header_list);
    text_free(&path);
    text_free(&content);
    text_free(&error);
}

static bool compile(const struct order *order, const struct list *words, size_t compilation,
                    struct ir_module *module)
{
    struct subprocess clang;
    size_t length = 0;
    const char *text = compilation_text(order, compilation, &length);
    announce_compiler("clang");
    if (!subprocess_run(words, text, length, &clang))
        die("cannot run %s: %s", words->items[0], strerror(errno));
    if (clang.ending.signalled || clang.ending.number > 1)
        end_like(&clang.ending, &clang.errors);
    send_build_log(compilation, &clang.errors);
    const bool good = clang.ending.number == 0;
    if (good)
        ir_module_add(module, text_view(&clang.output));
    subprocess_free(&clang);
    return good;
}

/* A typedef hides the type's name, but only images and pipes have an access qualifier. */
static bool takes_image(const js *kernel)
{
    JS_EACH (argument, js_get(kernel, "args"))
        if (js_text(argument, "access") && !js_is(argument, "access", "none") &&
            !js_has_string(js_get(argument, "qualifiers"), "pipe"))
            return true;
    return false;
}

/* What a driver's later stages would find. */
static void check_module(const struct ir_module *module, const js *fields, struct text *log)
{
    struct list undefined = {0};
    ir_module_find_undefined(module, &undefined);
    drop_builtin_symbols(&undefined, js_text_or(js_get(fields, "clang"), "path", "clang"),
                         js_flag(fields, "overloads"));
    for (size_t i = 0; i < undefined.count; i++)
        text_format(log, "error: undefined symbol: %s\n", undefined.items[i]);
    for (size_t i = 0; i < module->duplicates.count; i++)
        text_format(log, "error: duplicate symbol: %s\n", module->duplicates.items[i]);
    JS_EACH (kernel, module->kernels)
        if (!js_flag(fields, "images") && takes_image(kernel))
            text_format(log,
                        "error: kernel '%s' takes an image, and the target has no image support\n",
                        js_text(kernel, "name"));
    list_free(&undefined);
}

static void build(const struct order *order, const struct list *words)
{
    struct ir_module module = ir_module_new();
    struct text log = {0};
    bool good = true;
    for (size_t i = 0; i < compilation_count(order); i++)
        good = compile(order, words, i, &module) && good;
    if (good)
        check_module(&module, order->fields, &log);
    send_build_log(0, &log);
    if (!good || log.length)
        send_build_failure("CL_BUILD_PROGRAM_FAILURE");
    else
        JS_EACH (kernel, module.kernels)
            send_field("kernel", js_share(kernel));
    text_free(&log);
    ir_module_free(&module);
}

void serve_clang_build(const struct order *order)
{
    const js *program = js_get(order->fields, "program");
    char *header_list = xformat("%s.%lu", js_text_or(order->fields, "header", ""), process_id());
    struct list words = {0};
    struct text log = {0};
    add_fixed_words(&words, order->fields, header_list);
    if (add_options(&words, order->fields, &log)) {
        const double started = clock_seconds();
        js *opened = js_object();
        list_add(&words, "-");
        surroundings_enter(program);
        build(order, &words);
        js_set_uint(opened, js_text_or(order->fields, "header", ""), 0);
        take_headers(header_list, opened);
        surroundings_leave(program);
        /* The headers were opened by another process, so this replaces what leaving has sent. */
        send_field("opened", opened);
        send_field("build_seconds", js_real(clock_seconds() - started, 4));
    } else {
        announce("clang", NULL);
        send_build_log(0, &log);
        send_build_failure("CL_INVALID_BUILD_OPTIONS");
    }
    text_free(&log);
    list_free(&words);
    free(header_list);
}
