/* Finds in a module what NVIDIA's assembler would refuse. */
#include "worker/clang/internal.h"

#include <inttypes.h>

#define BLANKS " \t\r\n"

enum { FIRST_CAPABILITY_WITH_SYNC = 7 };

/* Passes blanks, comments and the braces of blocks, which LLVM writes as "$(" and "$)". */
static const char *skip_filler(const char *at)
{
    for (;;) {
        at += strspn(at, BLANKS "{}");
        if (starts_with(at, "$(") || starts_with(at, "$)"))
            at += 2;
        else if (starts_with(at, "//"))
            at += strcspn(at, "\n");
        else if (starts_with(at, "/*") && contains(at, "*/"))
            at = strstr(at, "*/") + 2;
        else
            return at;
    }
}

/* Passes labels and a guard such as "@!p" too. */
static const char *next_instruction(const char *at)
{
    for (;;) {
        at = skip_filler(at);
        const char *end = at + strcspn(at, BLANKS ";");
        const char *label = memchr(at, ':', (size_t)(end - at));
        /* A label may hold LLVM's "${:uid}", and a modifier "::". */
        while (label && label > at && label[-1] == '{')
            label = memchr(label + 1, ':', (size_t)(end - label - 1));
        if (label && label[1] != ':' && !memchr(at, '.', (size_t)(label - at)))
            at = label + 1;
        else if (*at == '@')
            at = end;
        else
            return at;
    }
}

static void check_instruction(const char *word, const struct ptx_rules *rules, bool needs_sync,
                              struct map *faults)
{
    AUTO_FREE char *name = xstrndup(word, strcspn(word, "."));
    AUTO_FREE char *fault = NULL;
    if (!has_word(rules->instructions, name))
        fault = xformat("inline assembly has '%s', which is no instruction of PTX", name);
    else if (needs_sync && has_word(rules->warp_instructions, name) && !contains(word, ".sync"))
        fault = xformat("the instruction '%s' needs '.sync' from compute capability 7.0", name);
    if (fault)
        map_add(faults, fault);
}

static void check_assembly(const char *text, const struct ptx_rules *rules, bool needs_sync,
                           struct map *faults)
{
    for (const char *at = next_instruction(text); *at; at = next_instruction(at)) {
        AUTO_FREE char *word = xstrndup(at, strcspn(at, BLANKS ";"));
        /* Directives have rules of their own. */
        const bool is_instruction = *word && !strchr(".#$", *word);
        if (is_instruction)
            check_instruction(word, rules, needs_sync, faults);
        if (is_instruction && !strchr(at, ';'))
            map_add(faults, "an instruction of inline assembly does not end in ';'");
        at += strcspn(at, ";");
        at += *at == ';';
    }
}

static void check_size(const char *owner, const char *what, uint64_t size, uint64_t limit,
                       struct text *log)
{
    if (size > limit)
        text_format(log,
                    "error: %s has %" PRIu64 " bytes of %s, and the driver takes %" PRIu64 "\n",
                    owner, size, what, limit);
}

void ptx_check(const struct clang_command *command, const struct ir_module *module,
               const struct ir_reach *reach, struct text *log)
{
    const struct ptx_rules *rules = command->dialect->ptx;
    const uint64_t capability = command->settings->capability;
    const bool needs_sync = !capability || capability >= FIRST_CAPABILITY_WITH_SYNC;
    AUTO(map_free) struct map faults = {0};
    EACH (text, reach->assembly.items, reach->assembly.count)
        check_assembly(*text, rules, needs_sync, &faults);
    EACH (symbol, reach->undefined.items, reach->undefined.count)
        if (has_pattern_for("llvm.nvvm.shfl.* llvm.nvvm.vote.*", *symbol))
            check_instruction(*symbol + strlen("llvm.nvvm."), rules, needs_sync, &faults);
    MAP_EACH (fault, &faults)
        text_format(log, "error: %s\n", fault->key);

    check_size("the program", "constant data", reach->constant_bytes, rules->constant_bytes, log);
    check_size("a kernel", "arguments", module->largest_arguments, rules->argument_bytes, log);
    EACH (kernel, module->kernels.items, module->kernels.count) {
        AUTO_FREE char *owner = xformat("kernel '%s'", kernel->name);
        check_size(owner, "local memory", kernel->resources[RESOURCE_LOCAL_MEMORY].value,
                   rules->local_bytes, log);
    }
    if (reach->converts_half && (list_has(&command->language, "-cl-denorms-are-zero") ||
                                 list_has(&command->language, "-cl-fast-relaxed-math")))
        text_put(log, "error: with -cl-denorms-are-zero or -cl-fast-relaxed-math, the driver "
                      "cannot convert between half and double, or from half to an integer\n");
}
