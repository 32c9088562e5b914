#define NAME k

#include "program-2.cl"
