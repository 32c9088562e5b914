#include "lib/api.h"
kernel void NAME(global int *a) { *a = twice(*a); }
