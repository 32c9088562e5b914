/* BRIDGE */
#include "os/file.h"
