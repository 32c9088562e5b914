/* Knows a binary again that the application has fetched from one of its programs. */
#ifndef CLPROBE_TRACE_BINARIES_H
#define CLPROBE_TRACE_BINARIES_H

#include "trace/programs.h"

/* For an EVENT_BINARIES. */
void binaries_note(struct traced_programs *programs, struct traced_call *call);
/* The program that the text was fetched from, or NULL. The text may be NULL. */
struct traced_program *binary_origin(const struct traced_programs *programs,
                                     const struct traced_text *text);

#endif
