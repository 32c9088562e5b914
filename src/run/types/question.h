/* Asks a device's compiler something, by a kernel of clprobe's after the user's program. */
#ifndef CLPROBE_RUN_TYPES_QUESTION_H
#define CLPROBE_RUN_TYPES_QUESTION_H

#include "run/plan/plan_data.h"

/* Its names start with clprobe_. The macro clprobe_dirty_padding is 1 for a device with that quirk.
 */
struct question {
    const char *declarations;
    /* Statements that fill `__global uchar *clprobe_answer`, which starts as zeros. */
    const char *statements;
    size_t answer_size;
};

enum reply { REPLY_GIVEN, REPLY_MISSING, REPLY_DIVIDED };

/* Two devices' answers, for REPLY_DIVIDED; otherwise the first is that of all. */
struct answers {
    struct text bytes[2];
    const char *devices[2];
    /* For REPLY_MISSING: the compiler's message, or another reason. */
    struct text reason;
};

/* Adds declarations that make clprobe_typeN, with N the index, the type that a driver has named. */
void question_name_type(struct text *declarations, const char *type, size_t index);
/* Asks each device that built the plan's program. Free the answers whatever the reply is. */
enum reply question_ask(const struct run_plan *plan, const struct question *question,
                        struct answers *answers);
void answers_free(struct answers *answers);

#endif
