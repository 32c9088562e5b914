/* A driver for the faults and the hardware that real ones do not offer. See tests/README.md. */
#ifndef CLPROBE_TESTS_FAKE_FAKE_H
#define CLPROBE_TESTS_FAKE_FAKE_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif
#define ICD2_TAG ((uintptr_t)(sizeof(void *) == 8 ? 0x4F50454E434C3331 : 0x434C3331))

/* Every handle starts with the table, as loaders require. */
struct object {
    const cl_icd_dispatch *dispatch;
    void *dispatch_data;
    char *bytes;
    size_t size;
    struct object *arguments[4];
};

extern cl_icd_dispatch table;

/* What follows the key if it is the line's first word, or NULL. */
const char *after(const char *line, const char *key);
/* Why a script may not have this line, or NULL. The harness asks too. */
EXPORT const char *fake_directive_error(const char *line);

/* What follows the key on a line of the script, or NULL. */
const char *setting(const char *key);
/* The same for a key with a query's code, as in "value 0x1002". */
const char *setting_for(const char *key, cl_uint code);
const char *setting_or(const char *key, const char *fallback);
long number_setting(const char *key, long fallback);
/* Whether the copy that this one fears has marked the process. */
bool is_afraid(void);
/* Acts out the script's fault for a call whose subject has the fault's text. Returns its error. */
cl_int enter(const char *call, const char *subject);

void *new_object(const char *bytes, size_t size);
cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out);
/* From the script's "bytes" line for the code. */
cl_int answer_bytes(cl_uint code, size_t room, void *out, size_t *size_out);
cl_int answer_text(const char *value, size_t room, void *out, size_t *size_out);
void add_program_functions(void);
void add_ability_functions(void);

#endif
