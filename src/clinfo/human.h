/* The rows of clinfo's human form, and its ways of writing a value. */
#ifndef CLPROBE_CLINFO_HUMAN_H
#define CLPROBE_CLINFO_HUMAN_H

#include "base/js.h"
#include "opencl/constants.h"

/* A value begins after this many columns, and at least two spaces after its label. */
enum { CLINFO_VALUE_COLUMN = 50 };

struct human_row;

/* A row while it is written. */
struct human_cell {
    const struct human_row *row;
    const js *owner;
    const js *value;
    /* What follows the label, and the whole lines below it. */
    struct text text;
    struct list below;
};

typedef void human_writer(struct human_cell *cell);

struct human_row {
    /* With its indentation, less the two spaces that all have. "" has only the lines below. */
    const char *label;
    /* The row is shown if this property is. */
    const char *name;
    /* NULL is human_plain, or nothing for a heading. */
    human_writer *write;
    /* A unit or a separator, as the writer says. */
    const char *mark;
    /* clinfo's words for the bits or the enum values. */
    const struct constant *words;
    /* The other properties that the row shows, with spaces between. */
    const char *with;
    /* Introduces other rows: shown if any of its properties is, and never as an error. */
    bool heading;
};

/* Each ends with a row that has no label. */
extern const struct human_row clinfo_platform_rows[];
extern const struct human_row clinfo_device_rows[];

/* The value as it is, then the mark. */
human_writer human_plain;
/* The mark alone. */
human_writer human_mark;
/* The row's words for a value or a list of them. */
human_writer human_words;
/* The mark, and below it Yes or No for each word. */
human_writer human_flags, human_host_queue, human_svm;
/* Which of the extensions in the mark the device has; "(core)" without a mark. */
human_writer human_origin;
/* All the row's numbers with the mark between them, and for an image with its unit. */
human_writer human_joined, human_pixels;
human_writer human_hex, human_size, human_free_memory, human_alignment, human_address_bits;
human_writer human_version, human_named_versions, human_vector_widths, human_bit_ranges;
human_writer human_nvidia_topology, human_epoch_offset;
human_writer human_partition_origins, human_queue_families, human_as_raw;

/* Adds a label, padded to the column of values. */
void human_label(struct text *line, const char *label);

extern const struct constant device_type_words[], intel_feature_words[], partition_words[],
    affinity_words[], fission_words[], fission_affinity_words[], fp_words[], single_fp_words[],
    memory_handle_words[], semaphore_type_words[], semaphore_handle_words[], svm_words[],
    usm_words[], atomic_words[], fp_atomic_words[], cache_words[], local_memory_words[],
    queue_words[], enqueue_words[], queue_capability_words[], command_buffer_words[],
    mutable_dispatch_words[], terminate_words[], arm_termination_words[], execution_words[],
    arm_scheduling_words[];

#endif
