/* BRIDGE */
#include "compile/targets/target.h"
