/* BRIDGE */
#include "source/files/program.h"
