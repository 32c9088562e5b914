#include "model/finding.h"

static const struct field finding_fields[] = {
    FIELD_AS(struct finding, code, "code", &code_codec, ALWAYS),
    FIELD_AS(struct finding, severity, "severity", &severity_codec, ALWAYS),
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
    struct finding *added = APPEND(report->findings->items, report->findings->count);
    va_list arguments;
    va_start(arguments, format);
    *added = (struct finding){code, severity, copy_string(subject), xvformat(format, arguments)};
    va_end(arguments);
    return added;
}

void findings_truncate(struct findings *findings, size_t count)
{
    while (findings->count > count)
        codec_release(&finding_codec, &findings->items[--findings->count]);
}

size_t count_findings(const struct report *report, enum severity severity)
{
    size_t count = 0;
    EACH (finding, report->findings->items, report->findings->count)
        count += finding->severity == severity;
    return count;
}

const struct finding *finding_with_code(const struct report *report, enum problem_code code)
{
    EACH (finding, report->findings->items, report->findings->count)
        if (finding->code == code)
            return finding;
    return NULL;
}
