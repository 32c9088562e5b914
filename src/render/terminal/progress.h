/* BRIDGE */
#include "render/terminal/terminal.h"
