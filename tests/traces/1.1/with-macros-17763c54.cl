#define NAME twice

#include "program-3.cl"
