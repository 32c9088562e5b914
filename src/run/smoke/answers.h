/* What the kernels of data/abilities.cl must give. */
#ifndef CLPROBE_RUN_SMOKE_ANSWERS_H
#define CLPROBE_RUN_SMOKE_ANSWERS_H

#include "pool/job.h"

/* The kernels know these too. */
enum { INPUT_WORDS = 256, IMAGE_WIDTH = 16, ATOMIC_COUNTERS = 6, SUBGROUP_FIELDS = 6 };

/* What a launch left, for the answers that depend on the driver's choices. */
struct ability_output {
    size_t items;
    size_t group;
    /* All of `out`. */
    const char *bytes;
};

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

/* Each is false, with the reason, if something other than `out` is wrong. */
bool printed_rightly(const struct job *job, const js *device, struct text *reason);
bool clock_keeps_time(const struct job *job, const js *device, struct text *reason);

#endif
