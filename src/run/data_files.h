/* BRIDGE */
#include "run/options.h"
