/* The machine that a report is about: its loader, its layers, and what `doctor` finds besides. */
#ifndef CLPROBE_MODEL_HOST_H
#define CLPROBE_MODEL_HOST_H

#include "base/map.h"
#include "model/driver.h"

/* A vendor's library reads none of the variables that choose drivers. */
enum loader_family { LOADER_UNKNOWN, LOADER_OCL_ICD, LOADER_KHRONOS, LOADER_VENDOR };

/* An ICD loader. Any string may be NULL. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its members go by subject */
struct loader {
    /* False only in a report for which no loader was looked for. */
    bool was_tried;
    /* NULL if the loader does not open. If it faults as it opens, `requested` is its name. */
    char *path;
    char *requested;
    /* Why no worker could be started. */
    char *worker_error;

    /* What the loader says of itself, or why it does not open. */
    bool was_asked;
    char *name;
    char *version;
    char *vendor;
    char *opencl_version;
    char *error;

    /* What its file shows: the variables that it reads, and the directories compiled into it. */
    bool was_read;
    struct list variables;
    enum loader_family family;
    char *directory;
    char *layer_directory;
    /* On Windows: whether it finds the drivers that are registered with their adapters. */
    enum answer reads_adapters;

    /* A fault of its own, or else how a listing through it has ended. */
    bool has_verdict;
    struct verdict verdict;
    /* The names of the devices that programs get through it. */
    bool devices_are_known;
    struct list devices;
};

/* A library that the loader puts between a program and its drivers. */
struct layer {
    /* The .lay file, or NULL for a layer in OPENCL_LAYERS. Only a file may name no library. */
    char *file;
    char *library;
    enum answer broken;
};

/* What clprobe runs in. At most one of those up to HOST_DOCKER holds, and any of the rest. */
enum host_kind {
    HOST_FLATPAK,
    HOST_SNAP,
    HOST_APPTAINER,
    HOST_KUBERNETES,
    HOST_PODMAN,
    HOST_DOCKER,
    HOST_WSL,
    HOST_NIXOS,
    HOST_TERMUX,
    HOST_WINDOWS,
    HOST_OTHER,
};

/* How a GPU is known to be an OpenCL device. */
enum gpu_match { GPU_UNMATCHED, GPU_MATCHED_BY_ADDRESS, GPU_MATCHED_BY_COUNT };

/* A GPU that the kernel shows. Its strings may be NULL, but for the address. */
struct gpu {
    char *address;
    struct known_number vendor_id;
    struct known_number device_id;
    char *kernel_driver;
    char *render_node;
    enum gpu_match matched_by;
    /* The id of the OpenCL device, if it is matched by address. */
    char *device;
    /* The rest is Windows's. The instance is the id that PowerShell's commands take. */
    char *name;
    char *instance;
    /* The OpenCL driver that the adapter registers, and the one that lies among its files. */
    char *registered_library;
    char *installed_library;
    bool is_disabled;
    bool awaits_restart;
};

/* A file in /dev through which drivers reach a GPU. */
struct device_node {
    char *path;
    /* Four octal digits. */
    char *mode;
    /* NULL if the group has no name. */
    char *group;
    uint64_t group_id;
    bool accessible;
};

/* A driver's library that is installed, registered or not. On Windows, one in the Vendors key. */
struct found_library {
    char *path;
};

enum ignored_reason {
    IGNORED_FOR_NAME,
    IGNORED_FOR_DIRECTORY,
    IGNORED_AS_UNREADABLE,
    /* A value of the Vendors key that is not 0, or is no DWORD. */
    IGNORED_FOR_NUMBER,
    IGNORED_FOR_TYPE,
};

/* A registration that the loader does not read, or an unreadable directory without a library. */
struct ignored_icd {
    char *path;
    char *library;
    enum ignored_reason reason;
};

