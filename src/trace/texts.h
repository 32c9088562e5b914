/* The sources, SPIR-V modules and binaries that the application's programs were made from. */
#ifndef CLPROBE_TRACE_TEXTS_H
#define CLPROBE_TRACE_TEXTS_H

#include "source/files/content.h"
#include "trace/archive.h"
#include "trace/call.h"

/* The item of `all` whose position an index has under the key, or NULL. */
#define LOOK_UP(all, index, key) \
    (js_get(index, key) ? (all)->items[js_uint_or(index, key, 0)] : NULL)

struct traced_text {
    enum form form;
    struct text bytes;
    uint64_t hash;
    /* Its name in the archive, once it is there; or NULL. */
    char *file;
};

struct traced_texts {
    struct traced_text **items;
    size_t count;
    size_t saved_count;
    /* To an index in `items`: from a hash, and from a program's handle_key. */
    js *by_hash;
    js *by_handle;
};

/* For a clCreateProgramWith... that is about to happen. NULL if it has no text. */
struct traced_text *texts_capture(struct traced_texts *texts, struct traced_call *call);
/* The text may be NULL. */
void texts_bind(struct traced_texts *texts, const struct traced_call *call, uint64_t program,
                const struct traced_text *text);
/* NULL if neither the trace nor the driver knows it. */
struct traced_text *texts_of_program(struct traced_texts *texts, struct traced_call *call,
                                     uint64_t program);
/* Gives the text a file, unless it has one. */
void texts_save(struct traced_texts *texts, struct traced_text *text, struct archive *archive);
void texts_free(struct traced_texts *texts);

#endif
