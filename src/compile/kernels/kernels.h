/* What clprobe adds to the kernels that a compiler describes, and what it corrects in them. */
#ifndef CLPROBE_COMPILE_KERNELS_KERNELS_H
#define CLPROBE_COMPILE_KERNELS_KERNELS_H

#include "compile/request.h"
#include "model/build.h"

/* A kernel that builds, and that needs more than the device can launch. */
struct excess {
    const struct kernel *kernel;
    enum problem_code code;
    char *message;
};

struct excesses {
    struct excess *items;
    size_t count;
};

/*
 * Gives the kernels their places, and the signatures that the driver withholds. If there are no
 * kernels, hints at the conditions that hide those of the text.
 */
void complete_from_text(struct build *build, const struct program *program,
                        const struct build_wants *wants);
/* Only gives the kernels their places. */
void find_places_in_text(struct kernels *kernels, const struct program *program);
/* Sets `takes_image` where the compiler gave no types, and the text leaves no doubt. */
void find_images_in_text(struct kernels *kernels, const struct program *program);
/* Describes the parameters after a "(" as a driver would. Adds none, and fails, unless all are
 * simple. */
bool read_declarations(const char *text, struct kernel *kernel);
/* Takes off the prefix that a driver's macros put before names that built-in functions have too. */
void undo_renames(struct build *build, const struct program *program, const char *prefix);

/* The excesses borrow from the kernels, which must be sorted. */
struct excesses find_excesses(struct kernels *kernels, const struct program *program,
                              const struct device *device);
void excesses_free(struct excesses *excesses);
/* The message for a kernel that needs so many bytes; NULL if they may fit. */
char *describe_local_excess(const struct device *device, const char *kernel, uint64_t needed,
                            bool at_least);
/* False if that is unknown. */
bool device_lacks_images(const struct device *device);

#endif
