/* What is wrong with the machine or the input. */
#ifndef CLPROBE_MODEL_FINDING_H
#define CLPROBE_MODEL_FINDING_H

#include "model/codes.h"
#include "model/diagnostic.h"
#include "model/report.h"

/* One problem, with its evidence and its remedy. */
struct finding {
    enum problem_code code;
    enum severity severity;
    /* These two are NULL only in a damaged report. */
    char *subject;
    char *message;
    /* These three may be NULL. The fix is a shell command, and the advice is words. */
    char *evidence;
    char *fix;
    char *advice;
    /* The index of the report's driver that the finding is about. */
    struct known_number driver;
    /* The code of the finding that is this one's cause. */
    enum problem_code explained_by;
};

struct findings {
    struct finding *items;
    size_t count;
};

/* Its keys stand at the top of the report. */
extern const struct codec findings_codec;

/* A pointer to a finding lasts until the next finding is added. */
struct finding *finding_add(struct report *report, enum problem_code code, enum severity severity,
                            const char *subject, const char *format, ...) PRINTF_LIKE(5, 6)
    NEVER_NULL;
void findings_truncate(struct findings *findings, size_t count);
size_t count_findings(const struct report *report, enum severity severity);
/* The first finding with the code, or NULL. */
const struct finding *finding_with_code(const struct report *report, enum problem_code code);

#endif
