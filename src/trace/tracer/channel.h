/* The way to clprobe. If that fails, the application goes on, with its errno and signals intact. */
#ifndef CLPROBE_TRACE_TRACER_CHANNEL_H
#define CLPROBE_TRACE_TRACER_CHANNEL_H

#include "trace/tracer/activity_layout.h"
#include "trace/tracer/dispatch.h"

/* Fills in the event's magic and process, sends it, and answers questions until it is let go. */
bool channel_tell(struct trace_event *event, enum instruction *instruction);

/* What the answers to one event's questions hold on to. It starts as zeros. */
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
