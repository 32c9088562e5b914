#include "types.h"
kernel void plain(T a, U b) {}
