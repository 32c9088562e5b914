/* Finds what a driver's later stages would refuse in a program that clang has compiled. */
#include "os/process.h"
#include "worker/clang/internal.h"

#define INLINE_FUNCTION "\ndefine available_externally "

/* Logs what the front end of a driver would find, and clang does not. */
static void check_kernels(const struct clang_command *command, const struct ir_module *module,
                          struct text *log)
{
    const struct dialect *dialect = command->dialect;
    MAP_EACH (symbol, &module->duplicates)
        text_format(log, "error: duplicate symbol: %s\n", symbol->key);
    EACH (kernel, module->kernels.items, module->kernels.count) {
        if (!command->settings->images && kernel_has_image_argument(kernel))
            text_format(log,
                        "error: kernel '%s' takes an image, and the target has no image support\n",
                        kernel->name);
        if (dialect && dialect->refuses_nested_pointers && map_has(&module->indirect, kernel->name))
            text_format(log,
                        "error: kernel '%s' takes a pointer to a pointer, or a structure with a "
                        "pointer in it, and the driver refuses both\n",
                        kernel->name);
    }
}

/* Logs what a driver's linker and assembler would find. Only the suspects can be undefined. */
static void check_code(const struct clang_command *command, const struct ir_module *module,
                       const struct ir_reach *reach, const struct map *suspects, struct text *log)
{
    EACH (symbol, reach->undefined.items, reach->undefined.count)
        if (map_has(suspects, *symbol))
            text_format(log, "error: undefined symbol: %s\n", *symbol);
    if (command->dialect && command->dialect->ptx)
        ptx_check(command, module, reach, log);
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

static bool add_optimised(struct ir_module *module, const struct clang_settings *settings,
                          const char *listing)
{
    AUTO(list_free) struct list words = {0};
    AUTO(text_free) struct text input = {0};
    AUTO(subprocess_free) struct subprocess clang = {0};
    list_add(&words, settings->path);
    list_add_owned(&words, xformat("--target=%s", settings->triple));
    list_split(&words, "-x ir -O1 -w -nogpulib -fno-crash-diagnostics -S -emit-llvm -o - -", " ");
    add_keeping_bodies(&input, listing);
    if (!subprocess_run(&words, input.data, input.length, &clang) || clang.ending.signalled ||
        clang.ending.number)
        return false;
    ir_module_add(module, text_view(&clang.output));
    return true;
}

/* A driver optimises first, so what is wrong only in dead code does not count. */
static void check_optimised(const struct clang_command *command, const struct list *listings,
                            const struct map *suspects, struct text *log)
{
    AUTO(ir_module_free) struct ir_module module = {0};
    EACH (listing, listings->items, listings->count)
        if (!add_optimised(&module, command->settings, *listing))
            return;
    AUTO(ir_reach_free) struct ir_reach reach = ir_module_reach(&module);
    text_truncate(log, 0);
    check_code(command, &module, &reach, suspects, log);
}

bool clang_check(const struct clang_command *command, bool program_overloads,
                 const struct ir_module *module, const struct list *listings, struct text *log)
{
    AUTO(ir_reach_free) struct ir_reach reach = ir_module_reach(module);
    AUTO(map_free)
    struct map suspects = symbols_of_program(&reach.undefined, command, program_overloads);
    check_code(command, module, &reach, &suspects, log);
    if (log->length && command->optimises)
        check_optimised(command, listings, &suspects, log);
    check_kernels(command, module, log);
    const bool good = !log->length;
    if (!list_has(&command->options, "-w"))
        warn_of_intrinsics(&reach.undefined, command, log);
    return good;
}
