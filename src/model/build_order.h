/* The order by which a worker builds a program, and the records that it sends back. */
#ifndef CLPROBE_MODEL_BUILD_ORDER_H
#define CLPROBE_MODEL_BUILD_ORDER_H

#include "base/map.h"
#include "model/kernel.h"

/* The call that creates a program. Before OpenCL 2.1, SPIR-V needs that of an extension. */
enum program_form { PROGRAM_SOURCE, PROGRAM_IL, PROGRAM_IL_KHR, PROGRAM_BINARY };

/* A stretch of the bytes that go with an order. */
struct slice {
    size_t offset;
    size_t length;
};

/* A call of clLinkProgram that makes one library of the last so many objects and libraries. */
struct library_step {
    size_t inputs;
    char *options;
};

/* What one part of a linked program has of its own. Any string may be NULL. */
struct compilation {
    enum program_form form;
    /* They go before the options of the program. */
    char *options;
    /* It takes the place of the program's directory. */
    char *directory;
    /* From the name of each embedded header to its path, as `text`, and the directory of all. */
    struct map headers;
    char *header_directory;
    /* The libraries that are made after this part. */
    struct library_step *libraries;
    size_t library_count;
};

/* How a worker makes a program of its order's bytes. Any string may be NULL. */
struct program_spec {
    enum program_form form;
    char *options;
    char *link_options;
    /* Each part is compiled alone. Without `compile_only`, the parts are then linked. */
    bool link;
    bool compile_only;
    /* Where the compiler runs, and further directories for it to search, in the form of CPATH. */
    char *directory;
    char *search;
    struct slice *parts;
    size_t part_count;
    /* One for each part, or none. */
    struct compilation *compilations;
    size_t compilation_count;
    /* A worker keeps its latest program that has a key, and reuses it for the same key. */
    char *key;
    /* It keeps this one beside all that come later. */
    bool is_lasting;
};

/* A program, and what to say of it. Its keys join those that name the device or the target. */
struct build_order {
    struct program_spec program;
    bool signatures;
    bool resources;
    bool binary;
    bool assembly;
    /* These three are false for a driver that must not be asked, or whose answer is false. */
    bool attributes;
    bool local_memory;
    bool private_memory;
    /* Creates each kernel by name first, so that a fault names the kernel. */
    bool each_kernel;
    /* Whether the text has "overloadable" and "...", each of which costs clang a further run. */
    bool overloads;
    bool ellipsis;
};

/* Why an order of any kind has failed. Both strings are NULL if it has not. */
struct order_failure {
    /* OpenCL's name for the error, or words. */
    char *error;
    char *call;
};

/* What the records of a build add up to, apart from those of struct build_record. */
struct build_answer {
    struct order_failure failure;
    /* Why a target cannot judge the program, or NULL. */
    char *skipped;
    /* Advice on a fault in the compiler's own header, or NULL. */
    char *header_hint;
    /* It is decoded as -1 if the compiler never finished. */
    double seconds;
    /* For a link: the part that failed, or else 0, and the options of a library that failed. */
    struct known_number failed_part;
    char *failed_library;
    /* From each path that the compiler tried to its stamp at that time, as `number`. */
    struct map opened;
    enum answer opens_complete;
};

enum build_record_kind { RECORD_OTHER, RECORD_KERNEL, RECORD_LOG, RECORD_BINARY, RECORD_ASSEMBLY };

/* A record that may come many times, or that has bytes: the log, the binary or the assembly. */
struct build_record {
    enum build_record_kind kind;
    /* For a log: the compilation that it belongs to. */
    size_t compilation;
    /* For a kernel. Whoever decodes the record owns it. */
    struct kernel kernel;
};

extern const struct codec compilation_codec, program_spec_codec, build_order_codec,
    order_failure_codec, build_answer_codec, build_record_codec;

/* Appends the bytes to an order's data, as one more part of the program. */
void program_spec_add_part(struct program_spec *spec, struct text *data, const void *bytes,
                           size_t length);
/* The part's compilation, or an empty one if the program lists none. */
const struct compilation *program_spec_compilation(const struct program_spec *spec, size_t part)
    NEVER_NULL;
void program_spec_free(struct program_spec *spec);
void order_failure_free(struct order_failure *failure);
void build_answer_free(struct build_answer *answer);

#endif
