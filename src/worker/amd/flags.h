/* The options that AMD's runtime takes besides OpenCL's, by its table in OPTIONS.def. */
#ifndef CLPROBE_WORKER_AMD_FLAGS_H
#define CLPROBE_WORKER_AMD_FLAGS_H

enum amd_flag {
    AMD_FLAG_REFUSED,
    AMD_FLAG_LEVEL,
    AMD_FLAG_CODE_OBJECT,
    /* It never reaches the compiler. */
    AMD_FLAG_IDLE,
    /* Only some releases take it, or it steers the compiler in a way that the target does not. */
    AMD_FLAG_UNCERTAIN,
};

/* The spelling may go on with a value. */
enum amd_flag amd_flag_of(const char *spelling);

#endif