/* What drivers need from the system, besides the libraries that they link. */
struct driver_needs {
    struct driver_cache pocl_cache;
    /* Whether the ROCm that has loaded reads ROC_ENABLE_PRE_VEGA. */
    bool has_rocm;
    enum answer pre_vega_switch;
    /* The path of ld, or NULL. */
    char *linker;
    bool nvidia_compiler;
};

/* What came of loading several drivers in one process, as applications do. */
struct joint_trial {
    /* The indices of the report's drivers, in loading order. */
    size_t *drivers;
    size_t driver_count;
    struct verdict verdict;
    enum problem_code cause;
    /* Which keys the report has: a detail unless the trial is ok, a cause unless it has faulted. */
    bool has_detail;
    bool has_cause;
    /* The ids of the devices that are missing or fail, and how the smoke test fails, or NULL. */
    struct list lost;
    char *failure;
    char *output;
};

/* The machine. Each flag tells whether the members up to the next empty line are known. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): its members go by subject */
struct host {
    char *name;
    /* Such as "Debian GNU/Linux 12 (bookworm)" and "Linux 6.1.0 x86_64". Either may be NULL. */
    char *system;
    char *kernel;
    struct loader loader;

    bool has_environment;
    /* Those that steer loaders and drivers, with their values. */
    struct map variables;
    /* The directories that the loader reads in this environment, or NULL. */
    char *vendor_directory;
    char *layer_directory;
    /* The one nearest to the driver comes first. */
    struct layer *layers;
    size_t layer_count;
    /* Where workers load drivers directly, the layers are these instead, which only programs get.
     */
    struct list application_layers;
    /* There too: what goes wrong through the real loader, although no driver fails alone. */
    struct joint_trial *through_loader;

    bool has_inventory;
    /* ID, then the words of ID_LIKE. */
    struct list distribution;
    enum host_kind *kinds;
    size_t kind_count;
    /* The name of the Flatpak or Snap, or NULL. */
    char *application;
    bool is_read_only;
    bool is_superuser;
    bool is_container;
    bool is_wsl;
    bool has_wsl_libraries;
    struct gpu *gpus;
    size_t gpu_count;
    struct device_node *nodes;
    size_t node_count;
    /* Only those that bear on GPUs. NULL if the kernel does not say. */
    struct list *kernel_modules;
    char *default_vendor_directory;
    /* Android's driver, or NULL. */
    char *vendor_library;
    /* The registrations outside a sandbox. */
    struct list outside_icds;
    struct found_library *libraries;
    size_t library_count;
    /* Those that are installed. Once they have been compared, the one in use comes first. */
    struct loader *loaders;
    size_t loader_count;
    struct ignored_icd *ignored_icds;
    size_t ignored_count;
    /* The paths in OPENCL_LAYERS that do not exist. */
    struct list missing_layers;

    bool has_needs;
    struct driver_needs needs;

    bool room_is_known;
    /* The temporary directory, if it is full. */
    char *full_directory;

    bool conflicts_are_known;
    /* The pairs of drivers that go wrong, and the trial of all drivers or NULL. */
    struct joint_trial *conflicts;
    size_t conflict_count;
    struct joint_trial *together;

    bool cxx_runtime_is_known;
    /* The system's libstdc++, or NULL. */
    char *cxx_runtime;
};

extern const struct codec loader_codec, joint_trial_codec, host_codec;

/* Whether the loader has opened, and has not faulted. */
bool loader_works(const struct loader *loader);
bool loader_reads(const struct loader *loader, const char *variable);
/* If the verdict is a fault, marks the loader with it, unless the loader has faulted before. */
void loader_record_fault(struct loader *loader, const struct verdict *verdict);
/* Such as "ocl-icd 2.3.1 at /usr/lib/libOpenCL.so.1". */
void loader_describe(struct text *text, const struct loader *loader);
/* Whether the process has faulted or lost a device. It takes NULL. */
bool joint_trial_went_wrong(const struct joint_trial *trial);

#endif
