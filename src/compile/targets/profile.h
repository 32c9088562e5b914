/* The targets that are clang, held to what a profile or a saved report says of a device. */
#ifndef CLPROBE_COMPILE_TARGETS_PROFILE_H
#define CLPROBE_COMPILE_TARGETS_PROFILE_H

#include "compile/targets/target.h"

extern const struct family profile_family;

/* The length of the path in a target's name, "PATH" or "PATH:P:D". */
size_t report_path_length(const char *name);

/* data/profiles.json, which is a report with one device per profile. */
extern const unsigned char profiles_json[];
extern const size_t profiles_json_length;

#endif
