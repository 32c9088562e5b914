#include "worker/clang/checks.h"

#include "os/subprocess.h"
#include "worker/clang/builtins.h"
#include "worker/clang/ptx.h"

#define INLINE_FUNCTION "\ndefine available_externally "

/* A typedef hides the type's name, but only images and pipes have an access qualifier. */
static bool takes_image(const js *kernel)
{
    JS_EACH (argument, js_get(kernel, "args"))
        if (js_text(argument, "access") && !js_is(argument, "access", "none") &&
            !js_has_string(js_get(argument, "qualifiers"), "pipe"))
            return true;
    return false;
}

/* What the front end of a driver would find, and clang does not. */
static void check_kernels(const struct clang_command *command, const js *fields,
                          const struct ir_module *module, struct text *log)
{
    const struct dialect *dialect = command->dialect;
    for (size_t i = 0; i < module->duplicates.count; i++)
        text_format(log, "error: duplicate symbol: %s\n", module->duplicates.items[i]);
    JS_EACH (kernel, module->kernels) {
        const char *name = js_text(kernel, "name");
        if (!js_flag(fields, "images") && takes_image(kernel))
            text_format(log,
                        "error: kernel '%s' takes an image, and the target has no image support\n",
                        name);
        if (dialect && dialect->refuses_nested_pointers && list_has(&module->indirect, name))
            text_format(log,
                        "error: kernel '%s' takes a pointer to a pointer, or a structure with a "
                        "pointer in it, and the driver refuses both\n",
                        name);
    }
}

static bool flushes_denormals(const struct clang_command *command)
{
    return list_has(&command->language, "-cl-denorms-are-zero") ||
           list_has(&command->language, "-cl-fast-relaxed-math");
}

/* What its linker and its assembler would find. Only the suspects can be undefined. */
static void check_code(const struct clang_command *command, const js *fields,
                       const struct ir_module *module, const struct list *suspects,
                       struct text *log)
{
    const struct dialect *dialect = command->dialect;
    struct list undefined = {0};
    ir_module_find_undefined(module, &undefined);
    for (size_t i = 0; i < undefined.count; i++)
        if (list_has(suspects, undefined.items[i]))
            text_format(log, "error: undefined symbol: %s\n", undefined.items[i]);
    if (dialect && dialect->ptx)
        ptx_check(module, dialect->ptx, js_uint_or(fields, "capability", 0), log);
    if (dialect && dialect->ptx && flushes_denormals(command) && ir_module_converts_half(module))
        text_put(log, "error: with -cl-denorms-are-zero or -cl-fast-relaxed-math, the driver "
                      "cannot convert between half and double, or from half to an integer\n");
    list_free(&undefined);
}

/* A plain inline function would lose its body where clang, unlike a driver, does not inline it. */
static void add_keeping_bodies(struct text *text, const char *listing)
{
    for (const char *next; (next = strstr(listing, INLINE_FUNCTION));) {
        text_add(text, listing, (size_t)(next - listing));
        text_put(text, "\ndefine internal ");
        listing = next + strlen(INLINE_FUNCTION);
    }
    text_put(text, listing);
}

static bool add_optimised(struct ir_module *module, const struct clang_command *command,
                          const js *fields, const char *listing)
{
    struct list words = {0};
    struct text input = {0};
    struct subprocess clang;
    list_add(&words, command->language.items[0]);
    list_add_owned(&words, xformat("--target=%s", js_text_or(fields, "triple", "spir64")));
    list_split(&words, "-x ir -O1 -w -nogpulib -fno-crash-diagnostics -S -emit-llvm -o - -", " ");
    add_keeping_bodies(&input, listing);
    const bool good = subprocess_run(&words, input.data, input.length, &clang) &&
                      !clang.ending.signalled && !clang.ending.number;
    ir_module_add(module, text_view(&clang.output));
    subprocess_free(&clang);
    text_free(&input);
    list_free(&words);
    return good;
}

/* A driver optimises first, so what is wrong only in dead code does not count. */
static void check_optimised(const struct clang_command *command, const js *fields,
                            const struct list *listings, const struct list *suspects,
                            struct text *log)
{
    struct ir_module module = ir_module_new();
    bool good = true;
    for (size_t i = 0; good && i < listings->count; i++)
        good = add_optimised(&module, command, fields, listings->items[i]);
    if (good) {
        text_truncate(log, 0);
        check_code(command, fields, &module, suspects, log);
    }
    ir_module_free(&module);
}

bool clang_check(const struct clang_command *command, const js *fields,
                 const struct ir_module *module, const struct list *listings, struct text *log)
{
    struct list suspects = {0};
    ir_module_find_undefined(module, &suspects);
    struct text doubts = {0};
    if (!list_has(&command->options, "-w"))
        warn_of_intrinsics(&suspects, command, &doubts);
    drop_builtin_symbols(&suspects, command, js_flag(fields, "overloads"));
    check_code(command, fields, module, &suspects, log);
    if (log->length && command->optimises)
        check_optimised(command, fields, listings, &suspects, log);
    check_kernels(command, fields, module, log);
    const bool good = !log->length;
    text_put(log, text_view(&doubts));
    text_free(&doubts);
    list_free(&suspects);
    return good;
}
