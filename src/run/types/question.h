/* Asks a device's compiler something, by a kernel of clprobe's after the user's program. */
#ifndef CLPROBE_RUN_TYPES_QUESTION_H
#define CLPROBE_RUN_TYPES_QUESTION_H

#include "run/types/types.h"

/* The text of that kernel, and what came back. The names in the text start with clprobe_. The
 * macros clprobe_dirty_padding and clprobe_mislays_constants are 1 on a device with that quirk. */
struct question {
    struct text declarations;
    /* Statements that fill `__global uchar *clprobe_answer`, which starts as zeros. */
    struct text statements;
    size_t answer_size;

    /* For REPLY_DIVIDED, two devices' answers. Otherwise the first is that of all. */
    struct text answers[2];
    const char *devices[2];
    /* For REPLY_MISSING: the compiler's message, or another reason. */
    struct text reason;
};

enum reply { REPLY_GIVEN, REPLY_MISSING, REPLY_DIVIDED };

/* Declares clprobe_typeN, with N the index, as the type that a driver has named. */
void question_name_type(struct question *question, const char *type, size_t index);
/* Asks each device that has built the plan's kernel. */
enum reply question_ask(const struct run_plan *plan, struct question *question);
void question_free(struct question *question);

/* The bytes of an answer that clprobe_count and clprobe_describe fill. */
enum { COUNT_BYTES = 4, DESCRIPTION_BYTES = 4 + COUNT_BYTES };

/* What a compiler says of a type. */
struct description {
    /* Unknown unless it is a scalar or a vector. */
    struct data_type type;
    size_t size;
    bool is_enum;
    bool is_sampler;
};

/* Defines the statements clprobe_describe(TYPE, BYTES) and clprobe_count(NUMBER, BYTES). */
void spell_describer(struct text *source);
struct description answered_description(const char *answer);
size_t answered_count(const char *answer);

/* Adds an element of the parameter's type for each of "{...},{...}". Its padding is zeros. */
bool initialisers_lay_out(const struct run_plan *plan, struct parameter *parameter,
                          const char *list, struct text *bytes, struct text *error);
/* The bytes are what the list compiles to. Where nothing can be told, it marks the parameter. */
bool check_member_fit(const struct run_plan *plan, struct parameter *parameter, const char *list,
                      const struct text *bytes, struct text *error);

#endif
