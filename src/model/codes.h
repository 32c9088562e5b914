/* The codes of findings and hints. Scripts depend on their names. */
#ifndef CLPROBE_MODEL_CODES_H
#define CLPROBE_MODEL_CODES_H

#include "base/codec.h"
#include "base/glossary.h"

enum problem_code {
    /* Also for a name that a later release has saved. */
    CODE_NONE,
    /* Those of findings, which doc/doctor.md lists. */
    CODE_NO_LOADER,
    CODE_LOADER_BROKEN,
    CODE_WORKER_FAILED,
    CODE_TMPDIR_FULL,
    CODE_NO_DRIVERS,
    CODE_ICD_MALFORMED,
    CODE_ICD_IGNORED,
    CODE_LIBRARY_MISSING,
    CODE_DEPENDENCY_MISSING,
    CODE_WRONG_ARCHITECTURE,
    CODE_NOT_A_DRIVER,
    CODE_DRIVER_CRASHED,
    CODE_DRIVER_HUNG,
    CODE_NO_PLATFORMS,
    CODE_NO_DEVICES,
    CODE_RUSTICL_DISABLED,
    CODE_DUPLICATE_DRIVER,
    CODE_DRIVER_CONFLICT,
    CODE_RUNTIME_CONFLICT,
    CODE_DRIVER_UNREGISTERED,
    CODE_VARIABLE_IGNORED,
    CODE_LOADERS_DISAGREE,
    CODE_LAYER_BROKEN,
    CODE_DEVICE_PERMISSION,
    CODE_GPU_WITHOUT_DRIVER,
    CODE_ADAPTER_DISABLED,
    CODE_MODULE_MISSING,
    CODE_SANDBOXED,
    CODE_VENDOR_LIBRARY_UNUSED,
    CODE_SMOKE_FAILED,
    CODE_CACHE_FULL,
    CODE_CACHE_UNWRITABLE,
    CODE_SYSFS_MISSING,
    CODE_INPUT_REFUSED,
    CODE_NOTHING_BUILT,
    /* Those of hints, which doc/hints.md lists. */
    CODE_CL_STD_UNSUPPORTED,
    CODE_NEWER_BUILTIN,
    CODE_MISSING_EXTENSION,
    CODE_GENERIC_ADDRESS_SPACE,
    CODE_ARRAY_PARAMETER,
    CODE_AMBIGUOUS_CALL,
    CODE_CONDITIONAL_DEFINITION,
    CODE_FP64,
    CODE_FP16,
    CODE_UNDEFINED_FUNCTION,
    CODE_UNDEFINED_VARIABLE,
    CODE_HEADER_NOT_FOUND,
    CODE_COMPILER_HEADER,
    CODE_LOCAL_MEMORY,
    CODE_WORK_GROUP_SIZE,
    CODE_NO_IMAGES,
    CODE_RENAMED_KERNEL,
    CODE_OUT_OF_RESOURCES,
    CODE_SIGNS_UNKNOWN,
    CODE_REFUSED_OPTION,
    CODE_FRAGILE_OPTIONS,
    CODE_MANIFEST_OPTIONS,
    CODE_NO_LINK_LOG,
    CODE_FOREIGN_BINARY,
    CODE_KERNELS_HIDDEN,
    CODE_HEADER_SHADOWED,
    CODE_HEADERS_UNSEEN,
    CODE_UNSAVED_IGNORED,
    CODE_WARNINGS_HIDDEN,
    CODE_COUNT
};

/* How a SARIF document describes a kind of result. */
struct sarif_rule {
    const char *name;
    const char *summary;
    const char *description;
    const char *help;
};

extern const struct codec code_codec;

/* NULL for CODE_NONE. */
const char *code_name(enum problem_code code);
const struct glossary_entry *code_entry(enum problem_code code) NEVER_NULL;
/* NULL unless a hint with this code is a result in SARIF. */
const struct sarif_rule *code_rule(enum problem_code code);
bool is_hint_code(enum problem_code code);

#endif
