/* BRIDGE */
#include "compile/targets/target.h"
struct family {
    void (*add)(struct targets *, struct probe *, const char *, struct text *);
};
extern const struct family amd_family, intel_family;
