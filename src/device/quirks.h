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
    /* These two name a variable that decides which devices the platform offers. */
    QUIRK_DEVICES_ARE_OPT_IN,
    QUIRK_VARIABLE_LIMITS_DEVICES,
    /* These tell clang how to stand in for the driver. */
    QUIRK_TAKES_ANY_LANGUAGE,
    QUIRK_DEFAULTS_TO_NEWEST_LANGUAGE,
};

/* One quirk of the drivers that a platform's name and a version single out. */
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
const struct quirk_row *platform_quirk(js *platform, enum quirk quirk);

/* What to install, whatever a distribution calls it. */
enum package {
    PACKAGE_NONE,
    PACKAGE_LOADER,
    PACKAGE_POCL,
    PACKAGE_MESA,
    PACKAGE_INTEL,
    PACKAGE_AMD,
    PACKAGE_NVIDIA,
    PACKAGE_LINKER,
    PACKAGE_COUNT
};

/* The quirks that matter for a driver that may offer no platform. Each is a bit. */
enum library_trait {
    TRAIT_RUNS_CODE_FROM_CACHE = 1,
    /* It does without a cache, but dies of SIGBUS if the disk has no room for the index. */
    TRAIT_MAPS_CACHE_INDEX = 2,
    /* It serves the older GPUs of Intel, in place of PACKAGE_INTEL. */
    TRAIT_SERVES_OLD_INTEL = 4,
    /* It is meant to be started by a command of its own, and not to be registered. */
    TRAIT_HAS_LAUNCHER = 8,
};

/* A driver that is known by the name of its library. */
struct known_driver {
    /* The library's name up to ".so" or ".dll", or up to the version and ".dylib". */
    const char *stem;
    /* The usual name of its .icd file, without the ending. */
    const char *icd;
    enum package package;
    unsigned traits;
};

/* These take a library's name or path, which may be NULL. */
const struct known_driver *known_driver_of(const char *library);
enum package library_package(const char *library);
bool library_has(const char *library, enum library_trait trait);
/* Whether two libraries have the same file name, or are one known driver. */
bool libraries_are_alike(const char *a, const char *b);
/* The same, or they are one driver's builds for different word sizes. */
bool libraries_are_twins(const char *a, const char *b);

/* Where an application's PoCL has its cache. */
struct driver_cache locate_pocl_cache(void);
/* Gives a driver its `cache` if that explains a failure with this detail, which may be NULL. */
bool examine_cache(struct driver *driver, const char *detail);

#endif
