/* Where one driver needs other treatment than the rest. Nothing else tells drivers apart. */
#ifndef CLPROBE_DEVICE_QUIRKS_H
#define CLPROBE_DEVICE_QUIRKS_H

#include "model/report.h"

enum quirk {
    QUIRK_IGNORES_WERROR,
    QUIRK_HIDES_WARNINGS,
    QUIRK_FP64_IS_OPT_IN,
    QUIRK_FP16_IS_OPT_IN,
    QUIRK_UNDERSTATES_KERNEL_GROUP,
    QUIRK_HIDES_LOCAL_MEMORY,
    QUIRK_MAY_DOUBLE_LOCAL_MEMORY,
    QUIRK_HIDES_PRIVATE_MEMORY,
    QUIRK_HIDES_WHAT_RAN_OUT,
    QUIRK_CALLS_SPIRV_SIGNED,
    QUIRK_REJECTS_NO_KERNELS,
    QUIRK_UNSAFE_ATTRIBUTES,
    QUIRK_PREFIXES_BUILT_INS,
    QUIRK_CACHE_MISSES_HEADERS,
    QUIRK_CACHE_LOSES_LOG,
    QUIRK_CACHE_HAS_SWITCH,
    QUIRK_FASTER_UNOPTIMISED,
    QUIRK_WARNS_OF_SEARCH_OPTION,
    QUIRK_IGNORES_WORKING_DIRECTORY,
    QUIRK_KEEPS_WARNING_OPTIONS,
    QUIRK_HIDES_OPENS,
    QUIRK_SAVES_TEXT_IN_FILE,
    QUIRK_DESCRIBES_ARGUMENTS_EARLY,
    /* A trace must create no kernel that the application does not. */
    QUIRK_UNSAFE_KERNELS,
    QUIRK_DIRTY_PADDING,
    QUIRK_MISLAYS_CONSTANTS,
    QUIRK_BINARY_IS_ASSEMBLY,
    QUIRK_REPORTS_ERRORS,
    /* These tell clang how to stand in for the driver. */
    QUIRK_TAKES_ANY_LANGUAGE,
    QUIRK_DEFAULTS_TO_NEWEST_LANGUAGE,
};

struct quirk_row {
    enum quirk quirk;
    /* A pattern for the platform's name, and the type of device if only one has the quirk. */
    const char *platform;
    const char *device_type;
    const char *reason;
    /* For QUIRK_CACHE_HAS_SWITCH: the variable and the value that turn the cache off. */
    const char *variable;
    const char *value;
    /* The driver's versions that have it, as major * 100 + minor; 0 sets no bound. */
    unsigned since;
    unsigned before;
};

extern const struct quirk_row quirk_rows[];
extern const size_t quirk_row_count;

/* The options of QUIRK_KEEPS_WARNING_OPTIONS. */
#define LASTING_OPTIONS \
    {                   \
        "-w", "-Werror" \
    }

/* The row that gives the device this quirk, or NULL. */
const struct quirk_row *quirk_of(const struct device *device, enum quirk quirk);

#endif
