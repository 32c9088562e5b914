/* BRIDGE */
#include "os/system.h"
