/* Tries what a program gets when it leaves the choice of platform to the loader. */
#ifndef CLPROBE_DEVICE_NULL_PLATFORM_H
#define CLPROBE_DEVICE_NULL_PLATFORM_H

#include "device/probe.h"
#include "model/null_platform.h"

struct null_answers probe_null_platform(const struct probe *probe);

#endif
