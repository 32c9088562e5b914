#include "worker/clang/ptx.h"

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
                              struct list *faults)
{
    char *name = xstrndup(word, strcspn(word, "."));
    char *fault = NULL;
    if (!has_word(rules->instructions, name))
        fault = xformat("inline assembly has '%s', which is no instruction of PTX", name);
    else if (needs_sync && has_word(rules->warp_instructions, name) && !contains(word, ".sync"))
        fault = xformat("the instruction '%s' needs '.sync' from compute capability 7.0", name);
    if (fault)
        list_add_once(faults, fault);
    free(fault);
    free(name);
}

static void check_assembly(const char *text, const struct ptx_rules *rules, bool needs_sync,
                           struct list *faults)
{
    for (const char *at = next_instruction(text); *at; at = next_instruction(at)) {
        char *word = xstrndup(at, strcspn(at, BLANKS ";"));
        /* Directives have rules of their own. */
        const bool is_instruction = *word && !strchr(".#$", *word);
        if (is_instruction)
            check_instruction(word, rules, needs_sync, faults);
        if (is_instruction && !strchr(at, ';'))
            list_add_once(faults, "an instruction of inline assembly does not end in ';'");
        free(word);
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

void ptx_check(const struct ir_module *module, const struct ptx_rules *rules, uint64_t capability,
               struct text *log)
{
    const bool needs_sync = !capability || capability >= FIRST_CAPABILITY_WITH_SYNC;
    struct list texts = {0};
    struct list symbols = {0};
    struct list faults = {0};
    ir_module_find_assembly(module, &texts);
    ir_module_find_undefined(module, &symbols);
    for (size_t i = 0; i < texts.count; i++)
        check_assembly(texts.items[i], rules, needs_sync, &faults);
    for (size_t i = 0; i < symbols.count; i++)
        if (has_pattern_for("llvm.nvvm.shfl.* llvm.nvvm.vote.*", symbols.items[i]))
            check_instruction(symbols.items[i] + strlen("llvm.nvvm."), rules, needs_sync, &faults);
    for (size_t i = 0; i < faults.count; i++)
        text_format(log, "error: %s\n", faults.items[i]);

    check_size("the program", "constant data", ir_module_constant_size(module),
               rules->constant_bytes, log);
    check_size("a kernel", "arguments", module->largest_arguments, rules->argument_bytes, log);
    JS_EACH (kernel, module->kernels) {
        char *owner = xformat("kernel '%s'", js_text(kernel, "name"));
        check_size(owner, "local memory",
                   js_uint_or(js_get(kernel, "resources"), "local_mem_size", 0), rules->local_bytes,
                   log);
        free(owner);
    }
    list_free(&faults);
    list_free(&symbols);
    list_free(&texts);
}
