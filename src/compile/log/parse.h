/* BRIDGE */
#include "compile/log/log.h"
