/* What the files of the build for Intel's GPUs share. */
#ifndef CLPROBE_WORKER_INTEL_INTERNAL_H
#define CLPROBE_WORKER_INTEL_INTERNAL_H

#include "model/offline.h"
#include "worker/channel.h"

/* ocloc_library.c: the commands of the ocloc tool, with their files in memory. */

/* An input or an output of a command. */
struct ocloc_file {
    char *name;
    struct text content;
};

/* The inputs or the outputs of a command. */
struct ocloc_files {
    struct ocloc_file *items;
    size_t count;
};

/* Decodes the order's settings, and loads their library for good. False after sending a failure. */
bool ocloc_open(const struct order *order, struct ocloc_settings *settings);
/*
 * The words end with NULL, and leave out the tool's name. The inputs may be NULL. Adds to the
 * outputs, and to the log all but ocloc's remarks on its progress. Returns 0 or an error code.
 */
int ocloc_run(const char *const *words, const struct ocloc_files *inputs,
              struct ocloc_files *outputs, struct text *log);

struct text *ocloc_files_add(struct ocloc_files *files, const char *name, const void *bytes,
                             size_t length) NEVER_NULL;
/* The first file whose content starts so, or NULL. Each release names its outputs differently. */
const struct text *ocloc_files_find(const struct ocloc_files *files, const char *magic);
void ocloc_files_free(struct ocloc_files *files);

/* binary.c: what the compiler makes, which is SPIR-V, and zebin, a kind of ELF. */

/* What clprobe needs of a zebin. */
struct zebin {
    /* The YAML of the section .ze_info, which a program without kernels lacks. */
    struct text info;
    /* The set of symbols that neither the program nor the runtime defines. */
    struct map undefined;
};

/* False if the binary is something else. Free the zebin either way. */
bool zebin_read(const struct text *binary, struct zebin *zebin);
void zebin_free(struct zebin *zebin);
/* Adds the names that a module defines for others. */
void spirv_exports(const struct text *module, struct list *names);

/* yaml.c and kernels.c: the section .ze_info. */

/* Every value that is not a block becomes a string, "[ 1, 2 ]" too. */
js *ze_info_parse(const char *yaml) NEVER_NULL;
/* Older releases tell of spills only in the log, as a number of registers of that many bytes. */
struct kernels ze_info_kernels(const char *yaml, const struct build_order *wants, const char *log,
                               uint64_t register_size);

#endif
