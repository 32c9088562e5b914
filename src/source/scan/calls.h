/* BRIDGE */
#include "source/scan/scan.h"
