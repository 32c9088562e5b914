/* Checks a program with the clang that is installed. */
#ifndef CLPROBE_WORKER_CLANG_CLANG_H
#define CLPROBE_WORKER_CLANG_CLANG_H

#include "worker/channel.h"

void serve_clang_describe(const struct order *order);
void serve_clang_processors(const struct order *order);
void serve_clang_build(const struct order *order);

#endif
