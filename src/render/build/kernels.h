/* BRIDGE */
#include "render/build/summary.h"

void put_arity(const js *kernel);
