/* The rules behind hints.h, by subject. doc/hints.md lists their codes. */
#ifndef CLPROBE_COMPILE_HINTS_RULES_H
#define CLPROBE_COMPILE_HINTS_RULES_H

#include "compile/hints/builtins.h"
#include "compile/hints/hints.h"
#include "compile/log/log.h"

/* The version that -cl-std asks for, or else the driver's own if that is known; else 0. */
unsigned standard_in_use(const struct evidence *evidence);
/* What follows the name at the error's place; NULL if it is not there to see, as in a macro. */
const char *text_after(const struct place *place, const char *name);
/* The name of the parameter that the error's argument goes to, if that is written as an array. */
char *array_parameter_of(const struct diagnostic *error, const struct program *program);

/* For any build. */
void hint_kernels(const struct evidence *evidence);
/* For one that failed. */
void hint_names(const struct evidence *evidence);
void hint_conditions(const struct evidence *evidence);
void hint_resources(const struct evidence *evidence);
/* This rule comes last, since any other hint explains more. */
void hint_standard(const struct evidence *evidence);
/* Some compilers find the host's C library, and fail only inside it. True if this one did. */
bool hint_host_library(const struct evidence *evidence);
bool is_host_header(const char *file);

/* For one error of the compiler's. */
void hint_precision(const struct evidence *evidence, const struct diagnostic *error);
/* True if the rule had to read the whole program. */
bool hint_address_space(const struct evidence *evidence, const struct diagnostic *error);
void hint_header(const struct evidence *evidence, const struct diagnostic *error);
void hint_compilers_header(const struct evidence *evidence, const struct diagnostic *error);
void hint_shared_data(const struct evidence *evidence, const struct diagnostic *error);

/* Says so if the device lacks the extension. False if it is not that of double or half. */
bool hint_missing_precision(const struct evidence *evidence, const char *extension);

#endif
