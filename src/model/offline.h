/* What the main process and its workers tell each other of the compilers that are no drivers. */
#ifndef CLPROBE_MODEL_OFFLINE_H
#define CLPROBE_MODEL_OFFLINE_H

#include "model/build_order.h"

/* What AMD's runtime reports for every chip. cl_khr_gl_sharing depends on the machine. */
#define AMD_EXTENSIONS                                                                   \
    "cl_khr_fp64 cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics " \
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "               \
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes "    \
    "cl_khr_byte_addressable_store cl_khr_fp16 cl_amd_device_attribute_query "           \
    "cl_amd_media_ops cl_amd_media_ops2 cl_khr_image2d_from_buffer cl_khr_subgroups "    \
    "cl_khr_depth_images cl_amd_copy_buffer_p2p cl_amd_assembly_program"

/* What comgr says of one chip. */
struct amd_chip {
    char *name;
    struct known_number local_memory;
    struct known_number group_limit;
};

/* The answer to "amd-describe". */
struct comgr_facts {
    char *version;
    struct amd_chip *chips;
    size_t chip_count;
    /* The path of a file that comgr needs and packages leave out, or NULL. */
    char *missing_header;
    /* Why a version 3 that is installed does not load, if version 2 took its place; else NULL. */
    char *passed_over;
};

/* What "amd-build" has besides a build's order. */
struct amd_settings {
    char *chip;
    unsigned wavefront;
    bool images;
};

/* The answer to "ocloc-describe". */
struct ocloc_facts {
    char *version;
    /* From each name to the chip's architecture: its IP version, as major * 100 + minor. */
    struct map chips;
    bool disassembles;
};

/* The answer to "ocloc-chip". The strings are NULL for a release that cannot be asked. */
struct ocloc_chip {
    /* 0 if the library does not know the chip. */
    unsigned architecture;
    char *extensions;
    char *features;
    char *languages;
};

/* What the orders for ocloc have. Each needs the library. */
struct ocloc_settings {
    char *library;
    /* For "ocloc-describe": an empty directory in which the worker looks for libraries. */
    char *library_directory;
    /* For "ocloc-chip" and "ocloc-build". */
    char *chip;
    /* For a build with a release that cannot be asked: its runtime's extensions and features. */
    struct list runtime_offers;
    /* In bytes. The limit is 0 for a chip that is newer than clprobe. */
    uint64_t local_memory_limit;
    uint64_t register_size;
};

/* The answer to "clang-describe". "clang-processors" takes it, and adds the last member. */
struct clang_facts {
    char *path;
    char *version;
    /* The extensions and features that clang defines for SPIR. */
    struct list macros;
    /* The words of its list of AMD's chips. */
    struct list processors;
};

/* What "clang-build" has besides a build's order. */
struct clang_settings {
    char *path;
    unsigned major_version;
    /* The name that the dialect goes by. */
    char *platform;
    /* The path of a header that sets the device's macros, and its whole -cl-ext option. */
    char *header;
    char *extensions;
    char *triple;
    /* For -mcpu, or NULL. */
    char *processor;
    /* The values that -cl-std takes, and the one without that option, which may be NULL. */
    struct list standards;
    char *standard;
    bool images;
    /* NVIDIA's major compute capability, or 0. */
    uint64_t capability;
};

extern const struct codec comgr_facts_codec, amd_settings_codec, ocloc_facts_codec,
    ocloc_chip_codec, ocloc_settings_codec, clang_facts_codec, clang_settings_codec;

#endif
