/* BRIDGE */
#include "run/values/value.h"
