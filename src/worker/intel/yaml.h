/* The part of YAML that a zebin's .ze_info is written in: nested blocks, and a value per line. */
#ifndef CLPROBE_WORKER_INTEL_YAML_H
#define CLPROBE_WORKER_INTEL_YAML_H

#include "base/js.h"

/* Every value that is not a block becomes a string, "[ 1, 2 ]" too. */
js *ze_info_parse(const char *yaml) NEVER_NULL;

#endif
