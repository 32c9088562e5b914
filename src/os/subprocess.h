/* BRIDGE */
#include "os/process.h"
