#include "render/formats/sarif_parts.h"

static const struct sarif_rule severity_rules[SEVERITY_COUNT] = {
    [SEVERITY_ERROR] =
        {"BuildError", "An OpenCL program does not build.",
         "A device's compiler rejected the program, its driver failed, or an input "
         "was refused.",
         "Run clprobe build on the file for the source line and any hints. --raw-log "
         "adds the driver's whole log."},
    [SEVERITY_WARNING] = {"BuildWarning", "An OpenCL compiler gave a warning.",
                          "A device's compiler found code that is allowed but may be a mistake.",
                          "Run clprobe build on the file for the source line. -Werror makes "
                          "warnings fail the build."},
    [SEVERITY_NOTE] = {"BuildNote", "A remark about an OpenCL build.",
                       "A device's compiler made a remark, or gave more diagnostics than are kept.",
                       "Run clprobe build --raw-log on the file for the driver's log."},
};

static js *rule_id(enum severity severity, enum problem_code code)
{
    return js_format("opencl-%s", code_rule(code) ? code_name(code) : severity_name(severity));
}

js *sarif_result_of(enum severity severity, enum problem_code code)
{
    size_t index = code_rule(code) ? SEVERITY_COUNT : severity;
    for (enum problem_code earlier = 0; code_rule(code) && earlier < code; earlier++)
        index += code_rule(earlier) != NULL;
    js *result = js_object();
    js_set(result, "ruleId", rule_id(severity, code));
    js_set_uint(result, "ruleIndex", index);
    js_set_text(result, "level", severity_name(severity));
    return result;
}

static js *rule_entry(enum severity severity, enum problem_code code)
{
    const struct sarif_rule *rule = code_rule(code) ? code_rule(code) : &severity_rules[severity];
    js *entry = js_object();
    js_set(entry, "id", rule_id(severity, code));
    js_set_text(entry, "name", rule->name);
    js_set_text(js_set(entry, "shortDescription", js_object()), "text", rule->summary);
    js_set_text(js_set(entry, "fullDescription", js_object()), "text", rule->description);
    js_set_text(js_set(entry, "help", js_object()), "text", rule->help);
    js_set_text(js_set(entry, "defaultConfiguration", js_object()), "level",
                severity_name(severity));
    return entry;
}

js *sarif_rules(void)
{
    js *entries = js_array();
    for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
        js_push(entries, rule_entry(severity, CODE_NONE));
    for (enum problem_code code = 0; code < CODE_COUNT; code++)
        if (code_rule(code))
            js_push(entries, rule_entry(SEVERITY_WARNING, code));
    return entries;
}
