#include "render/formats/sarif_rules.h"

static const struct {
    /* A severity or a hint's code. */
    const char *key;
    const char *name;
    const char *level;
    const char *summary;
    const char *description;
    const char *help;
} rules[RULE_COUNT] = {
    [RULE_ERROR] = {"error", "BuildError", "error", "An OpenCL program does not build.",
                    "A device's compiler rejected the program, its driver failed, or an input "
                    "was refused.",
                    "Run clprobe build on the file for the source line and any hints. --raw-log "
                    "adds the driver's whole log."},
    [RULE_WARNING] = {"warning", "BuildWarning", "warning", "An OpenCL compiler gave a warning.",
                      "A device's compiler found code that is allowed but may be a mistake.",
                      "Run clprobe build on the file for the source line. -Werror makes "
                      "warnings fail the build."},
    [RULE_NOTE] = {"note", "BuildNote", "note", "A remark about an OpenCL build.",
                   "A device's compiler made a remark, or gave more diagnostics than are kept.",
                   "Run clprobe build --raw-log on the file for the driver's log."},
    [RULE_LOCAL_MEMORY] =
        {"local-memory", "TooMuchLocalMemory", "warning",
         "A kernel needs more local memory than the device has.",
         "The kernel's __local variables do not fit in the device's local "
         "memory, so OpenCL does not allow its launch there. Some drivers launch it anyway.",
         "Shrink the __local variables, or move them to global memory. clprobe "
         "kernels --resources shows what each kernel needs."},
    [RULE_WORK_GROUP_SIZE] =
        {"work-group-size", "ImpossibleWorkGroupSize", "warning",
         "A kernel requires a work-group size that is over the device's limit.",
         "The kernel's reqd_work_group_size exceeds a limit of the device, "
         "so OpenCL does not allow its launch there. Some drivers launch it anyway.",
         "Lower the sizes in reqd_work_group_size. clprobe info --prop "
         "MAX_WORK shows the device's limits."},
};

enum sarif_rule sarif_rule_named(const char *name)
{
    enum sarif_rule rule = 0;
    while (rule < RULE_COUNT && !equal(name, rules[rule].key))
        rule++;
    return rule;
}

static js *id_of_rule(enum sarif_rule rule)
{
    return js_format("opencl-%s", rules[rule].key);
}

js *sarif_result_of(enum sarif_rule rule)
{
    js *result = js_object();
    js_set(result, "ruleId", id_of_rule(rule));
    js_set_uint(result, "ruleIndex", rule);
    js_set_text(result, "level", rules[rule].level);
    return result;
}

js *sarif_rules(void)
{
    js *entries = js_array();
    for (enum sarif_rule rule = 0; rule < RULE_COUNT; rule++) {
        js *entry = js_push(entries, js_object());
        js_set(entry, "id", id_of_rule(rule));
        js_set_text(entry, "name", rules[rule].name);
        js_set_text(js_set(entry, "shortDescription", js_object()), "text", rules[rule].summary);
        js_set_text(js_set(entry, "fullDescription", js_object()), "text", rules[rule].description);
        js_set_text(js_set(entry, "help", js_object()), "text", rules[rule].help);
        js_set_text(js_set(entry, "defaultConfiguration", js_object()), "level", rules[rule].level);
    }
    return entries;
}
