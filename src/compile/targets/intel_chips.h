/* BRIDGE */
#include "compile/targets/internal.h"
