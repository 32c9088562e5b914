/* The sources, SPIR-V modules and binaries that the application's programs were made from. */
#ifndef CLPROBE_TRACE_TEXTS_H
#define CLPROBE_TRACE_TEXTS_H

#include "source/files/content.h"
#include "trace/archive.h"
#include "trace/call.h"

/* The bytes that a driver got. Programs with the same bytes share them. */
struct traced_text {
    enum form form;
    struct text bytes;
    uint64_t hash;
    /* Its name in the archive, once it is there; or NULL. */
    char *file;
};

/* All texts of one trace. */
struct traced_texts {
    /* The first map owns them. The second leads to them from a program's HANDLE_KEY. */
    struct map by_hash;
    struct map by_handle;
    size_t saved_count;
};

/* For a clCreateProgramWith... that is about to happen. NULL if the call has no text. */
struct traced_text *texts_capture(struct traced_texts *texts, struct traced_call *call);
/* NULL if neither the trace nor the driver knows the program's text. */
struct traced_text *texts_of_program(struct traced_texts *texts, struct traced_call *call,
                                     uint64_t program);
/* Gives the text a file, unless it has one. */
void texts_save(struct traced_texts *texts, struct traced_text *text, struct archive *archive);
void texts_free(struct traced_texts *texts);

#endif
