/* A registered driver, and what has become of loading it. */
#ifndef CLPROBE_MODEL_DRIVER_H
#define CLPROBE_MODEL_DRIVER_H

#include "model/codes.h"
#include "model/verdict.h"

/* What names the driver's library. The first is an .icd file, and the next two are variables. */
enum driver_source {
    DRIVER_FROM_FILE,
    DRIVER_FROM_VENDORS,
    DRIVER_FROM_FILENAMES,
    DRIVER_FROM_LOADER,
    DRIVER_FROM_SEARCH,
    /* On Windows: the Vendors key, a display adapter, and Microsoft's compatibility pack. */
    DRIVER_FROM_REGISTRY,
    DRIVER_FROM_ADAPTER,
    DRIVER_FROM_PACKAGE,
    /* Apple's, beside a loader's drivers. */
    DRIVER_FROM_FRAMEWORK,
};

enum cache_problem { CACHE_IS_SOUND, CACHE_IS_FULL, CACHE_IS_UNWRITABLE, CACHE_IS_NOEXEC };

/* The directory in which a driver keeps compiled kernels for the user's programs. */
struct driver_cache {
    char *path;
    /* The variable that decides the path, or NULL. */
    char *variable;
    bool writable;
    enum cache_problem problem;
    /* Known only with a problem: whether the temporary directory is free of all three. */
    enum answer tmpdir_would_do;
};

/* How a driver fails in a program that has loaded the system's libstdc++. */
struct cxx_failure {
    char *symptom;
    enum problem_code cause;
    char *output;
};

/* One registration of a driver. It owns its strings, and any of them may be NULL. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its members go by subject */
struct driver {
    /* The position among the report's drivers. */
    size_t index;
    char *icd;
    /* The name that is registered, and the file that was loaded for it. */
    char *library;
    char *path;
    enum driver_source source;
    /* Whether the loader in use loads the driver, and whether -d asks for it. */
    enum answer visible;
    enum answer selected;
    struct verdict verdict;
    /* For OUTCOME_LOAD_FAILED: the code of the finding that explains it. */
    enum problem_code cause;
    /* What the driver has printed. */
    struct text output;
    /* For an .icd file: whether a loader waits for ever on it, and why other loaders reject it. */
    bool hangs_loader;
    char *flaw;
    /* The index of an earlier driver with the same library. */
    struct known_number same_as;
    /* How the driver has failed with layers, if it works without them. */
    char *with_layers;
    bool fails_without_layers;
    /* NULL unless the cache explains a failure. */
    struct driver_cache *cache;
    /* The libstdc++ that the driver loads by itself. */
    bool cxx_runtime_is_known;
    char *cxx_runtime;
    struct cxx_failure *in_cxx;
    /* These two are not in the report. The second is for report_rewind. */
    bool is_stand_in;
    struct verdict checkpoint;
};

/* Drivers that stay in place as more are added. The list owns them. */
struct drivers {
    struct driver **items;
    size_t count;
};

extern const struct codec driver_cache_codec, cxx_failure_codec;
/* Its key stands at the top of the report. */
extern const struct codec drivers_codec;

/* A visible driver that has not been tried yet. Both strings may be NULL. */
struct driver *driver_new(const char *icd, const char *library, enum driver_source source)
    NEVER_NULL;
/* A driver for a device that is not here. */
struct driver *driver_stand_in(const char *icd) NEVER_NULL;
void driver_free(struct driver *driver);
/* Takes over the driver, sets its index, and returns it. */
struct driver *drivers_add(struct drivers *drivers, struct driver *driver);
void drivers_free(struct drivers *drivers);
/* If the verdict is a fault, marks the driver with it, unless the driver has faulted before. */
void driver_record_fault(struct driver *driver, const struct verdict *verdict);

/* The rest take NULL, which is the driver of a device that the report lacks. */

/* The file or variable entry that registers a driver, as short as identifies it. */
const char *driver_label(const struct driver *driver) NEVER_NULL;
/* What a message says has named the library: an .icd file, a variable or a place on Windows. */
const char *driver_registrar(const struct driver *driver) NEVER_NULL;
/* Whether it has a library that a loader can load. */
bool driver_is_icd(const struct driver *driver);
const char *driver_icd(const struct driver *driver);
bool driver_is_stand_in(const struct driver *driver);
enum outcome driver_outcome(const struct driver *driver);
bool driver_is_visible(const struct driver *driver);
bool driver_is_selected(const struct driver *driver);
bool driver_has_faulted(const struct driver *driver);
/* Whether the driver has neither faulted nor failed to load. It may still offer nothing. */
bool driver_is_sound(const struct driver *driver);
bool driver_is_layers_victim(const struct driver *driver);
/* Such as "pocl.icd (libpocl.so) crashed in clFinish: SIGSEGV". NULL stands for its own fault. */
void driver_describe_fault(struct text *text, const struct driver *driver,
                           const struct verdict *fault);

#endif
