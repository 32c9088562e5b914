/* BRIDGE */
#include "render/build/builds.h"
