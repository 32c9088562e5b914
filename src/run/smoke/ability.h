/* The abilities that `smoke --all` tries: how each is offered, launched and judged. */
#ifndef CLPROBE_RUN_SMOKE_ABILITY_H
#define CLPROBE_RUN_SMOKE_ABILITY_H

#include "run/launch.h"
#include "run/smoke/smoke.h"

/* data/abilities.cl, embedded by the build. */
extern const unsigned char abilities_source[];
extern const size_t abilities_source_length;

/* The kernels know these too. */
enum { INPUT_WORDS = 256, IMAGE_WIDTH = 16, ATOMIC_COUNTERS = 6, SUBGROUP_FIELDS = 6 };

/* Whether a device advertises an ability, and how a program must then ask for it. */
struct offer {
    bool made;
    /* The build options, or NULL. */
    const char *options;
    /* Why an offer that is made cannot be tried, or NULL. */
    const char *hindrance;
};

/* What a launch left, for the answers that depend on the driver's choices. */
struct ability_output {
    size_t items;
    size_t group;
    /* All of `out`. */
    const char *bytes;
};

enum ability_form { AS_SOURCE, AS_LINKED_PARTS, AS_BINARY, AS_SPIRV };

/* Something that a device may advertise, and the kernel that tries it. */
struct ability {
    /* As in the report's runs[].feature. */
    const char *name;
    /* NULL where the capability or the extension below decides, or every device has it. */
    struct offer (*offer)(const js *device);
    /* Gives the launch its arguments and its range. */
    void (*set_up)(struct launch *launch, const struct ability *ability);
    /* Of the elements of `out`. */
    const char *type;
    uint64_t (*answer)(const struct ability_output *output, size_t index);
    /* What the offer is read from, besides the device's version, extensions and features. */
    const char *queries;
    /* Optional. False, with the reason, if something other than `out` is wrong. */
    bool (*also_holds)(const struct launch *launch, struct text *reason);
    const char *capability;
    const char *extension;
    enum ability_form form;
    /* The elements of `out`: so many for each work-item if not 1, and so many besides. */
    size_t per_item;
    size_t besides;
};

extern const struct ability abilities[];
extern const size_t ability_count;

/* Fills a program, and adds its parts to `data`. For AS_BINARY it is the source. */
void ability_program(const struct ability *ability, const struct launch *launch,
                     struct program_spec *program, struct text *data);
/* Completes the run of a launch that has ended. */
void ability_judge(const struct ability *ability, struct launch *launch);

struct offer offer_of(const struct ability *ability, const js *device);
struct offer offer_of_fp64(const js *device);
struct offer offer_of_int64(const js *device);
struct offer offer_of_atomics32(const js *device);
struct offer offer_of_local_memory(const js *device);
struct offer offer_of_image3d_writes(const js *device);
struct offer offer_of_subgroups(const js *device);
struct offer offer_of_svm(const js *device);
struct offer offer_of_spirv(const js *device);
struct offer offer_of_printf(const js *device);
struct offer offer_of_linking(const js *device);
struct offer offer_of_profiling(const js *device);

uint32_t input_word(size_t index);
/* Each gives an element of `out`, which is a whole number whatever its type. */
uint64_t answer_plain(const struct ability_output *output, size_t index);
uint64_t answer_fp64(const struct ability_output *output, size_t index);
uint64_t answer_fp16(const struct ability_output *output, size_t index);
uint64_t answer_int64(const struct ability_output *output, size_t index);
uint64_t answer_atomics32(const struct ability_output *output, size_t index);
uint64_t answer_atomics64(const struct ability_output *output, size_t index);
uint64_t answer_local_memory(const struct ability_output *output, size_t index);
uint64_t answer_work_group(const struct ability_output *output, size_t index);
uint64_t answer_images(const struct ability_output *output, size_t index);
uint64_t answer_subgroups(const struct ability_output *output, size_t index);
uint64_t answer_svm(const struct ability_output *output, size_t index);
bool printed_rightly(const struct launch *launch, struct text *reason);
bool clock_keeps_time(const struct launch *launch, struct text *reason);

/* Adds a module of SPIR-V 1.minor whose one kernel does out[i] = in[i] * 3 + 7 on uints. `wide` is
 * for a device with 64-bit addresses. */
void spirv_module(struct text *module, const char *kernel, unsigned minor, bool wide);

/* Launches clprobe's own kernels on the devices. */
typedef struct runs device_test(struct probe *probe, const struct devices *devices, uint32_t size);
/* Does the test. If a layer turns out to break it, the runs are those without layers. */
struct runs test_past_layers(struct probe *probe, device_test *test, const struct devices *devices,
                             uint32_t size);

#endif
