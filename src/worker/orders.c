#include "worker/orders.h"

#include "worker/amd/build.h"
#include "worker/clang/clang.h"
#include "worker/intel/ocloc.h"

const struct operation offline_operations[] = {
    {"amd-describe", serve_amd_describe},     {"amd-build", serve_amd_build},
    {"clang-describe", serve_clang_describe}, {"clang-build", serve_clang_build},
    {"ocloc-describe", serve_ocloc_describe}, {"ocloc-chip", serve_ocloc_chip},
    {"ocloc-build", serve_ocloc_build},       {0},
};
