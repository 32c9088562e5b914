/* BRIDGE */
#pragma once
#include "render/build/builds.h"

struct diagnostic_view;
void render_diagnostics(const struct report *report, size_t first, size_t count,
                        const struct diagnostic_view *view);
