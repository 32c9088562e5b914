/* Finds out what a launch is given: its values, its samplers, and the memory behind the rest. */
#ifndef CLPROBE_TRACE_TRACER_LAUNCH_SURVEY_H
#define CLPROBE_TRACE_TRACER_LAUNCH_SURVEY_H

#include "trace/tracer/dispatch.h"
#include "trace/tracer/launch_layout.h"

/* Where the bytes of a captured_memory can be read. */
struct memory_source {
    cl_mem object;
    size_t offset;
    /* Its flags keep the host from reading it. */
    bool is_closed;
};

/* The arguments of one launch. The memories and their sources run in parallel. */
struct launch_survey {
    struct captured_argument *arguments;
    size_t argument_count;
    struct captured_memory *memories;
    struct memory_source *sources;
    size_t memory_count;
    char *values;
    size_t value_bytes;
};

/* The survey starts as zeros. Free it also after an obstacle. */
enum obstacle survey_launch(struct launch_survey *survey, cl_kernel kernel);
void survey_free(struct launch_survey *survey);

#endif
