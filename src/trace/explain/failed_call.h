/* What the rules that explain a failed call share. An error code says nothing of the arguments that
 * the driver had yet to check, so a rule asks only about objects that the application holds. */
#ifndef CLPROBE_TRACE_EXPLAIN_FAILED_CALL_H
#define CLPROBE_TRACE_EXPLAIN_FAILED_CALL_H

#include "model/kernel.h"
#include "trace/devices.h"

#include <inttypes.h>

/* A call that has failed and still waits, with the hint that a rule is writing for it. */
struct failed_call {
    struct traced_devices *devices;
    struct traced_call *call;
    const uint64_t *arguments;
    int status;
    struct text *hint;
};

#define LAUNCHES "clEnqueueNDRangeKernel clEnqueueTask"

enum { MOST_RULE_ERRORS = 5 };

/* One possible cause. A table ends with zeros, and its first rule that explains counts. */
struct call_rule {
    /* Patterns of function names, separated by blanks. */
    const char *calls;
    int errors[MOST_RULE_ERRORS];
    bool (*explains)(const struct failed_call *failed);
};

extern const struct call_rule handle_rules[];
extern const struct call_rule kernel_rules[];
extern const struct call_rule launch_rules[];
extern const struct call_rule buffer_rules[];
extern const struct call_rule image_rules[];
extern const struct call_rule transfer_rules[];
extern const struct call_rule queue_rules[];

/* Adds to the hint, and is true. */
#define SAY(failed, ...) (text_format((failed)->hint, __VA_ARGS__), true)
/* Adds "1073741824 bytes (1 GiB)". */
void say_bytes(const struct failed_call *failed, uint64_t bytes);
/* Adds "16x16". */
void say_sizes(const struct failed_call *failed, const uint64_t *sizes, size_t count);

/* Whether the call's function fits one of the patterns. */
bool concerns(const struct failed_call *failed, const char *patterns);
bool is_held(const struct failed_call *failed, enum handle_kind kind, uint64_t handle);
/* A number about a queue, a memory object or a kernel. The fallback if that is not held. */
uint64_t held_number(const struct failed_call *failed, enum handle_kind kind, uint64_t handle,
                     uint32_t code, uint64_t fallback);
/* Reads an array of up to three size_t. False for a null pointer. */
bool read_sizes(const struct failed_call *failed, uint64_t address, uint64_t *sizes, size_t count);

/* The arguments of a call that creates a memory object, from its flags on. */
const uint64_t *from_flags(const struct failed_call *failed);
/* Whether the bytes reach beyond the end of a held buffer. The hint calls it by the noun. */
bool passes_end(const struct failed_call *failed, const char *noun, uint64_t buffer,
                uint64_t offset, uint64_t size);

/* For a call on a queue: its device, or 0. */
uint64_t queue_device(const struct failed_call *failed);
/* The name of the last kernel that may be unfinished on the queue, or NULL. The caller frees it. */
char *last_launch(const struct failed_call *failed, uint64_t queue);
/* The report's entry with the device's properties; NULL for 0. */
const js *device_entry(const struct failed_call *failed, uint64_t device);
/* For a call on a context: whether the context may be asked, and if so its devices. */
bool context_is_valid(const struct failed_call *failed);
struct numbers context_devices(const struct failed_call *failed);
/* The largest value that any of those devices has. UINT64_MAX if it is unknown. */
uint64_t context_limit(const struct failed_call *failed, const char *name);

/* Adds "argument 1", and " (float* b)" where the driver tells. The kernel must be held. */
void say_argument(const struct failed_call *failed, uint64_t kernel, uint64_t index);
/* NULL where the driver does not tell. The caller frees it. */
char *argument_type(const struct failed_call *failed, uint64_t kernel, uint64_t index);
enum address_space argument_space(const struct failed_call *failed, uint64_t kernel,
                                  uint64_t index);

#endif
