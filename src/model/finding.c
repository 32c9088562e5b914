#include "model/finding.h"

static const char *const severity_names[] = {
    [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
static const struct codec finding_severity_codec = ENUM_CODEC(severity_names, SEVERITY_NOTE);

static const struct field finding_fields[] = {
    FIELD_AS(struct finding, code, "code", &code_codec, ALWAYS),
    FIELD_AS(struct finding, severity, "severity", &finding_severity_codec, ALWAYS),
    FIELD(struct finding, subject, "subject", ALWAYS),
    FIELD(struct finding, message, "message", ALWAYS),
    FIELD(struct finding, evidence, "evidence", ALWAYS),
    FIELD(struct finding, fix, "fix", ALWAYS),
    FIELD(struct finding, advice, "advice", ALWAYS),
    FIELD(struct finding, driver, "driver", OMIT_IF_EMPTY),
    FIELD_AS(struct finding, explained_by, "explained_by", &code_codec, OMIT_IF_EMPTY),
    {0},
};
static const struct codec finding_codec = STRUCT_CODEC(struct finding, finding_fields);

static const struct field findings_fields[] = {
    FIELD_ARRAY(struct findings, items, count, "findings", &finding_codec, ALWAYS),
    {0},
};
const struct codec findings_codec = STRUCT_CODEC(struct findings, findings_fields);

struct finding *finding_add(struct report *report, enum problem_code code, enum severity severity,
                            const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvformat(format, arguments);
    va_end(arguments);
    /* BRIDGE */
    report_add_finding(report, code_name(code), severity_names[severity], subject, message);
    return &report->findings->items[report->findings->count - 1];
}

const struct finding *finding_with_code(const struct report *report, enum problem_code code)
{
    EACH (finding, report->findings->items, report->findings->count)
        if (finding->code == code)
            return finding;
    return NULL;
}

js *report_add_finding(struct report *report, const char *code, const char *severity,
                       const char *subject, const char *message)
{
    js *finding = report_add(report->json, "findings", js_object());
    js_set_text(finding, "code", code);
    js_set_text(finding, "severity", severity);
    js_set_text(finding, "subject", subject);
    js_set_text(finding, "message", message);
    js_set(finding, "evidence", NULL);
    js_set(finding, "fix", NULL);
    js_set(finding, "advice", NULL);
    codec_decode(&finding_codec, APPEND(report->findings->items, report->findings->count), finding);
    return finding;
}
