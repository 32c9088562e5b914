/* BRIDGE */
#include "render/formats/formats.h"
