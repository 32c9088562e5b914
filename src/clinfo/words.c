/* What clinfo's human form calls each bit and enum value, misspellings included. */
#include "clinfo/human.h"

/* clang-format off */
const struct constant device_type_words[] = {
    {0x1, "Default"}, {0x2, "CPU"}, {0x4, "GPU"}, {0x8, "Accelerator"}, {0x10, "Custom"}, {0},
};

const struct constant intel_feature_words[] = {{0x1, "DP4A"}, {0x2, "DPAS"}, {0}};

const struct constant partition_words[] = {
    {0, "None"}, {0x1086, "equally"}, {0x1087, "by counts"}, {0x1088, "by affinity domain"},
    {0x4052, "by names (Intel)"}, {0},
};

const struct constant affinity_words[] = {
    {0x1, "NUMA"}, {0x2, "L4 cache"}, {0x4, "L3 cache"}, {0x8, "L2 cache"}, {0x10, "L1 cache"},
    {0x20, "next partitionable"}, {0},
};

const struct constant fission_words[] = {
    {0, "None"}, {0x4050, "equally"}, {0x4051, "by counts"}, {0x4052, "by names (Intel)"},
    {0x4053, "by affinity domain"}, {0},
};

const struct constant fission_affinity_words[] = {
    {0, "<unknown> (0)"}, {0x1, "L1 cache"}, {0x2, "L2 cache"}, {0x3, "L3 cache"},
    {0x4, "L4 cache"}, {0x10, "NUMA"}, {0x100, "next fissionable"}, {0},
};

#define FP_WORDS \
    {0x1, "Denormals"}, {0x2, "Infinity and NANs"}, {0x4, "Round to nearest"}, \
    {0x8, "Round to zero"}, {0x10, "Round to infinity"}, \
    {0x20, "IEEE754-2008 fused multiply-add"}, {0x40, "Support is emulated in software"}

const struct constant fp_words[] = {FP_WORDS, {0}};

const struct constant single_fp_words[] = {
    FP_WORDS, {0x80, "Correctly-rounded divide and sqrt operations"}, {0},
};

const struct constant memory_handle_words[] = {
    {0x2060, "Opaque FD"}, {0x2061, "Opaqe Win32"}, {0x2062, "Opaque Win32 KMT"},
    {0x2067, "DMA buffer"}, {0},
};

const struct constant semaphore_type_words[] = {{0x1, "Binary"}, {0}};

const struct constant semaphore_handle_words[] = {
    {0x2055, "Opaque FD"}, {0x2056, "Opaque Win32"}, {0x2057, "Opaque Win32 KMT"},
    {0x2058, "Sync FD"}, {0x2059, "D3D12 Fence"}, {0},
};

const struct constant svm_words[] = {
    {0x1, "Coarse-grained buffer sharing"}, {0x2, "Fine-grained buffer sharing"},
    {0x4, "Fine-grained system sharing"}, {0x8, "Atomics"}, {0},
};

const struct constant usm_words[] = {
    {0x1, "USM access"}, {0x2, "USM atomic access"}, {0x4, "USM concurrent access"},
    {0x8, "USM concurrent atomic access"}, {0},
};

const struct constant atomic_words[] = {
    {0x1, "relaxed"}, {0x2, "acquire/release"}, {0x4, "sequentially-consistent"},
    {0x8, "work-item scope"}, {0x10, "work-group scope"}, {0x20, "device scope"},
    {0x40, "all-devices scope"}, {0},
};

/* clinfo repeats the three for global memory, and leaves out those for local memory. */
const struct constant fp_atomic_words[] = {
    {0x1, "Global Load/Store"}, {0x2, "Global Add"}, {0x4, "Global Min/Max"},
    {0x1, "Global Load/Store"}, {0x2, "Global Add"}, {0x4, "Global Min/Max"}, {0},
};

const struct constant cache_words[] = {{0, "None"}, {1, "Read-Only"}, {2, "Read/Write"}, {0}};

const struct constant local_memory_words[] = {{0, "None"}, {1, "Local"}, {2, "Global"}, {0}};

const struct constant queue_words[] = {{0x1, "Out-of-order execution"}, {0x2, "Profiling"}, {0}};

const struct constant enqueue_words[] = {
    {0x1, "supported"}, {0x2, "replaceable default queue"}, {0},
};

const struct constant queue_capability_words[] = {
    {0x1, "create single-queue events"}, {0x2, "create cross-queue events"}, {0},
};

const struct constant command_buffer_words[] = {
    {0x1, "kernel printf"}, {0x2, "device side enqueue"}, {0x4, "simultaneous use"},
    {0x8, "out of order"}, {0},
};

const struct constant mutable_dispatch_words[] = {
    {0x1, "Global Offset"}, {0x2, "Local Offset"}, {0x4, "Local Size"}, {0x8, "Arguments"},
    {0x10, "Exec Info"}, {0},
};

const struct constant terminate_words[] = {{0x1, "Context"}, {0}};

const struct constant arm_termination_words[] = {
    {0x1, "Controlled Success"}, {0x2, "Controlled Failurure"}, {0x4, "Query"}, {0},
};

const struct constant execution_words[] = {
    {0x1, "Run OpenCL kernels"}, {0x2, "Run native kernels"}, {0},
};

const struct constant arm_scheduling_words[] = {
    {0x1, "Kernel batching"}, {0x2, "Work-group batch size"},
    {0x4, "Work-group batch size modifier"}, {0x8, "Deferred flush"},
    {0x10, "Register allocation"}, {0x20, "Warp throttling"},
    {0x40, "Compute unit batch queue size"}, {0x80, "Compute unit limit"}, {0},
};
/* clang-format on */
