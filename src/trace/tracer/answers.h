/* Answers clprobe's questions from the application's memory and its driver. */
#ifndef CLPROBE_TRACE_TRACER_ANSWERS_H
#define CLPROBE_TRACE_TRACER_ANSWERS_H

#include "trace/tracer/activity_layout.h"
#include "trace/tracer/dispatch.h"

/* What answers have borrowed. It starts out as zeros. */
struct loans {
    void *buffer;
    cl_kernel *kernels;
    cl_uint kernel_count;
    union {
        uint64_t state;
        struct trace_holdings holdings;
        char kernel[KERNEL_NAME_ROOM];
    } fact;
};

/* `input` is what followed the question, or NULL. The bytes last until the next question. */
struct trace_answer answer_question(const struct trace_question *question, const char *input,
                                    struct loans *loans, const void **bytes);
void loans_return(struct loans *loans);

#endif
